"""Turn the cells of a table into numbers, column by column."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphwise.errors import InputError

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null"})
# A column with more different texts than this holds names or notes.
MOST_LEVELS = 200
# Beside a text such as "5more", a few different numbers are categories too.
_FEW_NUMBERS = 10
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


class Column(NamedTuple):
    """A feature. A nominal one has `levels`, and its values are their positions."""

    name: str
    levels: tuple[str, ...] = ()


def as_number(cell: str) -> float | None:
    """Read a cell with a decimal point or comma. A missing value is NaN, and text is None."""
    try:
        return math.nan if cell.strip().lower() in MISSING else float(cell.replace(",", "."))
    except ValueError:
        return None


class ColumnReader:
    """Takes a column's cells block by block, so that their text need not be kept.

    With `levels` the column is known to be nominal, and only an empty cell is missing.
    """

    def __init__(self, name: str, levels: Sequence[str] = ()) -> None:
        self.name, self._levels = name, {level: at for at, level in enumerate(levels)}
        self._blocks: list[np.ndarray] = []
        self._texts: dict[int, str] = {}
        self._count = 0
        # Cells with a comma: one that could mark thousands, and whether any cannot.
        self.thousands, self.has_decimal_comma = "", False

    def add(self, cells: Sequence[str]) -> None:
        if self._levels:
            values = np.array([self._levels.get(cell, math.nan) for cell in cells], float)
        else:
            try:
                values = np.array(cells, float)
            except ValueError:
                values = np.array([self._read(*each) for each in enumerate(cells, self._count)])
        with np.errstate(over="ignore"):
            self._blocks.append(values.astype(np.float32))
        self._count += len(cells)

    def _read(self, row: int, cell: str) -> float:
        cell = cell.strip()
        if (number := as_number(cell)) is None:
            self._texts[row] = cell
            return math.nan
        if _THOUSANDS.fullmatch(cell):
            self.thousands = cell
        elif "," in cell:
            self.has_decimal_comma = True
        return number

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
        texts = self._texts | {row: f"{values[row]:g}" for row in numeric.tolist()}
        levels = {level: at for at, level in enumerate(sorted(set(texts.values())))}
        values[list(texts)] = [levels[text] for text in texts.values()]
        return Column(self.name, tuple(levels)), values
