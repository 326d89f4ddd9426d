"""glyphwise segment"""

import io
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glyphwise import progress
from glyphwise.cli.outputs import Outputs
from glyphwise.cli.terminal import UsageFault, clear_of_bars, complain, note, say
from glyphwise.errors import InputError
from glyphwise.saving import replacing

if TYPE_CHECKING:
    from glyphwise.document import Glyph, Line, Page, Word
    from glyphwise.recognition.segmenting import Segmentation

_KINDS = ("lines", "words", "glyphs")
_CROP_NAME = re.compile(r"p\d{3,}-l\d{3,}(-w\d{2,}(-g\d{2,})?)?\.png")
_FROM_A_MODEL = {"text", "confidence", "doubtful", "rows"}


def segment(
    sources: Annotated[
        list[str], typer.Argument(metavar="IMAGE|PDF|FOLDER...", help="The pages to lay out.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="Save crops and layout.json here."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print every box, in a line of JSON for each input.")
    ] = False,
) -> None:
    """Find lines, words and glyphs in any script, with no model."""
    from glyphwise.batches.sources import find_sources, passed_over

    if output and output.exists() and not output.is_dir():
        raise UsageFault(f"{output}: is a file; name a folder")
    found, passed = find_sources(sources, output)
    if passed:
        note(passed_over(passed))
    files = {source.path.resolve(): source for source in found}
    outputs, failed = Outputs(files), False
    with progress.task("Segmenting", len(files)) as advance:
        for path, name in files.values():
            try:
                # The input's own folders and suffix are kept, so that no two results collide.
                folder = output and output / f"{name}.crops"
                _show(path, _segment_file(path, folder, outputs), as_json)
            except InputError as error:
                complain(error)
                failed = True
            advance(1)
    raise typer.Exit(int(failed))


def _segment_file(path: Path, folder: Path | None, outputs: Outputs) -> list["Page"]:
    from glyphwise.recognition.segmenting import segment_pages

    pages, saved = [], set()
    for each in segment_pages(path):
        pages.append(each.page)
        if folder:
            saved |= _save_crops(each, folder, outputs)
    if folder:
        with replacing(outputs.claim(folder / "layout.json")) as stream:
            stream.write(_json_line(path, pages))
        # Crops of an earlier run would pass for parts of this layout.
        for file in [file for kind in _KINDS for file in (folder / kind).glob("*.png")]:
            if file not in saved and _CROP_NAME.fullmatch(file.name):
                outputs.claim(file).unlink()
    return pages


def _save_crops(segmentation: "Segmentation", folder: Path, outputs: Outputs) -> set[Path]:
    from PIL import Image

    try:
        for kind in _KINDS:
            (folder / kind).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from error
    parts = {
        outputs.claim(folder / f"{name}.png"): part for name, part in _named(segmentation.page)
    }
    for file, part in parts.items():
        with replacing(file) as stream:
            Image.fromarray(segmentation.crop(part)).save(stream, "PNG", compress_level=3)
    return set(parts)


def _named(page: "Page") -> Iterator[tuple[str, "Line | Word | Glyph"]]:
    for row, line in enumerate(page.lines, 1):
        name = f"p{page.number:03}-l{row:03}"
        yield f"lines/{name}", line
        for place, word in enumerate(line.words, 1):
            yield f"words/{name}-w{place:02}", word
            for count, glyph in enumerate(word.glyphs, 1):
                yield f"glyphs/{name}-w{place:02}-g{count:02}", glyph


def _show(path: Path, pages: list["Page"], as_json: bool) -> None:
    with clear_of_bars():
        if as_json:
            sys.stdout.buffer.write(_json_line(path, pages))
            sys.stdout.buffer.flush()
            return
        for page in pages:
            words = [word for line in page.lines for word in line.words]
            glyphs = sum(len(word.glyphs) for word in words)
            counts = f"lines {len(page.lines)}, words {len(words)}, glyphs {glyphs}"
            say(f"{path}: page {page.number}: {counts}")


def _json_line(path: Path, pages: list["Page"]) -> bytes:
    """Give what `read` would write, less what only a model knows."""
    from glyphwise.exports import Reading, find_format

    def layout_only(fields: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in fields.items() if key not in _FROM_A_MODEL}

    whole = io.BytesIO()
    find_format("json").write([Reading(str(path), pages)], whole)
    tree = json.loads(whole.getvalue(), object_hook=layout_only)
    return f"{json.dumps(tree, ensure_ascii=False)}\n".encode(errors="backslashreplace")
