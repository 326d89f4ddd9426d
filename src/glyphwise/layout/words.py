"""Judge which gaps between glyphs are spaces."""

from collections.abc import Sequence

import numpy as np

# All in glyph heights.
_USUAL_GAP = 0.35
_NARROWEST_GLYPH = 0.45


def measure_gaps(lefts: np.ndarray, rights: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Give the gaps between a line's glyphs, in glyph heights.

    Writers leave room around a narrow glyph such as 1, and that room is not a space.
    """
    room = np.maximum(_NARROWEST_GLYPH * heights - (rights - lefts), 0) / 2
    gaps = (lefts - room)[1:] - np.maximum.accumulate(rights + room)[:-1]
    return np.maximum(gaps / ((heights[1:] + heights[:-1]) / 2), 0)


def find_spaces(gaps_by_line: Sequence[np.ndarray]) -> list[np.ndarray]:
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
        spaces.append(gaps > usual + max(0.5, 0.9 * usual))
    return spaces
