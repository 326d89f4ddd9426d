"""Judge which gaps between glyphs are spaces."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from glyphwise.document import Box, Glyph, Word
from glyphwise.imaging.skew import level

# All in glyph heights.
_USUAL_GAP, _ALWAYS_A_SPACE = 0.35, 1.6
_NARROWEST_GLYPH = 0.45
_GAP_IN_PRINT, _STRAY_IN_PRINT = 0.22, 0.03
# Printed digits all have one width, which leaves more room beside a 1 than beside any letter.
_SPACE_BETWEEN_LETTERS, _SPACE_BY_A_DIGIT = 0.3, 0.42
# It takes a pattern or a lexicon to overrule the gaps, and nothing overrules a plain one.
_LEAST_ODDS, _MOST_ODDS = 2.5, 6.0


def find_words(lines: Sequence[Sequence[Glyph]], skew: float) -> list[list[Word]]:
    """Divide the glyphs of each of a page's lines, given from left to right, into words."""
    words = []
    boxes = [[glyph.box for glyph in glyphs] for glyphs in lines]
    for glyphs, odds in zip(lines, space_odds(boxes, skew), strict=True):
        ends = [0, *(place for place, each in enumerate(odds, 1) if each > 0), len(glyphs)]
        words.append([Word(tuple(glyphs[start:end])) for start, end in pairwise(ends)])
    return words


def space_odds(
    lines: Sequence[Sequence[Box]], skew: float, letters: Sequence[Sequence[bool]] = ()
) -> list[list[float]]:
    """Give the log-odds of a space in each gap of each line. They are infinite beyond doubt.

    `letters` says which glyphs are letters. A line that has some may have print's narrow spaces.
    """
    odds, gaps = [], [_gaps(line, skew) for line in lines]
    for number, excess in enumerate(_excesses(gaps)):
        if letters and sum(letters[number]) > 1 and _is_print(lines[number], gaps[number], skew):
            excess = np.maximum(excess, _excess_in_print(gaps[number], letters[number]))
        graded = np.where(excess > 0, _LEAST_ODDS + 4 * excess, 7 * excess - _LEAST_ODDS)
        odds.append(np.where(np.abs(graded) > _MOST_ODDS, graded * np.inf, graded).tolist())
    return odds


def _is_print(boxes: Sequence[Box], gaps: np.ndarray, skew: float) -> bool:
    """Tell whether most glyphs stand close together and exactly on one baseline."""
    if len(gaps) < 3 or np.median(gaps) > _GAP_IN_PRINT:
        return False
    x0, y0, x1, y1 = np.array(boxes).T
    _, feet = level((x0 + x1) / 2, y1, skew)
    return bool(np.median(np.abs(np.diff(feet))) <= max(_STRAY_IN_PRINT * np.max(y1 - y0), 1))


def _excess_in_print(gaps: np.ndarray, letters: Sequence[bool]) -> np.ndarray:
    between_letters = np.logical_and(letters[:-1], letters[1:])
    least = np.where(between_letters, _SPACE_BETWEEN_LETTERS, _SPACE_BY_A_DIGIT)
    return 2 * (gaps - np.maximum(least, np.median(gaps) + _GAP_IN_PRINT))


def _gaps(boxes: Sequence[Box], skew: float) -> np.ndarray:
    """Give the gaps between a line's glyphs, in glyph heights.

    Writers leave room around a narrow glyph such as 1, and that room is not a space.
    """
    if not boxes:
        return np.empty(0)
    x0, y0, x1, y1 = np.array(boxes).T
    centres, _ = level((x0 + x1) / 2, (y0 + y1) / 2, skew)
    height = np.quantile(np.maximum(y1 - y0, 0.7 * (x1 - x0)), 0.7)
    reach = np.maximum(x1 - x0, _NARROWEST_GLYPH * height) / 2
    gaps = (centres - reach)[1:] - np.maximum.accumulate(centres + reach)[:-1]
    return np.maximum(gaps / height, 0)


def _excesses(gaps_by_line: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Give how far each gap exceeds one that is clearly wider than the writer's usual one.

    Evenly spaced glyphs are one word, unless they stand as far apart as the columns of a table.
    A line too short to show its usual gap takes that of the page.
    """
    every_gap = np.concatenate([np.empty(0), *gaps_by_line])
    on_page = float(np.quantile(every_gap, 0.4)) if len(every_gap) > 1 else _USUAL_GAP
    excesses = []
    for gaps in gaps_by_line:
        usual = float(np.quantile(np.append(gaps, [on_page] * 2), 0.4))
        if len(gaps) > 2:
            usual = max(usual, float(gaps.min()))
        excesses.append(gaps - min(usual + max(0.55, 1.1 * usual), _ALWAYS_A_SPACE))
    return excesses
