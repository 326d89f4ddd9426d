"""Lay out the writing in a table's cells, where one cell alone says little about size."""

from collections.abc import Sequence

import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.skew import level
from glyphwise.layout.lines import InkLine

# Writing under this share of the table's usual height is a mark, and no guide to size.
_SMALLEST_BODY = 0.5
_FEWEST_BOXES = 4
# In pen widths.
_LARGEST_SPECK = 2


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


def find_boxed_glyphs(
    pieces: Pieces, cells: Sequence[Sequence[int] | np.ndarray], skew: float
) -> list[list[InkLine]] | None:
    """Give each cell's one line, if the cells seem to hold a glyph each.

    Then a glyph that is squat, as ص is, or in flat strokes, as 三 is, has the size of the others.
    """
    members = [np.asarray(cell, int) for cell in cells]
    is_stroke = pieces.extent > _LARGEST_SPECK * pieces.thickness
    strokes = {n: cell[is_stroke[cell]] for n, cell in enumerate(members) if is_stroke[cell].any()}
    if len(strokes) < _FEWEST_BOXES:
        return None
    boxes = pieces.bounds(*level(pieces.xs, pieces.ys, skew)).astype(float)
    around = {n: Box.around(boxes[cell]) for n, cell in strokes.items()}
    widths, heights = np.array([(x1 - x0, y1 - y0) for x0, y0, x1, y1 in around.values()]).T
    usual = float(np.quantile(heights, 0.7))
    if np.quantile(widths, 0.8) > 1.4 * usual:
        return None
    lines: list[list[InkLine]] = [[] for _ in members]
    for number, cell in enumerate(members):
        if not len(cell):
            continue
        _, top, _, bottom = around.get(number) or Box.around(boxes[cell])
        row = cell[np.argsort(boxes[cell, ::2].mean(axis=1))]
        middle, height = np.outer([(top + bottom) / 2, max(bottom - top, usual)], np.ones(len(row)))
        lines[number] = [InkLine(row, boxes[row], middle, height)]
    return lines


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
