"""glyphwise read"""

import io
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyphwise import progress
from glyphwise.cli.outputs import Outputs
from glyphwise.cli.terminal import (
    announce_compiling,
    checking_options,
    clear_of_bars,
    complain,
    note,
)
from glyphwise.errors import InputError
from glyphwise.saving import replacing

if TYPE_CHECKING:
    import numpy as np

    from glyphwise.document import Document, Page
    from glyphwise.recognition.glyph_model import GlyphModel


def read(
    sources: Annotated[
        list[str], typer.Argument(metavar="IMAGE|PDF|FOLDER...", help="The pages to read.")
    ],
    model: Annotated[
        str, typer.Option("--model", "-m", metavar="NAME|FILE", help="A bundled or trained model.")
    ] = "digits",
    format_name: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="text|json", help="By default text, or as the output's suffix says."
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="PATH", help="One file for all, or a folder for a file each."
        ),
    ] = None,
    reject: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="P", help="Put U+FFFD for a glyph less sure than this."),
    ] = None,
    overlay: Annotated[
        Path | None,
        typer.Option(metavar="PNG", help="Draw what was read. Later pages get -2, -3 and so on."),
    ] = None,
) -> None:
    """Read handwriting from photos, scans and PDFs."""
    from glyphwise.exports import FORMATS, Reading, find_format
    from glyphwise.inputs import find_images
    from glyphwise.recognition.loading import as_model

    by_suffix = {each.suffixes[0]: name for name, each in FORMATS.items()}
    with checking_options():
        form = find_format(format_name or by_suffix.get(Path(output or "").suffix.lower(), "text"))
    paths = find_images(sources)
    outputs = Outputs([*paths, model])
    to_folder = output is not None and (output.endswith(("/", os.sep)) or Path(output).is_dir())
    if output and to_folder:
        files = _files_in(Path(output), paths, form.suffixes[0], outputs)
    elif output:
        outputs.claim(Path(output))
    reader = _Reader(as_model(model), reject, overlay and outputs.claim(overlay), outputs)
    announce_compiling()

    separator = b"\f" if form is FORMATS["text"] else b""
    gathered: list[bytes] = []
    for count, (path, document) in enumerate(reader.read_all(paths)):
        buffer = io.BytesIO()
        form.write([Reading(document.source, document.pages)], buffer)
        content = buffer.getvalue()
        if to_folder:
            _write(files[path], content)
        elif output:
            gathered.append(content)
        else:
            with clear_of_bars():
                sys.stdout.buffer.write(separator + content if count else content)
                sys.stdout.buffer.flush()
    if output and gathered:
        _write(Path(output), separator.join(gathered))
    raise typer.Exit(int(reader.failed))


def _files_in(folder: Path, paths: list[Path], suffix: str, outputs: Outputs) -> dict[Path, Path]:
    """Mirror the inputs' own folders, and keep their suffixes, so that no two results collide."""
    root = Path(os.path.commonpath([Path(os.path.abspath(path)).parent for path in paths]))  # noqa: PTH100
    files = {path: folder / f"{os.path.relpath(path, root)}{suffix}" for path in paths}
    for file in dict.fromkeys(files.values()):
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{file.parent}: cannot be made: {error.strerror}") from error
        outputs.claim(file)
    return files


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


class _Reader:
    """Reads a batch to its end, whatever fails, and reports doubts and faults on the way."""

    def __init__(
        self, model: "GlyphModel", reject: float | None, overlay: Path | None, outputs: Outputs
    ) -> None:
        self._model, self._reject, self._overlay, self._outputs = model, reject, overlay, outputs
        self._drawn = 0
        self.failed = False

    def read_all(self, paths: list[Path]) -> Iterator[tuple[Path, "Document"]]:
        from glyphwise.document import Document

        # One PDF may be long, but how long is not known yet.
        total = None if len(paths) == 1 and paths[0].suffix.lower() == ".pdf" else len(paths)
        with progress.task("Reading", total) as advance:
            for path in paths:
                if pages := tuple(self._pages(path)):
                    yield path, Document(pages, str(path))
                advance(1)

    def _pages(self, path: Path) -> Iterator["Page"]:
        from glyphwise.recognition.reading import stream_pages

        try:
            for page, grey in stream_pages(path, self._model, reject=self._reject):
                yield page
                for doubt in page.doubts():
                    note(f"check {path}: {doubt}")
                if self._overlay:
                    self._draw(page, grey, self._overlay)
        except InputError as error:
            complain(error)
            self.failed = True

    def _draw(self, page: "Page", grey: "np.ndarray", path: Path) -> None:
        from glyphwise.exports.overlay import draw_overlay

        self._drawn += 1
        if self._drawn > 1:
            path = self._outputs.claim(path.with_stem(f"{path.stem}-{self._drawn}"))
        with replacing(path) as stream:
            draw_overlay(page, grey).save(stream, "PNG", compress_level=3)
