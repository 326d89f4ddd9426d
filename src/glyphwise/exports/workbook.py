"""XLSX, with the doubtful cells coloured."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, PatternFill

from glyphwise.exports.formats import Reading
from glyphwise.exports.markup import SOFTWARE, xml_text
from glyphwise.exports.sheet_rows import Row, is_number, sheet_rows

DOUBT_FILL = PatternFill("solid", fgColor="FFFFD966")
_MOST_ROWS = 1 << 20


def write(readings: Iterable[Reading], stream: BinaryIO) -> None:
    """Write plain numbers as numbers and all else as text, on as few sheets as will hold them."""
    book = Workbook(write_only=True)
    book.properties.creator = SOFTWARE
    rows = sheet_rows(readings)
    for count, row in enumerate(chain([next(rows, Row([], []))], rows)):
        if count % _MOST_ROWS == 0:
            sheet = book.create_sheet(f"Sheet{count // _MOST_ROWS + 1}")
        cells = [_cell(sheet, text, at in row.doubtful) for at, text in enumerate(row.texts)]
        sheet.append([*cells, _cell(sheet, row.remark, bool(row.remark))])
    book.save(stream)


def _cell(sheet: Any, text: str, doubtful: bool) -> Any:
    if not text and not doubtful:
        return None
    cell = WriteOnlyCell(sheet)
    if is_number(text):
        decimals = len(text.partition(".")[2])
        cell.value = float(text) if decimals else int(text)
        # 3.50 keeps its zero, and a long number is not shown as 1.2E+11.
        cell.number_format = f"0.{'0' * decimals}" if decimals else "0"
    elif text:
        cell.value = xml_text(text)
        cell.data_type, cell.number_format = "s", "@"  # Else "=1+1" would be a formula.
        if "\n" in text:
            cell.alignment = Alignment(wrap_text=True)
    if doubtful:
        cell.fill = DOUBT_FILL
    return cell
