"""Put the glyphs of a line, found from left to right, in the order in which they are read."""

from collections.abc import Sequence
from itertools import groupby
from unicodedata import bidirectional

from glyphwise.document import Glyph, Word


def in_reading_order(words: Sequence[Word]) -> tuple[Word, ...]:
    """Reverse a line whose letters mostly run from right to left, except within its numbers."""
    glyphs = [glyph for word in words for glyph in word.glyphs]
    leftward = sum(map(_runs_leftward, glyphs))
    if leftward <= sum(_direction(glyph) == "L" for glyph in glyphs):
        return tuple(words)
    return tuple(_reversed(word) for word in reversed(words))


def _reversed(word: Word) -> Word:
    glyphs: list[Glyph] = []
    for leftward, run in groupby(reversed(word.glyphs), _runs_leftward):
        members = list(run)
        keeps_order = not leftward and any(_direction(g) in ("L", "EN", "AN") for g in members)
        glyphs += members[::-1] if keeps_order else members
    return Word(tuple(glyphs))


def _direction(glyph: Glyph) -> str:
    return bidirectional(glyph.text[0]) if glyph.text else ""


def _runs_leftward(glyph: Glyph) -> bool:
    return _direction(glyph) in ("R", "AL")
