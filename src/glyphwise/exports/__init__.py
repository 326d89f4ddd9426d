"""The formats in which a Document can be written. Each is one file and one line here."""

from collections.abc import Callable
from typing import NamedTuple

from glyphwise.document import Document
from glyphwise.errors import InputError
from glyphwise.exports.json_lines import as_json
from glyphwise.exports.text import as_text


class Format(NamedTuple):
    """How to write one document, what stands between two in a stream, and the file suffix."""

    render: Callable[[Document], bytes]
    separator: bytes
    suffix: str


FORMATS = {
    "text": Format(as_text, b"\f", ".txt"),
    "json": Format(as_json, b"", ".json"),
}


def find_format(name: str) -> Format:
    """Look up a format by the name that users give."""
    if name not in FORMATS:
        raise InputError(f"there is no format {name!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[name]
