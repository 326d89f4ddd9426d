"""glyphwise sheet"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from glyphwise.cli.outputs import Outputs
from glyphwise.cli.terminal import UsageFault, checking_options, note, say

_LABELS_SHOWN = 12


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"


def sheet(
    alphabet: Annotated[
        str,
        typer.Argument(metavar="ALPHABET", help='Characters, or labels apart by spaces: "ka ga".'),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PDF", help="The .pdf file.")],
    writer: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Print a set of pages for this person. May be repeated."),
    ] = None,
    rows: Annotated[
        int, typer.Option(min=1, metavar="N", help="Rows of ten boxes for each label.")
    ] = 1,
    paper: Annotated[Paper, typer.Option(case_sensitive=False)] = Paper.a4,
    font: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .ttf or .otf font for the labels.")
    ] = None,
) -> None:
    """Make a printable sheet for collecting samples."""
    if output.suffix.lower() != ".pdf":
        raise UsageFault(f"{output}: a sheet is a PDF; name a .pdf file")
    Outputs([font]).claim(output)
    from glyphwise.exports.sample_sheet import write_sheets

    with checking_options():
        printed = write_sheets(
            alphabet, output, writers=writer or (), rows=rows, paper=paper.value, font=font
        )
    if printed.other_fonts:
        note(f"{font} lacks these, which are set in another font: {_listed(printed.other_fonts)}")
    pages = f"{printed.pages:,} page{'s' * (printed.pages > 1)}"
    say(f"Saved {output}: {pages}, for the labels {_listed(printed.labels)}")
    say("Print, fill in and photograph; then: glyphwise train FOLDER_OF_PHOTOS -o mine.gw")


def _listed(labels: tuple[str, ...]) -> str:
    more = len(labels) - _LABELS_SHOWN
    return " ".join(labels[:_LABELS_SHOWN]) + f" and {more:,} more" * (more > 0)
