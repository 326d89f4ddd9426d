"""Labelled rows of features, from CSV, workbooks, ARFF and the .npz that glyphwise writes."""

import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from glyphwise.datasets.assembly import assemble
from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.feature_columns import MOST_LEVELS, Column, ColumnReader, as_number
from glyphwise.datasets.feature_files import Table, opened, reading
from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.pixel_rows import INDEX_HEADINGS, without_points
from glyphwise.datasets.sample_names import SampleNames
from glyphwise.datasets.tables import Row, one_column_each
from glyphwise.errors import InputError

_BLOCK_ROWS = 512
_IDENTIFIER = re.compile(r"(?i:(.*[\W_])?(id|no|nr|number|index|serial|#)\.?)|.*[a-z](ID|Id|No)")


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class FeatureSet(Dataset):
    """A data set whose samples are rows of `values`, in which NaN is missing.

    `unused` has "column: why" for each column that is no feature, and `label_column` is the
    heading under which the labels stood.
    """

    columns: tuple[Column, ...] = ()
    unused: tuple[str, ...] = ()
    label_column: str = ""

    @property
    def values(self) -> np.ndarray:
        return np.asarray(self.images)

    @classmethod
    def of(cls, samples: Dataset, columns: Sequence[Column] = ()) -> FeatureSet:
        """Take the `images` of `samples` as rows. Unnamed columns are numbered."""
        values = np.asarray(samples.images)
        if values.ndim != 2 or values.dtype.kind not in "buif" or not values.size:
            raise InputError(f"{samples.name}: has no labelled rows of numbers")
        if (np.abs(values.astype(float, copy=False)) > np.finfo(np.float32).max).any():
            raise InputError(f"{samples.name}: has a value that is infinite or too large")
        columns = columns or [Column(f"column{at + 1}") for at in range(values.shape[1])]
        if len(columns) != values.shape[1]:
            raise InputError(f"{samples.name}: has {len(columns)} names for other columns")
        parts: dict[str, Any] = {
            field.name: getattr(samples, field.name) for field in fields(Dataset)
        }
        parts["images"] = values.astype(np.float32)
        return cls(**parts, columns=tuple(columns))

    def without(self, places: Sequence[int]) -> FeatureSet:
        """Leave out the columns at `places`."""
        kept = np.delete(np.arange(len(self.columns)), np.array(places, int))
        columns = tuple(self.columns[at] for at in kept)
        return replace(self, images=self.values[:, kept], columns=columns)


def load_feature_table(
    source: str | os.PathLike[str], label: str | None = None, writer: str | None = None
) -> FeatureSet:
    """Load a table with a sample in each row.

    The labels are in the column named by `label`; failing that in one named label, class or the
    like; failing that in the last. The writers are in the column named by `writer`, or in one named
    writer, subject or the like. A column named split is that of a `Dataset`.
    """
    path = Path(source)
    with reading(path):
        if path.suffix.lower() == ".npz":
            return _load_npz(path)
        with opened(path) as table:
            return _load_table(path, table, label, writer)


def _load_npz(path: Path) -> FeatureSet:
    with zipfile.ZipFile(path) as archive:
        check_fits(path, sum(entry.file_size for entry in archive.infolist()))
    with np.load(path) as arrays:
        texts = arrays["labels"], arrays.get("writers"), arrays.get("split")
        columns = [Column(str(name)) for name in arrays.get("names", ())]
        return FeatureSet.of(assemble(path.name, arrays["features"], *texts), columns)


def _place_of(path: Path, header: list[str], name: str) -> int:
    places = [at for at, each in enumerate(header) if each.casefold() == name.strip().casefold()]
    if not places:
        raise InputError(f"{path}: has no column {name!r}")
    return header.index(name) if name in header else places[0]


def _roles(
    path: Path, table: Table, head: list[Row], label: str | None, writer: str | None
) -> dict[str, int]:
    header = table.header
    roles = one_column_each(path, header)
    if writer is not None:
        roles["writer"] = _place_of(path, header, writer)
    if label is not None:
        place = _place_of(path, header, label)
    elif "label" in roles:
        place = roles["label"]
    else:
        filled = [at for at in range(len(header)) if any(cells[at].strip() for _, cells in head)]
        free = [at for at in filled if at not in roles.values()]
        if not free:
            raise InputError(f"{path}: has no column of labels")
        worded = [
            at
            for at in free
            if table.levels[at] or any(as_number(cells[at]) is None for _, cells in head)
        ]
        place = free[0] if worded == free[:1] and header[free[0]] == "column1" else free[-1]
    return {role: at for role, at in roles.items() if at != place} | {"label": place}


def _load_table(path: Path, table: Table, label: str | None, writer: str | None) -> FeatureSet:
    header, place, skipped = table.header, f"{path} {table.row_name} ", []

    def whole_rows() -> Iterator[Row]:
        for number, cells in table.rows:
            if len(cells) < len(header) or any(map(str.strip, cells[len(header) :])):
                skipped.append(f"{place}{number}: has {len(cells)} cells, not {len(header)}")
            else:
                yield number, cells

    rows = whole_rows()
    if not (block := list(islice(rows, _BLOCK_ROWS))):
        raise InputError(f"{path}: has no rows of features and a label")
    roles = _roles(path, table, block, label, writer)
    texts: dict[str, list[str]] = {role: [] for role in roles}
    free = [at for at in range(len(header)) if at not in roles.values()]
    readers = {at: ColumnReader(header[at], table.levels[at]) for at in free}
    numbers: list[int] = []
    while block:
        numbers += [number for number, _ in block]
        check_fits(path, 12 * len(numbers) * len(header))
        cells = list(zip(*(cells for _, cells in block), strict=False))
        for at, reader in readers.items():
            reader.add(cells[at])
        for role, at in roles.items():
            texts[role] += map(str.strip, cells[at])
        block = list(islice(rows, _BLOCK_ROWS))

    sources = SampleNames.numbered(place, np.array(numbers))
    columns, values, unused = _features(path, list(readers.values()), sources)
    heading = header[roles["label"]]
    labels = _class_labels(path, heading, texts["label"])
    writers, splits = texts.get("writer"), texts.get("split")
    samples = assemble(path.name, values, labels, writers, splits, sources, skipped)
    return replace(FeatureSet.of(samples, columns), unused=tuple(unused), label_column=heading)


def _features(
    path: Path, readers: list[ColumnReader], sources: Sequence[str]
) -> tuple[list[Column], np.ndarray, list[str]]:
    marks = set().union(*(reader.decimal_marks for reader in readers)) or {"."}
    for reader in readers:
        for doubtful in (cell for mark, cell in reader.ambiguous.items() if mark not in marks):
            raise InputError(
                f"{path}: {doubtful} could be a fraction or thousands; save the numbers with "
                "decimal points, and without thousands separators"
            )
    columns, values, unused = [], [], []
    for reader in readers:
        if reader.name.lower() in INDEX_HEADINGS:
            if reader.is_filled:
                unused.append(f"{reader.name or 'without a name'}: identifies the rows")
            continue
        column, found = reader.finish(sources)
        # A name or number for each row would also hide that two rows are copies.
        distinct = len(np.unique(found))
        if (
            _IDENTIFIER.fullmatch(column.name)
            and distinct > len(found) / 2
            and not np.any(found % 1)
        ):
            unused.append(f"{column.name}: identifies the rows")
        elif distinct > min(MOST_LEVELS, max(10, len(found) / 2)) and column.levels:
            unused.append(f"{column.name}: has {len(column.levels):,} different texts")
        else:
            columns.append(column)
            values.append(found)
    if not columns:
        raise InputError(f"{path}: has no column of features")
    return columns, np.column_stack(values), unused


def _class_labels(path: Path, heading: str, cells: list[str]) -> list[str]:
    distinct = set(cells) - {""}
    if len(distinct) > max(2, len(cells) / 2) or (
        len(distinct) > 20 and all(as_number(cell) is not None for cell in distinct)
        and any((as_number(cell) or 0) % 1 > 0 for cell in distinct)
    ):  # fmt: skip
        raise InputError(
            f"{path}: the column {heading!r} has {len(distinct):,} different values, which are "
            "not classes; name the column of labels with --label"
        )
    return without_points(cells)
