"""CSV in UTF-8, which a spreadsheet opens without running or changing any of it."""

import codecs
import csv
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from typing import BinaryIO

from glyphwise.exports.formats import Reading
from glyphwise.exports.sheet_rows import Row, is_number, sheet_rows
from glyphwise.inputs.spreadsheet_text import as_text_cell


def write(readings: Iterable[Reading], stream: BinaryIO) -> None:
    """Write a row for each row or line. If anything is doubtful, a last column says what."""
    is_ascii, has_remarks = True, False
    with SpooledTemporaryFile(
        1 << 20, "w+", encoding="utf-8", errors="replace", newline=""
    ) as spool:
        rows = csv.writer(spool)
        for row in sheet_rows(readings):
            rows.writerow([*map(_cell, row.texts), _remark(row)])
            is_ascii &= all(map(str.isascii, row.texts))
            has_remarks |= bool(row.doubtful or row.remark)
        # Without this mark, Excel takes the file to be in a legacy encoding.
        stream.write(b"" if is_ascii else codecs.BOM_UTF8)
        spool.seek(0)
        kept = (cells if has_remarks else cells[:-1] for cells in csv.reader(spool))
        csv.writer(codecs.getwriter("utf-8")(stream)).writerows(kept)


def _cell(text: str) -> str:
    return text if is_number(text) else as_text_cell(text)


def _remark(row: Row) -> str:
    return f"check {' '.join(map(_letters, row.doubtful))}" if row.doubtful else row.remark


def _letters(column: int) -> str:
    """Name a column, counted from 0, as a spreadsheet does."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
