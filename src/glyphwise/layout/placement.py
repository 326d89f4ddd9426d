"""Describe where a run of parts stands on its line, which the shape of its ink alone cannot say."""

import numpy as np

from glyphwise.layout.candidates import Hand
from glyphwise.layout.parts import Parts

LENGTH = 34
CUT_ENDS = slice(16, 18)
"""The columns that hold 1 where a run starts, and where it ends, at a cut."""

# In glyph heights. The band of the writing is measured in strips about a glyph wide.
_STRIP, _LOWEST_BODY, _FARTHEST = 0.75, 0.45, 1.5
_STRIPS_ASIDE, _SHORT_ROW = 3, 5.0


def describe_placement(parts: Parts, spans: np.ndarray, hand: Hand) -> np.ndarray:
    """Give (n, LENGTH) float32 rows for the (n, 2) starts and ends of runs of parts.

    A row holds the run's size, its height on the line, the gaps and cuts in and around it, its
    ink and the writer's habits. A model that was trained on these rows fixes their meaning.
    """
    starts, ends = spans.T
    pieces, unit = parts.pieces, parts.heights[starts]

    def over(reduce: np.ufunc, values: np.ndarray) -> np.ndarray:
        return reduce.reduceat(np.concatenate([values, values[:1]]), spans.ravel())[::2]

    def within(values: np.ndarray, otherwise: float) -> np.ndarray:
        padded = np.append(values, [otherwise] * 2)
        found = np.maximum.reduceat(padded, (spans - [0, 1]).ravel())[::2]
        return np.where(ends - starts > 1, found, otherwise)

    x0, y0 = over(np.minimum, parts.boxes[:, :2]).T
    x1, y1 = over(np.maximum, parts.boxes[:, 2:]).T
    width, height = (x1 - x0) / unit, (y1 - y0) / unit
    top, bottom, highest, shortest = _band(parts, (x0 + x1) / 2)
    gaps = np.concatenate([[_FARTHEST], np.clip(parts.gaps, -0.6, _FARTHEST), [_FARTHEST]])
    severed = np.concatenate([[0], np.minimum(parts.severed, 4), [0]])
    area, pen = over(np.add, pieces.area), pieces.pen
    opens = np.unique(parts.origins, return_index=True)[1]
    count = over(np.add, np.isin(np.arange(len(parts)), opens[1:]) & (severed[:-1] == 0))
    rise = np.append(np.diff(parts.boxes[:, 1::2].mean(axis=1)) / parts.heights[1:], 0)
    columns = [
        *(width, height, np.log(width), np.log(height)),
        *((y0 - top) / unit, (y1 - bottom) / unit, (y0 - highest) / unit),
        *((bottom - top) / unit, np.log((y1 - y0) / (bottom - top)), np.log((y1 - y0) / shortest)),
        *(gaps[starts], gaps[ends], np.tanh(8 * gaps[starts]), np.tanh(8 * gaps[ends])),
        *(severed[starts], severed[ends], severed[starts] > 0, severed[ends] > 0),
        *(starts == 0, ends == len(parts), rise[starts - 1], rise[ends - 1]),
        *(within(gaps[1:-1], -0.6), np.minimum(count - (starts > 0) * (severed[starts] == 0), 3)),
        *(np.log(area / (pen * unit)), np.log(area / pen**2)),
        np.log(2 * area / over(np.add, pieces.outline) / pen),
        over(np.maximum, pieces.peak) / max(pieces.peak.max(), 1),
        np.log(pieces.area[starts] / (pen * unit)),
        np.log(pieces.area[ends - 1] / (pen * unit)),
        *(np.log(pen / unit), parts.slant, hand.gap, hand.width),
    ]
    return np.clip(np.column_stack(np.broadcast_arrays(*columns)), -5, 5).astype(np.float32)


def _band(parts: Parts, places: np.ndarray) -> np.ndarray:
    """Give the usual top and bottom of the writing near each place, its highest top, and the
    height of its shortest glyph."""
    unit, centres = float(np.median(parts.heights)), parts.boxes[:, ::2].mean(axis=1)
    strips = np.maximum.accumulate((centres - centres.min()) // (_STRIP * unit))
    # A strip never ends inside a piece that is no wider than a glyph.
    pieces = parts.pieces
    left, right = np.full(len(parts), np.inf), np.full(len(parts), -np.inf)
    np.minimum.at(left, parts.origins, pieces.boxes[:, 0])
    np.maximum.at(right, parts.origins, pieces.boxes[:, 2])
    long = (right - left)[parts.origins[1:]] > 1.4 * unit
    breaks = np.where(parts.severed > 0, long & (np.diff(strips) > 0), parts.gaps > -0.2)
    firsts = np.flatnonzero(np.append(True, breaks))
    tops = np.minimum.reduceat(parts.boxes[:, 1], firsts)
    bottoms = np.maximum.reduceat(parts.boxes[:, 3], firsts)
    bodies = bottoms - tops > _LOWEST_BODY * parts.heights[firsts]
    if not bodies.any():
        top = float(np.median(parts.middles)) - unit / 2
        return np.array([[top], [top + unit], [top], [unit]])
    tops, bottoms, at = tops[bodies], bottoms[bodies], np.sort(centres[firsts[bodies]])
    count = min(len(at), 2 * _STRIPS_ASIDE + 1)
    windows = np.arange(len(at) - count + 1)[:, None] + np.arange(count)
    tops, bottoms, middles = tops[windows], bottoms[windows], at[windows].mean(axis=1)
    offsets = at[windows] - middles[:, None]
    slopes = _slopes(offsets / unit, tops / unit, bottoms / unit)
    tops, bottoms = (edge - slopes[:, None] * offsets for edge in (tops, bottoms))
    band = [np.median(tops, 1), np.median(bottoms, 1), tops.min(1), (bottoms - tops).min(1)]
    first = np.clip(at.searchsorted(places) - _STRIPS_ASIDE - 1, 0, len(windows) - 1)
    return np.array(band)[:, first] + np.outer(
        [1, 1, 1, 0], slopes[first] * (places - middles[first])
    )


def _slopes(places: np.ndarray, tops: np.ndarray, bottoms: np.ndarray) -> np.ndarray:
    """Give the slope of each row of glyphs, since a line may run askew to the rest of its page.

    It is the median over pairs of glyphs, and counts for less the shorter the row is.
    """
    if places.shape[1] < 3:  # Any two glyphs lie on a line.
        return np.zeros(len(places))
    first, second = np.triu_indices(places.shape[1], 1)
    apart = np.maximum(places[:, second] - places[:, first], _STRIP)
    pairs = np.hstack([(edge[:, second] - edge[:, first]) / apart for edge in (tops, bottoms)])
    length = np.ptp(places, axis=1)
    return np.median(pairs, axis=1) * length**2 / (length**2 + _SHORT_ROW**2)
