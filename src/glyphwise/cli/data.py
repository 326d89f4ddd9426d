"""The DATA argument that several commands share."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyphwise.cli.outputs import Outputs
from glyphwise.cli.terminal import note

if TYPE_CHECKING:
    from glyphwise.datasets import Dataset
    from glyphwise.recognition.labels import Confusion

DATA_HELP = "A folder per class, labels.csv, .npz, IDX, PAGE, ALTO, openml:NAME and more."
_CONFUSIONS_SHOWN = 5
_NEVER_DATA = (".gw", ".html", ".json")


class Kind(StrEnum):
    glyphs = "glyphs"
    lines = "lines"


KindOption = Annotated[
    Kind | None, typer.Option(help="What the samples are, if their labels do not show it.")
]


def load_data(sources: Sequence[str], kind: Kind | None = None) -> "Dataset":
    """Load the data, and name every sample that was skipped."""
    from glyphwise.datasets import load_dataset

    dataset = load_dataset(*sources, kind=kind.value if kind else None)
    for reason in dataset.skipped:
        note(f"skipped {reason}")
    return dataset


def claim_beside_data(output: Path, sources: Sequence[str | None]) -> None:
    """Refuse an output that is one of the sources, or an image or table among their files."""
    from glyphwise.inputs import IMAGE_SUFFIXES

    folders = [Path(source).resolve() for source in sources if source]
    is_inside = output.exists() and any(map(output.resolve().is_relative_to, folders))
    is_data = output.suffix.lower() in IMAGE_SUFFIXES or (
        is_inside and output.suffix not in _NEVER_DATA
    )
    Outputs([*sources, output if is_data and output.exists() else None]).claim(output)


def confusions_line(confusions: Sequence["Confusion"]) -> str:
    shown = confusions[:_CONFUSIONS_SHOWN]
    return "Most confused: " + ", ".join(f"{a} read as {b} ({times})" for a, b, times in shown)
