"""glyphwise read"""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, cast

import typer

from glyphwise.cli.first_run import announce_compiling
from glyphwise.cli.terminal import (
    UsageFault,
    checking_options,
    clear_of_bars,
    complain,
    note,
)
from glyphwise.errors import InputError

if TYPE_CHECKING:
    from glyphwise.document import Page

_INTERRUPTED = 130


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
            "--format",
            metavar="NAME",
            help="text, json, csv, xlsx, hocr, alto, page or pdf. "
            "By default text, or as the output's suffix says.",
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="One file for all, or a folder/ for a file each. A rerun skips what a folder has.",
        ),
    ] = None,
    alphabet: Annotated[
        str | None,
        typer.Option(
            metavar="CHARS", help="Read only these characters, or labels apart by spaces."
        ),
    ] = None,
    pattern: Annotated[
        str | None,
        typer.Option(metavar="REGEX", help="What each whole line or table cell should match."),
    ] = None,
    lexicon: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The words that may be read, in UTF-8.")
    ] = None,
    reject: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="P", help="Put U+FFFD for a glyph less sure than this."),
    ] = None,
    overlay: Annotated[
        Path | None,
        typer.Option(metavar="PNG", help="Draw what was read. Later pages get -2, -3 and so on."),
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask scheduler's workers.")
    ] = None,
) -> None:
    """Read handwriting from photos, scans and PDFs."""
    from glyphwise.batches import Batch
    from glyphwise.exports import find_format
    from glyphwise.recognition.loading import as_model
    from glyphwise.recognition.read_options import ReadOptions

    output = None if output in ("-", "/dev/stdout") else output
    with checking_options():
        options = ReadOptions(reject, alphabet, pattern, lexicon)
        if find_format(format_name).is_binary and not output and sys.stdout.isatty():
            raise UsageFault(f"{format_name} is not text; name a file or folder with --output")
    loaded = as_model(model)
    with checking_options():
        batch = Batch(
            sources,
            output or cast(BinaryIO, _Results()),
            format_name,
            model=loaded,
            options=options,
            overlay=overlay,
            cluster=cluster,
            spare=[model, lexicon],
            on_page=_tell_doubts,
            on_note=lambda told: complain(told) if isinstance(told, InputError) else note(told),
        )
    announce_compiling()
    try:
        summary = batch.run()
    except KeyboardInterrupt:
        complain("interrupted" + ("; the same command takes up from here" if output else ""))
        raise typer.Exit(_INTERRUPTED) from None
    if summary.reused:
        note(f"{summary.reused:,} of {summary.pages:,} pages had been read before")
    raise typer.Exit(int(bool(summary.faults)))


def _tell_doubts(path: Path, page: "Page") -> None:
    for doubt in page.doubts():
        note(f"check {path}: {doubt}")


class _Results(io.RawIOBase):
    """Standard output, written at once and clear of the progress bars."""

    _held = b""

    def write(self, content: Any) -> int:
        shown = self._held + content
        if sys.stdout.isatty():  # A bar would wipe out a line that has no end yet.
            lines, end, self._held = shown.rpartition(b"\n")
            shown = lines + end
        try:
            with clear_of_bars():
                sys.stdout.buffer.write(shown)
                sys.stdout.buffer.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"the results cannot be written: {error.strerror}") from error
        return len(content)
