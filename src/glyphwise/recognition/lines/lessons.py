"""From images and transcripts to the lines that a model learns from and is checked on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphwise.imaging.strips import strip_of_image
from glyphwise.parallel import map_threads
from glyphwise.recognition.lines.network import FRAME
from glyphwise.recognition.lines.page_strips import page_strips
from glyphwise.recognition.spelling import as_written, tidy

_HELD_OUT, _MOST_HELD_CHARACTERS, _FEWEST_TO_HOLD_OUT = 0.08, 3000, 10


class Lesson(NamedTuple):
    """The position of a line's image, its strip's ink, and its text as stored and as it lies."""

    position: int
    ink: np.ndarray
    text: str
    written: str


def make_lessons(
    images: Sequence[np.ndarray], texts: Sequence[str]
) -> tuple[list[Lesson], list[tuple[int, str]]]:
    """Give the lessons, and the position and fault of each image that gives none.

    An image whose text has several lines is a page, and is cut into as many.
    """

    def cut(position: int) -> list[Lesson] | str:
        image, lines = images[position], list(filter(None, map(tidy, texts[position].split("\n"))))
        if not lines:
            return "has no text"
        strips = page_strips(image, len(lines)) if lines[1:] else [strip_of_image(image)]
        if len(strips) != len(lines):
            return f"its transcript has {len(lines)} lines, but {len(strips)} were found"
        pairs = list(zip(strips, lines, strict=True))
        if not all(strip.ink.size for strip in strips):
            return "has no ink"
        if any(2 * strip.ink.shape[1] < FRAME * len(line) for strip, line in pairs):
            return "its text is far too long for its ink"
        return [Lesson(position, strip.ink, line, as_written(line)) for strip, line in pairs]

    results = map_threads(cut, range(len(images)), "Preparing lines")
    return (
        [lesson for result in results if not isinstance(result, str) for lesson in result],
        [(at, result) for at, result in enumerate(results) if isinstance(result, str)],
    )


def hold_out(
    lengths: np.ndarray,
    marks: np.ndarray,
    groups: np.ndarray | None,
    testable: np.ndarray,
    random: np.random.Generator,
) -> tuple[np.ndarray, bool]:
    """Flag the lines to validate on, and say whether they are those of whole writers.

    `lengths` count each line's characters, and lines with one mark are copies of each other.
    """
    held = np.zeros(len(lengths), bool)
    if len(set(marks[testable].tolist())) < _FEWEST_TO_HOLD_OUT:
        return held, False
    wanted = min(_HELD_OUT * lengths[testable].sum(), _MOST_HELD_CHARACTERS)
    for units in (marks,) if groups is None else (groups, marks):
        _, which = np.unique(units, return_inverse=True)
        sizes = np.bincount(which, lengths)
        # A writer of much of the data cannot be spared.
        spare = (np.bincount(which, ~testable) == 0) & (sizes <= 2 * wanted)
        order = random.permutation(np.flatnonzero(spare))
        chosen = order[: np.searchsorted(np.cumsum(sizes[order]), wanted) + 1]
        if sizes[chosen].sum() >= wanted / 2:
            return np.isin(marks, marks[np.isin(which, chosen)]), units is groups
    return held, False
