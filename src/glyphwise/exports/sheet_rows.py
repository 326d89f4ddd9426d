"""Lay pages out as the rows of one sheet, for CSV and XLSX alike."""

import json
import re
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from glyphwise.document import Box, Line, Page, Table
from glyphwise.exports.blocks import page_blocks, runs_leftward, upright
from glyphwise.exports.formats import Reading
from glyphwise.exports.word_columns import align_columns

_NUMBER = re.compile(r"(?!-0$)-?(0|[1-9][0-9]*)(\.[0-9]+)?")
# A spreadsheet rounds away any digits past these.
_MOST_DIGITS = 15
_UNREAD = "ink left unread"


class Row(NamedTuple):
    """The texts of a row's cells, the columns among them to check, and a remark for a person."""

    texts: list[str]
    doubtful: list[int]
    remark: str = ""


def is_number(text: str) -> bool:
    """Tell whether a spreadsheet can hold `text` as a number and lose none of it."""
    return bool(_NUMBER.fullmatch(text)) and sum(map(str.isdigit, text)) <= _MOST_DIGITS


def sheet_rows(readings: Iterable[Reading]) -> Iterator[Row]:
    """Give rows of one length. If there are several pages, each starts with its file and page."""
    pages = width = 0
    # The length is known only after the last page, and a long batch should not wait in memory.
    with SpooledTemporaryFile(1 << 20, "w+") as spool:
        for reading in readings:
            for page in reading.pages:
                pages += 1
                rows = _page_rows(page)
                width = max([width, *(len(row.texts) for row in rows)])
                spool.write(json.dumps([[reading.source or "", str(page.number)], rows]) + "\n")
        spool.seek(0)
        for origin, rows in map(json.loads, spool):
            lead = origin if pages > 1 else []
            for texts, doubtful, remark in rows or [Row([], [])] * bool(lead):
                padded = [*lead, *texts, *[""] * (width - len(texts))]
                yield Row(padded, [len(lead) + column for column in doubtful], remark)


def _page_rows(page: Page) -> list[Row]:
    """Tables come first, so that a cell's address does not depend on a heading or a stray mark."""
    parts = [_table_rows(table) for table in page.tables]
    loose = [line for block in page_blocks(page) if isinstance(block, list) for line in block]
    if loose:
        parts.append(_line_rows(loose, page))
    rows = [row for part in parts for row in (Row([], []), *part)][1:]
    in_cells = {box for table in page.tables for cell in table.cells for box in cell.unread}
    if strays := [box for box in page.unread if box not in in_cells]:
        more = f" and {len(strays) - 1} more" if len(strays) > 1 else ""
        rows.append(Row([], [], f"{_UNREAD} at x={strays[0].x0} y={strays[0].y0}{more}"))
    return rows


def _table_rows(table: Table) -> list[Row]:
    rows = [Row(texts, []) for texts in table.rows]
    for cell in table.cells:
        if cell.doubtful:
            rows[cell.row].doubtful.append(cell.column)
    return rows


def _line_rows(lines: list[Line], page: Page) -> list[Row]:
    mirrored = runs_leftward(lines)

    def placed(box: Box) -> Box:
        x0, y0, x1, y1 = upright(box, page)
        return Box(-x1, y0, -x0, y1) if mirrored else Box(x0, y0, x1, y1)

    ordered = [sorted(line.words, key=lambda word: placed(word.box)) for line in lines]
    boxes = [[placed(word.box) for word in words] for words in ordered]
    rows = []
    for line, words, places, columns in zip(
        lines, ordered, boxes, align_columns(boxes), strict=True
    ):
        texts = [""] * (columns[-1] + 1)
        for word, column in zip(words, columns, strict=True):
            texts[column] = word.text
        doubtful = {column for word, column in zip(words, columns, strict=True) if word.doubtful}
        for ink in map(placed, line.unread):  # It may be the nearest word's sign or point.
            gaps = [max(box.x0 - ink.x1, ink.x0 - box.x1) for box in places]
            doubtful.add(columns[gaps.index(min(gaps))])
        rows.append(Row(texts, sorted(doubtful)))
    return rows
