"""Write rows of features with their labels, as CSV, ARFF or npz."""

import codecs
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from glyphwise import progress
from glyphwise.errors import InputError
from glyphwise.inputs.spreadsheet_text import as_text_cell
from glyphwise.saving import replacing

if TYPE_CHECKING:
    from glyphwise.datasets import Dataset

_BLOCK = 512
_NPZ_KEYS = {"writer": "writers", "split": "split", "label": "labels"}
_ARFF_ESCAPES = str.maketrans(
    {"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """`rows` of shape (n, len(names)), and for each row its texts, which are empty if unknown."""

    rows: np.ndarray
    names: Sequence[str]
    labels: np.ndarray | None = None
    writers: np.ndarray | None = None
    splits: np.ndarray | None = None
    title: str = "glyphs"

    def __post_init__(self) -> None:
        if self.rows.ndim != 2 or self.rows.shape[1] != len(self.names):
            raise InputError(f"rows of shape {self.rows.shape} do not fit {len(self.names)} names")
        for heading, texts in self.text_columns().items():
            if len(texts) != len(self.rows):
                raise InputError(f"there are {len(self.rows)} rows but {len(texts)} {heading}s")

    def text_columns(self) -> dict[str, list[str]]:
        """Give those that hold anything. The label is last, where Weka looks for the class."""
        given = {"writer": self.writers, "split": self.splits, "label": self.labels}
        columns = {key: list(map(str, texts)) for key, texts in given.items() if texts is not None}
        return {heading: texts for heading, texts in columns.items() if any(texts)}


Writer = Callable[[FeatureTable, BinaryIO], None]


def describe_dataset(dataset: "Dataset", features: str, **options: Any) -> FeatureTable:
    """Describe every sample by `GlyphFeatures`, fitting any PCA on the training part alone."""
    from glyphwise.features import GlyphFeatures

    transformer = GlyphFeatures(features, **options)
    has_training = dataset.splits is not None and "train" in dataset.splits
    transformer.fit((dataset.training_part() if has_training else dataset).images)
    rows, names = transformer.transform(dataset.images), transformer.get_feature_names_out()
    # A table may be passed on, so it does not keep the folders of its data.
    title = Path(dataset.name).name
    return FeatureTable(rows, list(names), dataset.labels, dataset.writers, dataset.splits, title)


def save_feature_table(table: FeatureTable, path: str | os.PathLike[str]) -> None:
    """Write `table` in the format that the suffix of `path` names, whole or not at all."""
    write = table_writer(path)
    with replacing(path) as stream:
        write(table, stream)


def table_writer(path: str | os.PathLike[str]) -> Writer:
    """Choose the format, so that a wrong suffix can be refused before any work is done."""
    writers = {".csv": _write_csv, ".arff": _write_arff, ".npz": _write_npz}
    if (suffix := Path(path).suffix.lower()) not in writers:
        raise InputError(f"{path}: a feature table's name must end in .csv, .arff or .npz")
    return writers[suffix]


def _write_npz(table: FeatureTable, stream: BinaryIO) -> None:
    arrays = {_NPZ_KEYS[key]: np.array(texts) for key, texts in table.text_columns().items()}
    arrays |= {"features": table.rows, "names": np.array(table.names, str)}
    np.savez(stream, **arrays)  # type: ignore[arg-type]


def _write_csv(table: FeatureTable, stream: BinaryIO) -> None:
    def quoted(text: str) -> str:
        return '"' + as_text_cell(text).replace('"', '""') + '"'

    columns = table.text_columns()
    # Without this mark, Excel takes the file to be in a legacy encoding.
    if not all(text.isascii() for texts in columns.values() for text in texts):
        stream.write(codecs.BOM_UTF8)
    stream.write(f"{','.join(map(quoted, [*table.names, *columns]))}\n".encode())
    _write_rows(table, quoted, stream)


def _write_arff(table: FeatureTable, stream: BinaryIO) -> None:
    def quoted(text: str) -> str:
        return f"'{text.translate(_ARFF_ESCAPES)}'" if text else "?"

    lines = [f"@relation {quoted(table.title or 'glyphs')}", ""]
    lines += [f"@attribute {quoted(name)} numeric" for name in table.names]
    for heading, texts in table.text_columns().items():
        values = ",".join(map(quoted, sorted(set(texts) - {""})))
        lines.append(f"@attribute {heading} {{{values}}}")
    stream.write("\n".join([*lines, "", "@data", ""]).encode(errors="replace"))
    _write_rows(table, quoted, stream)


def _write_rows(table: FeatureTable, quoted: Callable[[str], str], stream: BinaryIO) -> None:
    columns = [list(map(quoted, texts)) for texts in table.text_columns().values()]
    line = ",".join(["%.7g"] * len(table.names) + ["%s"] * len(columns)) + "\n"
    with progress.task("Writing the table", len(table.rows)) as advance:
        for start in range(0, len(table.rows), _BLOCK):
            rows = table.rows[start : start + _BLOCK].tolist()
            lines = (
                line % (*row, *(column[at] for column in columns))
                for at, row in enumerate(rows, start)
            )
            stream.write("".join(lines).encode())
            advance(len(rows))
