"""Divide a page into columns of text, or a spread into its pages, in reading order.

White space alone does not make columns: a row of numbers, or a name and its mark, is one line
however wide its gaps. Both sides of a gutter must be blocks of long lines, and of the same kind.
"""

from itertools import pairwise

import cv2
import numpy as np

from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.skew import level
from glyphwise.layout.tracks import letter_size, rough_skew

# Lengths are in cells, which are half as large as a letter.
_NARROWEST_GUTTER = 3
_SHORTEST_LINE = 22
_LEAST_INKED_ROWS = 8
_FEWEST_LINES = 3
# A line of a column is at least this many times as long as the step to the next.
_LEAST_PITCHES = 5.5
_MOST_COLUMNS = 24


def find_columns(pieces: Pieces) -> list[np.ndarray]:
    """Give a mask of the pieces for each column, and for each stretch above or below columns."""
    size = max(letter_size(pieces), 6)
    whole = np.ones(len(pieces), bool)
    if np.ptp(pieces.xs) < _SHORTEST_LINE * size:
        return [whole]
    boxes = pieces.bounds(*level(pieces.xs, pieces.ys, rough_skew(pieces, size)))
    boxes = (boxes - np.tile(boxes[:, :2].min(axis=0), 2)) / (size / 2)
    heights = boxes[:, 3] - boxes[:, 1]
    letters = (heights > 0.9) & (heights < 8)
    xs, ys = (boxes[:, :2] + boxes[:, 2:]).T / 2

    done: list[np.ndarray] = []
    waiting = [whole]
    while waiting:
        region = waiting.pop()
        room = len(done) + len(waiting) < _MOST_COLUMNS and np.any(region & letters)
        if room and (gutter := _find_gutter(_occupied(boxes[region & letters]))):
            x, top, bottom = gutter
            places = np.select([ys < top, ys >= bottom, xs < x], [0, 3, 1], 2)
            waiting += [region & (places == place) for place in (3, 2, 1, 0)]
        elif region.any():
            done.append(region)
    return done


def _occupied(boxes: np.ndarray) -> np.ndarray:
    cells = np.round(boxes).astype(int)
    grid = np.zeros((cells[:, 3].max() + 1, cells[:, 2].max() + 1), bool)
    for x0, y0, x1, y1 in cells.tolist():
        grid[y0:y1, x0 : max(x1, x0 + 1)] = True
    return grid


def _find_gutter(grid: np.ndarray) -> tuple[float, int, int] | None:
    """Give the place of a gutter, and its first row and the row after its last."""
    scores, tops, bottoms = _white_strips(grid)
    best = scores.argmax()
    if scores[best] < _LEAST_INKED_ROWS:
        return None
    band = grid[tops[best] : bottoms[best]]
    gaps = _gaps(band)
    for start, end in sorted(gaps, key=lambda gap: gap[0] - gap[1]):
        # A gap of like width ends the block, so that no one gap of a table is taken for a gutter.
        rivals = [gap for gap in gaps if gap[1] - gap[0] > 0.5 * (end - start)]
        first = max((gap[1] for gap in rivals if gap[0] < start), default=0)
        last = min((gap[0] for gap in rivals if gap[0] > start), default=None)
        x = start + int(scores[start:end].argmax())
        if scores[x] >= _LEAST_INKED_ROWS and _are_columns(band[:, first:x], band[:, x:last]):
            return x + 0.5, *_between_lines(grid, tops[x], bottoms[x])
    return None


def _white_strips(grid: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find at each x the white strip with most inked rows on both sides: their count, its ends."""
    blocked = cv2.dilate(grid.view(np.uint8), np.ones((1, _NARROWEST_GUTTER), np.uint8)) > 0
    rows, cols = np.arange(len(grid))[:, None], np.arange(grid.shape[1])
    tops = np.maximum.accumulate(np.where(blocked, rows + 1, 0))
    counts = []
    for way in (1, -1):
        inked = np.logical_or.accumulate(grid[:, ::way], axis=1)[:, ::way]
        running = np.pad(np.cumsum(inked, axis=0), ((1, 0), (0, 0)))
        counts.append(running[1:] - running[tops, cols])
    scores = np.minimum(*counts)
    ends = len(grid) - 1 - scores[::-1].argmax(axis=0)
    return scores[ends, cols], tops[ends, cols], ends + 1


def _runs(marked: np.ndarray) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return list(pairwise(edges))[::2]


def _gaps(block: np.ndarray) -> list[tuple[int, int]]:
    """List the stretches inside a block that nearly all of its lines leave white."""
    cover = block.sum(axis=0)
    return [
        (start, end)
        for start, end in _runs(cover <= 0.12 * cover.max())
        if start > 0 and end < len(cover) and end - start >= 2
    ]


def _are_columns(left: np.ndarray, right: np.ndarray) -> bool:
    # Names beside several marks each are one table. Two tables side by side are not.
    fewer, more = sorted(len(_gaps(block)) for block in (left, right))
    alike = more < 2 * fewer + 2 and (fewer > 1 or more < 3)
    return alike and _has_long_lines(left) and _has_long_lines(right)


def _has_long_lines(block: np.ndarray) -> bool:
    cover = block.sum(axis=1)
    if not cover.any():
        return False
    lines = _runs(cover > 0.35 * np.quantile(cover[cover > 0], 0.8))
    inked = [np.flatnonzero(block[top:bottom].any(axis=0)) for top, bottom in lines]
    if np.median([np.ptp(line) + 1 for line in inked]) < _SHORTEST_LINE:
        return False
    if len(lines) < _FEWEST_LINES:  # Or they are so close that they run together.
        return sum(bottom - top for top, bottom in lines) > 2 * _LEAST_INKED_ROWS
    pitch = np.quantile(np.diff([top for top, _ in lines]), 0.3)
    return bool(np.median([np.ptp(line) + 1 for line in inked]) > _LEAST_PITCHES * pitch)


def _between_lines(grid: np.ndarray, top: int, bottom: int) -> tuple[int, int]:
    """Move the ends of a gutter clear of the lines that stop it."""
    cover = grid.sum(axis=1)
    if top > 0:
        top += int(cover[top : top + 3].argmin())
    if bottom < len(grid):
        return top, bottom - int(cover[bottom - 3 : bottom][::-1].argmin())
    return top, np.iinfo(int).max
