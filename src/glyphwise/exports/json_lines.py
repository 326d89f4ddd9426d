"""JSON in UTF-8, one line for each input."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from glyphwise.document import Cell, Glyph, Line, Page, Table, Word
from glyphwise.exports.formats import Reading


def write(readings: Iterable[Reading], stream: BinaryIO) -> None:
    """Write the whole tree, with every box, confidence and doubt."""
    for reading in readings:
        stream.write(b'{"source": %s, "pages": [' % _encoded(reading.source))
        for count, page in enumerate(reading.pages):
            stream.write((b", " if count else b"") + _encoded(_page(page)))
        stream.write(b"]}\n")
        stream.flush()


def _encoded(value: object) -> bytes:
    # A file name that is not Unicode holds lone surrogates, which this writes as JSON's escapes.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def _page(page: Page) -> dict[str, Any]:
    return {
        "number": page.number,
        "width": page.width,
        "height": page.height,
        "rotation": page.rotation,
        "doubtful": page.doubtful,
        "lines": [_line(line) for line in page.lines],
        "tables": [_table(table) for table in page.tables],
        "unread": page.unread,
    }


def _table(table: Table) -> dict[str, Any]:
    cells = [
        {"row": cell.row, "column": cell.column}
        | _fields(cell)
        | {"lines": list(map(_line, cell.lines)), "unread": cell.unread}
        for cell in table.cells
    ]
    return {"box": table.box, "doubtful": table.doubtful, "rows": table.rows, "cells": cells}


def _line(line: Line) -> dict[str, Any]:
    words = [_fields(word) | {"glyphs": list(map(_fields, word.glyphs))} for word in line.words]
    return _fields(line) | {"words": words, "unread": line.unread}


def _fields(item: Cell | Line | Word | Glyph) -> dict[str, Any]:
    return {
        "text": item.text,
        "box": item.box,
        "confidence": round(item.confidence, 4),
        "doubtful": item.doubtful,
    }
