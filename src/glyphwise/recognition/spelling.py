"""Text in the order in which it is stored, and in that in which it lies along a line."""

import unicodedata
from functools import cache

from glyphwise.document import Box, Glyph, Word
from glyphwise.layout.direction import in_reading_order

_VIRAMA = 9  # Its combining class.
_JOINERS = "\u200c\u200d"
_NOWHERE = Box(0, 0, 0, 0)


def tidy(text: str) -> str:
    """Give text in NFC, with one space for each run of spaces and line breaks."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def as_written(text: str) -> str:
    """Put the characters of a line in the order in which they lie, from left to right."""
    return _turned(tidy(text))


def as_stored(written: str) -> str:
    """Undo `as_written`."""
    return tidy(_turned(written))


def is_leftward(text: str) -> bool:
    """Tell whether any of a text runs from right to left."""
    return any(unicodedata.bidirectional(char) in ("R", "AL") for char in set(text))


def _turned(text: str) -> str:
    if not is_leftward(text):
        return text
    spelt = [Word(tuple(Glyph(char, _NOWHERE, 1) for char in word)) for word in text.split()]
    return " ".join(word.text for word in in_reading_order(spelt))


def in_syllables(word: Word) -> Word:
    """Join code points that were read one by one into letters with their signs, in NFC.

    A conjunct is one glyph.
    """
    joined: list[Glyph] = []
    for glyph in word.glyphs:
        if joined and _belongs(joined[-1].text[-1], glyph.text):
            base = joined.pop()
            text = unicodedata.normalize("NFC", base.text + glyph.text)
            box = Box.around((base.box, glyph.box))
            glyph = Glyph(text, box, base.confidence * glyph.confidence)
        joined.append(glyph)
    return Word(tuple(joined))


@cache
def _belongs(last: str, char: str) -> bool:
    if unicodedata.category(char).startswith("M") or char in _JOINERS:
        return True
    return char.isalpha() and unicodedata.combining(last) == _VIRAMA
