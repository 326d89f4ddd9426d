"""Turn the cells of a table into numbers, column by column."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphwise.errors import InputError

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null"})
# A column with more different texts than this holds names or notes.
MOST_LEVELS = 200
# Beside a text such as "5more", a few different numbers are categories too.
_FEW_NUMBERS = 10
_AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}[,.]\d{3}")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[,.]\d*)?")
_NEGATIVE = re.compile(r"\((\d.*)\)|(\d.*)-")
_WITH_UNIT = re.compile(r"-?[^\w\s] ?-?\d[\d., ]*|-?\d[\d., ]*\D{1,4}")


class Column(NamedTuple):
    """A feature. A nominal one has `levels`, and its values are their positions."""

    name: str
    levels: tuple[str, ...] = ()


def as_number(cell: str) -> float | None:
    """Read a cell with a decimal point or comma. A missing value is NaN, and text is None."""
    if (cell := _plain(cell)).lower() in MISSING:
        return math.nan
    try:
        return float(cell.removesuffix("%").replace(",", ".")) / (100 if cell[-1] == "%" else 1)
    except ValueError:
        return None


def _plain(cell: str) -> str:
    """Undo a spreadsheet's way of showing the sign, and thousands that can be nothing else."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    if negative := _NEGATIVE.fullmatch(cell):
        cell = f"-{negative[1] or negative[2]}"
    if (grouped := _GROUPED.fullmatch(cell)) and not _AMBIGUOUS.fullmatch(cell):
        return cell.replace(grouped[1], "")
    return cell


class ColumnReader:
    """Takes a column's cells block by block, so that their text need not be kept.

    With `levels` the column is known to be nominal, and only an empty cell is missing.
    """

    def __init__(self, name: str, levels: Sequence[str] = ()) -> None:
        self.name, self._levels = name, {level: at for at, level in enumerate(levels)}
        self._blocks: list[np.ndarray] = []
        self._texts: dict[int, str] = {}
        self._count, self.is_filled = 0, False
        # For the comma and the point: a cell where it may mark thousands, and if it is decimal.
        self.ambiguous: dict[str, str] = {}
        self.decimal_marks: set[str] = set()

    def add(self, cells: Sequence[str]) -> None:
        if self._levels:
            values = np.array([self._levels.get(cell, math.nan) for cell in cells], float)
        else:
            try:
                values = np.array(cells, float)
            except ValueError:
                values = np.array([self._read(*each) for each in enumerate(cells, self._count)])
            self._note_marks(cells, values)
        with np.errstate(over="ignore"):
            self._blocks.append(values.astype(np.float32))
        self._count += len(cells)
        self.is_filled = self.is_filled or any(map(str.strip, cells))

    def _read(self, row: int, cell: str) -> float:
        if (number := as_number(cell)) is None:
            self._texts[row] = unicodedata.normalize("NFC", cell.strip())
            return math.nan
        return number

    def _note_marks(self, cells: Sequence[str], values: np.ndarray) -> None:
        for mark in set(",.") - self.decimal_marks:
            if mark not in "".join(cells):
                continue
            for cell in (_plain(cells[at]) for at in np.flatnonzero(~np.isnan(values)).tolist()):
                if mark in cell and not _AMBIGUOUS.fullmatch(cell):
                    self.decimal_marks.add(mark)
                    break
                if mark in cell:
                    self.ambiguous[mark] = cell

    def finish(self, sources: Sequence[str]) -> tuple[Column, np.ndarray]:
        """Give the column and its values. `sources` name the rows."""
        values = np.concatenate(self._blocks)
        if np.isinf(values).any():
            raise InputError(f"{sources[int(np.isinf(values).argmax())]}: {self.name} is too large")
        if not self._texts:
            return Column(self.name, tuple(self._levels)), values
        numeric = np.flatnonzero(~np.isnan(values))
        if len(numeric) > len(self._texts) and len(np.unique(values[numeric])) > _FEW_NUMBERS:
            row, text = next(iter(self._texts.items()))
            raise InputError(
                f"{sources[row]}: {self.name} holds numbers, but here {text[:40]!r}; "
                "leave a missing value empty"
            )
        if len(words := set(self._texts.values())) > _FEW_NUMBERS and all(
            map(_WITH_UNIT.fullmatch, words)
        ):
            row, text = next(iter(self._texts.items()))
            raise InputError(f"{sources[row]}: {self.name} is {text[:40]!r}; leave out the unit")
        texts = self._texts | {row: f"{values[row]:g}" for row in numeric.tolist()}
        levels = {level: at for at, level in enumerate(sorted(set(texts.values())))}
        values[list(texts)] = [levels[text] for text in texts.values()]
        return Column(self.name, tuple(levels)), values
