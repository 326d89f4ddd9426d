"""The runs of parts that could each be one glyph, and how likely their size and place make that.

All odds and priors are natural logarithms, and all lengths are in the heights of nearby glyphs.
The figures were fitted on development photos, and on pages composed from the training glyphs of
five scripts.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from glyphwise.layout.parts import Parts

# Past these odds the question is settled without asking the model.
_SURELY_JOINED, _SURELY_APART = -6.0, 7.0
_MOST_OPEN_PLACES = 16


class Hand(NamedTuple):
    """The usual width of a glyph on a page, and the usual gap between two."""

    width: float
    gap: float


class Candidate(NamedTuple):
    """The parts from `start` up to `end`, and the size of the box around them.

    `joining` is the prior that the run holds together and is apart from what follows it.
    """

    start: int
    end: int
    joining: float
    width: float
    height: float


def measure_hand(lines: Sequence[Parts]) -> Hand:
    """Measure the glyph-sized runs of parts that stand free. A few take after a usual hand."""
    widths, gaps = [0.8] * 3, [0.3]
    for parts in lines:
        starts = np.flatnonzero(np.append(True, (parts.gaps > 0) & (parts.severed == 0)))
        low = np.minimum.reduceat(parts.boxes[:, :2], starts)
        high = np.maximum.reduceat(parts.boxes[:, 2:], starts)
        sizes = (high - low) / parts.heights[starts, None]
        large = sizes.max(axis=1) > 0.6
        widths += sizes[large, 0].tolist()
        gaps += parts.gaps[starts[1:] - 1][large[1:] & large[:-1]].tolist()
        # A long run is probably several glyphs with no gap at all.
        gaps += [0.0] * int(np.maximum(sizes[:, 0] - 0.6, 0).astype(int).sum())
    width = np.clip(np.quantile(widths, 0.4), 0.75, 1.15)
    return Hand(float(width), min(float(np.median(gaps)), 1.0))


def parting_odds(parts: Parts, marks: np.ndarray, hand: Hand) -> np.ndarray:
    """Give the odds that a glyph ends after each part but the last.

    The wider a writer spaces the glyphs, the less it means that two pieces do not quite meet,
    and the less likely it is that two glyphs touch.
    """
    at_gap = 12 * (parts.gaps - 0.4 * hand.gap) - 0.3
    beside_mark = np.where(parts.gaps > 0, 3, 0.6)
    at_gap = np.where(marks[1:] != marks[:-1], np.maximum(at_gap, beside_mark), at_gap)
    overlap = np.maximum(-parts.gaps, 0)
    at_cut = -0.9 - 0.3 * np.minimum(parts.severed, 3) - 1.2 * hand.gap - 5 * overlap
    return np.where(parts.severed > 0, np.maximum(at_cut, _SURELY_JOINED + 0.5), at_gap)


def find_candidates(parts: Parts, odds: np.ndarray, hand: Hand) -> Iterator[Candidate]:
    """List the candidates by their start. Some of them always cover the line from end to end."""
    nodes = [0, *(np.flatnonzero(odds > _SURELY_JOINED) + 1).tolist(), len(parts)]
    after = [*odds.tolist(), np.inf]
    low = np.minimum.reduceat(parts.boxes[:, :2], nodes[:-1]).tolist()
    high = np.maximum.reduceat(parts.boxes[:, 2:], nodes[:-1]).tolist()
    for first, start in enumerate(nodes[:-1]):
        (x0, y0), (x1, y1) = low[first], high[first]
        unit, held = float(parts.heights[start]), 0.0
        for last in range(first, min(first + _MOST_OPEN_PLACES, len(low))):
            x0, y0 = min(x0, low[last][0]), min(y0, low[last][1])
            x1, y1 = max(x1, high[last][0]), max(y1, high[last][1])
            end, width = nodes[last + 1], (x1 - x0) / unit
            if last > first and width > 2.4 * hand.width:
                break
            parting = after[end - 1]
            yield Candidate(start, end, held + min(parting, 0), width, (y1 - y0) / unit)
            held -= max(parting, 0)
            if held < -_SURELY_APART:
                break


def size_prior(candidate: Candidate, hand: Hand) -> float:
    """Give the prior that a glyph of ordinary size is as small or as wide as this."""
    too_small = max(0.8 - max(candidate.height, 0.8 * candidate.width), 0)
    too_wide = max(candidate.width / (hand.width * max(candidate.height, 1)) - 1.2, 0)
    return -18 * too_small**2 - 5 * too_wide
