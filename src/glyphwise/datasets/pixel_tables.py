"""A CSV file or worksheet with the pixels of one image in each row."""

from pathlib import Path

import numpy as np

from glyphwise.datasets.assembly import SMALLEST_SIDE
from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.pixel_rows import as_numbers, load_rows
from glyphwise.datasets.source import Source
from glyphwise.datasets.tables import TABLE_SUFFIXES, Row, Sheet, sheets
from glyphwise.errors import InputError


def load(source: Source) -> Dataset | None:
    parts = [part for file in source.ending(*TABLE_SUFFIXES) for part in _load_file(file)]
    return source.joined(parts) if parts else None


def _load_file(path: Path) -> list[tuple[Path, Dataset]]:
    found = [(sheet, row) for sheet in sheets(path) if (row := _first_wide_row(sheet))]
    if not found:
        raise InputError(
            f"{path}: has neither a header row that names the columns file, and label or text, "
            "nor rows of pixels"
        )
    if not found[0][0].title:
        # Of the delimiters that give wide rows, a comma may be only the decimal mark.
        found = found[-1:]
    return [(path / sheet.title, _load_sheet(sheet, *row)) for sheet, row in found]


def _first_wide_row(sheet: Sheet) -> Row | None:
    for number, cells in sheet.head():
        filled = [place for place, cell in enumerate(cells) if cell.strip()]
        if len(filled) >= SMALLEST_SIDE**2:
            return number, cells[: filled[-1] + 1]
    return None


def _load_sheet(sheet: Sheet, start: int, cells: list[str]) -> Dataset:
    has_header = _is_header(cells)
    rows = (row for row in sheet.rows() if row[0] >= start + has_header)
    return load_rows(sheet.path, cells if has_header else [""] * len(cells), rows)


def _is_header(cells: list[str]) -> bool:
    middle = cells[len(cells) // 2 - 8 : len(cells) // 2 + 8]
    if all(as_numbers([[cell]]) is None for cell in middle):
        return True
    # pandas names columns by counting them.
    values = as_numbers([cells[4:-4]])
    return values is not None and bool((np.diff(values) == 1).all())
