"""Lay out the writing in a table's cells, where one cell alone says little about size."""

from collections.abc import Sequence

import numpy as np

from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.skew import level
from glyphwise.layout.lines import InkLine

# Writing under this share of the table's usual height is a mark, and no guide to size.
_SMALLEST_BODY = 0.5


def find_cell_lines(
    pieces: Pieces, cells: Sequence[Sequence[int] | np.ndarray], skew: float
) -> list[list[InkLine]]:
    """Give each cell's lines from the top down. A cell is the numbers of its pieces."""
    members = [np.asarray(cell, int) for cell in cells]
    if not any(map(len, members)):
        return [[] for _ in members]
    boxes = pieces.bounds(*level(pieces.xs, pieces.ys, skew)).astype(float)
    heights = boxes[:, 3] - boxes[:, 1]
    tallest = np.array([heights[cell].max() for cell in members if len(cell)])
    usual = float(np.median(tallest[tallest > 0.4 * np.quantile(tallest, 0.9)]))
    return [
        [_line(row, boxes, usual) for row in _rows(cell, boxes, usual)] if len(cell) else []
        for cell in members
    ]


def _rows(cell: np.ndarray, boxes: np.ndarray, usual: float) -> list[np.ndarray]:
    """Part a cell wherever one body of writing lies wholly below those before it."""
    _, tops, _, bottoms = boxes[cell].T
    bodies = np.flatnonzero(bottoms - tops > _SMALLEST_BODY * usual)
    bodies = bodies[np.argsort(tops[bodies])]
    reached, starts = np.maximum.accumulate(bottoms[bodies])[:-1], tops[bodies][1:]
    tall = np.ptp(boxes[cell, 1::2]) > 1.6 * usual
    borders = ((reached + starts) / 2)[tall & (starts > reached - 0.1 * usual)]
    rows = np.searchsorted(borders, (tops + bottoms) / 2)
    return [cell[rows == row] for row in np.unique(rows)]


def _line(row: np.ndarray, boxes: np.ndarray, usual: float) -> InkLine:
    row = row[np.argsort(boxes[row, ::2].mean(axis=1))]
    _, tops, _, bottoms = boxes[row].T
    bodies = bottoms - tops > _SMALLEST_BODY * usual
    if bodies.any():
        height = float(np.quantile((bottoms - tops)[bodies], 0.6))
        middle = np.median((tops + bottoms)[bodies]) / 2
    else:
        height, middle = usual, (tops.min() + bottoms.max()) / 2
    return InkLine(row, boxes[row], np.full(len(row), middle), np.full(len(row), height))
