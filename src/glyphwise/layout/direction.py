"""Put the glyphs of a line, found from left to right, in the order in which they are read."""

import re
from collections.abc import Sequence
from itertools import groupby
from unicodedata import bidirectional

from glyphwise.document import Glyph, Word

# Unicode's bidirectional classes, as a letter each: digits, and what stands in or beside numbers.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "d", "AN": "d", "CS": ":", "ES": ":", "ET": "%"}
_NUMBER = "%*d(?::?d)*%*"
_RIGHTWARD = re.compile(f"(?:{_NUMBER})?L(?:[^R]*L)?(?: ?{_NUMBER})?|{_NUMBER}")
_LEFTWARD = re.compile("R(?:[^L]*R)?")


def in_reading_order(words: Sequence[Word]) -> tuple[Word, ...]:
    """Reverse what runs from right to left, except for the numbers and other scripts within it.

    The line as a whole runs the way that most of its letters do.
    """
    items = [item for word in words for item in (None, *word.glyphs)][1:]
    classes = "".join(map(_class, items))
    if "R" not in classes:
        return tuple(words)
    order = list(range(len(items)))
    leftward = [run.span() for run in _LEFTWARD.finditer(classes)]
    for start, end in [(0, len(items))] if classes.count("R") > classes.count("L") else leftward:
        for run in _RIGHTWARD.finditer(classes, start, end):
            order[run.start() : run.end()] = reversed(range(*run.span()))
        order[start:end] = order[start:end][::-1]
    runs = groupby((items[place] for place in order), lambda item: item is None)
    return tuple(Word(tuple(filter(None, run))) for space, run in runs if not space)


def _class(glyph: Glyph | None) -> str:
    if glyph is None:
        return " "
    return _CLASSES.get(bidirectional(glyph.text[0]), "?") if glyph.text else "?"
