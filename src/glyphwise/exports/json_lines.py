"""JSON in UTF-8, one line for a document."""

import json
from typing import Any

from glyphwise.document import Document, Glyph, Line, Page, Word


def as_json(document: Document) -> bytes:
    """Give the whole tree, with every box, confidence and doubt."""
    tree = {"source": document.source, "pages": [_page(page) for page in document.pages]}
    # A file name that is not Unicode holds lone surrogates, which this writes as JSON's escapes.
    return f"{json.dumps(tree, ensure_ascii=False)}\n".encode(errors="backslashreplace")


def _page(page: Page) -> dict[str, Any]:
    return {
        "number": page.number,
        "width": page.width,
        "height": page.height,
        "lines": [_line(line) for line in page.lines],
        "unread": page.unread,
    }


def _line(line: Line) -> dict[str, Any]:
    words = [_fields(word) | {"glyphs": list(map(_fields, word.glyphs))} for word in line.words]
    return _fields(line) | {"words": words, "unread": line.unread}


def _fields(item: Line | Word | Glyph) -> dict[str, Any]:
    return {
        "text": item.text,
        "box": item.box,
        "confidence": round(item.confidence, 4),
        "doubtful": item.doubtful,
    }
