"""Judge which gaps between glyphs are spaces."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from glyphwise.document import Glyph, Word
from glyphwise.imaging.skew import level

# All in glyph heights.
_USUAL_GAP = 0.35
_NARROWEST_GLYPH = 0.45


def find_words(lines: Sequence[Sequence[Glyph]], skew: float) -> list[list[Word]]:
    """Divide the glyphs of each of a page's lines, given from left to right, into words."""
    words = []
    for glyphs, spaces in zip(
        lines, _find_spaces([_gaps(line, skew) for line in lines]), strict=True
    ):
        ends = [0, *(np.flatnonzero(spaces) + 1).tolist(), len(glyphs)]
        words.append([Word(tuple(glyphs[start:end])) for start, end in pairwise(ends)])
    return words


def _gaps(glyphs: Sequence[Glyph], skew: float) -> np.ndarray:
    """Give the gaps between a line's glyphs, in glyph heights.

    Writers leave room around a narrow glyph such as 1, and that room is not a space.
    """
    x0, y0, x1, y1 = np.array([glyph.box for glyph in glyphs]).T
    centres, _ = level((x0 + x1) / 2, (y0 + y1) / 2, skew)
    height = np.quantile(np.maximum(y1 - y0, 0.7 * (x1 - x0)), 0.7)
    reach = np.maximum(x1 - x0, _NARROWEST_GLYPH * height) / 2
    gaps = (centres - reach)[1:] - np.maximum.accumulate(centres + reach)[:-1]
    return np.maximum(gaps / height, 0)


def _find_spaces(gaps_by_line: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Mark the gaps that are clearly wider than the writer's usual one.

    Evenly spaced glyphs are one word however far apart they stand. A line too short to show its
    usual gap takes that of the page.
    """
    every_gap = np.concatenate([np.empty(0), *gaps_by_line])
    on_page = float(np.quantile(every_gap, 0.4)) if len(every_gap) > 1 else _USUAL_GAP
    spaces = []
    for gaps in gaps_by_line:
        usual = float(np.quantile(np.append(gaps, [on_page] * 2), 0.4))
        if len(gaps) > 2:
            usual = max(usual, float(gaps.min()))
        spaces.append(gaps > usual + max(0.55, 1.1 * usual))
    return spaces
