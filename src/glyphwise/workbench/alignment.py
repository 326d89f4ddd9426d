"""Match a typed transcript to the glyphs of its line."""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from glyphwise.document import Box, Glyph, Word
from glyphwise.layout.direction import in_reading_order

Words = Sequence[Sequence[str]]

_NOWHERE = Box(0, 0, 0, 0)


class Alignment(NamedTuple):
    """A label for some glyphs, by their places from the left; if for all, the spaces too."""

    labels: dict[int, str]
    spaces: list[bool] | None = None


def align(transcript: str, read: Words, known: Sequence[str] = ()) -> Alignment:
    """Label those glyphs whose part of the transcript is not in doubt.

    Parameters
    ----------
    transcript : str
        Grapheme clusters, or names of glyphs apart by spaces.
    read : list of list of str
        What each glyph of each word now reads as, from left to right; "" where nothing is known.
    known : list of str
        Labels that are in use. One such as "ka" counts as one glyph in the transcript.
    """
    glyphs = [text for word in read for text in word]
    typed = _as_on_page([_letters(word, known) for word in transcript.split()])
    letters = [letter for word in typed for letter in word]
    names = [word[0] for word in _as_on_page([[name] for name in transcript.split()])]
    spaces = [not place for word in typed for place in range(len(word))]
    if len(names) == len(glyphs) and len(names) > len(read) and set(names) != set(glyphs):
        # These spaces part the names of glyphs, unless each name is a character anyway.
        if names != letters:
            return Alignment(dict(enumerate(names)), [not i for w in read for i in range(len(w))])
        return Alignment(dict(enumerate(names)), spaces)
    if len(typed) == len(read) and not (all(glyphs) and len(letters) == len(glyphs)):
        labels: dict[int, str] = {}
        start = 0
        for typed_word, read_word in zip(typed, read, strict=True):
            labels |= {start + i: text for i, text in _matches(typed_word, read_word).items()}
            start += len(read_word)
    else:
        labels = _matches(letters, glyphs)
    return Alignment(labels, spaces if len(labels) == len(glyphs) == len(letters) else None)


def _letters(word: str, known: Sequence[str]) -> list[str]:
    longest_first = sorted((label for label in known if len(label) > 1), key=len, reverse=True)
    choices = [regex.escape(label) + r"(?!\p{M})" for label in longest_first if label in word]
    return regex.findall("|".join([*choices, r"\X"]), word)


def _as_on_page(words: Words) -> list[list[str]]:
    typed = [Word(tuple(Glyph(text, _NOWHERE, 1.0) for text in word)) for word in words]
    return [[glyph.text for glyph in word.glyphs] for word in in_reading_order(typed)]


def _matches(typed: Sequence[str], read: Sequence[str]) -> dict[int, str]:
    """Trust what agrees, and what differs one for one between stretches that agree."""
    steps = Levenshtein.opcodes(list(read), list(typed)).as_list()
    if len(typed) == len(read):
        differing = sum(a != b for a, b in zip(typed, read, strict=True))
        if differing <= Levenshtein.distance(list(read), list(typed)):
            return dict(enumerate(typed))
    labels: dict[int, str] = {}
    for number, (tag, start, end, typed_start, _) in enumerate(steps):
        around = {step[0] for step in steps[max(number - 1, 0) : number + 2]}
        if not around & {"insert", "delete"}:
            places = range(start, end)
        elif tag == "equal":
            # The glyph beside a gap may hold a part of its neighbour, or two characters.
            before, after = (
                0 <= at < len(steps) and steps[at][0] in ("insert", "delete")
                for at in (number - 1, number + 1)
            )
            places = range(start + before, end - after)
        else:
            continue
        labels |= {place: typed[typed_start + place - start] for place in places}
    return labels
