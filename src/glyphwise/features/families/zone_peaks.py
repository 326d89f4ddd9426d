"""The longest lines in each zone: the Hough transform, and its twin with four fixed views."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import ZoneCount, as_rows, zone_starts
from glyphwise.imaging.neighbours import is_ink
from glyphwise.parallel import kernel

_ANGLES = np.radians(np.arange(0, 180, 30))
# Each view puts a pixel in the bin round(a x + b y).
_HOUGH_VIEWS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_FOUR_VIEWS = np.array([[0, 1], [1, 0], [1, 1], [1, -1]])


def hough(glyphs: np.ndarray, *, grid: ZoneCount = 5) -> np.ndarray:
    """Each zone's tallest Hough bin, as a mean over the angles 0, 30 ... 150 degrees."""
    return _mean_peaks(glyphs, grid, _HOUGH_VIEWS)


def four_view(glyphs: np.ndarray, *, grid: ZoneCount = 5) -> np.ndarray:
    """The mean of the peaks of each zone's row, column and two diagonal profiles."""
    return _mean_peaks(glyphs, grid, _FOUR_VIEWS)


def hough_layout(shape: Shape, *, grid: int) -> list[Block]:
    return [Block(row=grid, col=grid)]


four_view_layout = hough_layout


def _mean_peaks(glyphs: np.ndarray, grid: int, views: np.ndarray) -> np.ndarray:
    tops, lefts = zone_starts(glyphs.shape[1], grid), zone_starts(glyphs.shape[2], grid)
    y, x = np.indices((np.diff(tops).max(), np.diff(lefts).max()))
    # The nudge keeps cos 60 degrees, which is not quite a half, from deciding a tie.
    bins = np.floor(np.dstack([x, y]) @ views.T + 0.5 + 1e-9).astype(np.int64)
    bins -= bins.min(axis=(0, 1))
    votes = np.empty((len(views), bins.max() + 1), np.int32)
    peaks = np.zeros((len(glyphs), grid, grid), np.float32)
    _sum_peaks(is_ink(glyphs), tops, lefts, bins.astype(np.uint32), votes, peaks)
    return as_rows(peaks / len(views))


@kernel
def _sum_peaks(
    ink: np.ndarray,
    tops: np.ndarray,
    lefts: np.ndarray,
    bins: np.ndarray,
    votes: np.ndarray,
    peaks: np.ndarray,
) -> None:
    for index, row, column in np.ndindex(peaks.shape):
        top, left, inked = tops[row], lefts[column], False
        for y in range(tops[row + 1] - top):
            for x in range(lefts[column + 1] - left):
                if ink[index, top + y, left + x]:
                    if not inked:
                        votes[:], inked = 0, True
                    for view in range(len(votes)):
                        votes[view, bins[y, x, view]] += 1
        for view in range(len(votes) if inked else 0):
            tallest = 0
            for at in range(votes.shape[1]):
                tallest = max(tallest, votes[view, at])
            peaks[index, row, column] += tallest
