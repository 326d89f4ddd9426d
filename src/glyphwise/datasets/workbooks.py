"""Read the cells of an Excel workbook as the text that they show."""

import datetime
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

from glyphwise.datasets.assembly import as_text
from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.tables import Converted, Rows
from glyphwise.errors import InputError
from glyphwise.inputs.spreadsheet_text import bare_cells

_FIXED_POINT = re.compile(r"(0+)(?:\.(0+))?")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([\w:]+)""")


def worksheets(path: Path) -> list[tuple[str, Callable[[], Rows]]]:
    with _workbook(path) as book:
        titles = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [(title, partial(_rows, path, title)) for title in titles]


def _rows(path: Path, title: str) -> Rows:
    with _workbook(path) as book:
        sheet = book[title]
        sheet.reset_dimensions()  # Some programs store a wrong size.
        width, merges = 0, _merges(sheet)
        above: dict[int, tuple[int, str]] = {}
        for number, row in enumerate(sheet.iter_rows(), start=1):
            width = max(width, len(row))  # Blank cells at the end of a row are not stored.
            cells = [_shown(cell) for cell in row] + [""] * (width - len(row))
            above |= {at: (last, cells[at]) for at, last in merges.get(number, ()) if at < width}
            if any(map(str.strip, cells)):
                for at, (last, text) in above.items():
                    cells[at] = text if number <= last else cells[at]
                yield number, bare_cells(cells)


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """For each row, give the column and last row of the cells that are merged down from it."""
    # openpyxl lists merged cells only if it holds every cell in memory.
    with sheet._get_source() as source:
        spans = _MERGE.findall(source.read())
    merges = defaultdict(list)
    for span in spans:
        column, first, _, last = CellRange(span.decode()).bounds
        merges[first].append((column - 1, last))
    return merges


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            check_fits(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # About styles that it does not know.
            book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        with closing(book):
            yield book
    except InputError:
        raise
    except (zipfile.BadZipFile, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"{path}: is damaged, locked, or not an .xlsx workbook") from error


def _shown(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":
        return Converted(f"the error {value}")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Converted(f"the date or time {value}")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if "%" in cell.number_format:
            return Converted(f"the percentage {value:.0%}")
        # A format such as 000 is how people keep the zeros of 007.
        if (match := _FIXED_POINT.fullmatch(cell.number_format)) and len(match[0]) > 1:
            return f"{value:0{len(match[0]) + (value < 0)}.{len(match[2] or '')}f}"
    return as_text(value)
