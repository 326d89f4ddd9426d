"""Plain text in UTF-8."""

from collections.abc import Iterable
from typing import BinaryIO

from glyphwise.exports.formats import Reading


def write(readings: Iterable[Reading], stream: BinaryIO) -> None:
    """Write a line of text for each written line, with a form feed between pages."""
    for count, page in enumerate(page for reading in readings for page in reading.pages):
        text = "".join(f"{line.text}\n" for line in page.lines)
        stream.write((f"\f{text}" if count else text).encode())
        stream.flush()
