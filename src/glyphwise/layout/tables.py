"""Find a page's tables, and the ink in each of their cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.crossings import by_direction
from glyphwise.imaging.page import Ink
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.tracing import Trace
from glyphwise.layout.grids import Grid, find_meshes, weave
from glyphwise.layout.open_grids import frame_columns, join_boxes, with_tall_teeth

# A table drawn on ruled or squared paper is this many times as dark as the paper's own lines.
_BOLDER = 1.6
# In glyph heights. A larger cell is the frame of a page or of a column.
_TALLEST_ROW, _WIDEST_COLUMN = 10, 14


class InkCell(NamedTuple):
    """A cell's place in its table and on the page, and the numbers of its pieces.

    `pictures` are the pieces that are far too solid to be writing.
    """

    row: int
    column: int
    box: Box
    pieces: np.ndarray
    pictures: np.ndarray


@dataclass(frozen=True, slots=True)
class InkTable:
    """A table's cells row by row, with their own ink, and the skew of its rows in radians."""

    ink: Ink
    cells: tuple[InkCell, ...]
    skew: float


def find_tables(ink: Ink) -> tuple[list[InkTable], Ink]:
    """Give a page's tables from the top down, and the ink that is in none.

    A row of comb boxes is a table. Ruled or squared paper is not, nor is a grid with no writing.
    """
    tables: list[InkTable] = []
    if not ink.rules or not len(ink.pieces):
        return tables, ink
    size = ink.pieces.glyph_size
    for grid in _grids(ink.rules, ink.pieces):
        pieces = ink.pieces
        if not len(pieces):
            break
        grid = _with_unruled_rows(grid, pieces)
        rows, columns = grid.locate(pieces.xs, pieces.ys)
        height, width = grid.shape
        within = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        held = pieces.mean(within) > 0.5
        if not np.any(held & (pieces.extent > 0.4 * size)):
            continue
        cells = np.clip(rows, 0, height - 1) * width + np.clip(columns, 0, width - 1)
        writing, cells = pieces.only(held), cells[held[pieces.owners]]
        if _is_table(grid, writing, cells):
            tables.append(_filled(grid, replace(ink, pieces=writing), cells))
            ink = replace(ink, pieces=pieces.only(~held))
    return sorted(tables, key=lambda table: table.cells[0].box.y0), ink


def _grids(rules: Sequence[Trace], pieces: Pieces) -> Iterator[Grid]:
    size = pieces.glyph_size
    meshes = sorted(find_meshes(rules, size), key=len, reverse=True)
    meshed = {rule for mesh in meshes for rule in mesh}
    columns = frame_columns([rule for rule in rules if rule not in meshed], pieces)
    for mesh in filter(None, [*meshes, *join_boxes(meshes), columns]):
        bold = _drawn_over(mesh, size)
        for each in find_meshes(bold, size) if bold else [with_tall_teeth(mesh, size)]:
            if grid := weave(each, size):
                yield grid


def _drawn_over(mesh: list[Trace], size: float) -> list[Trace]:
    """Give the bold rules of a mesh, if its faint ones run on beyond them as a paper's do."""
    darkness = np.array([rule.darkness for rule in mesh])
    levels = np.sort(darkness)[1:-3]
    if len(levels) < 2 or (steps := levels[1:] / levels[:-1]).max() < _BOLDER:
        return []
    is_bold = darkness > levels[steps.argmax()]
    bold = [rule for rule, keep in zip(mesh, is_bold, strict=True) if keep]
    if min(map(len, by_direction(bold))) < 2:
        return []
    points = np.concatenate([rule.points for rule in bold])
    low, high = points.min(axis=0) - size, points.max(axis=0) + size
    beyond = [np.any((rule.points < low) | (rule.points > high)) for rule in mesh]
    return bold if np.sum(beyond) > 0.5 * np.sum(~is_bold) else []


def _with_unruled_rows(grid: Grid, pieces: Pieces) -> Grid:
    """Divide a row in which several lines of values stand side by side, with no rules between."""
    size = pieces.glyph_size
    heights, widths = grid.sides
    if np.median(widths) > _WIDEST_COLUMN * size:
        return grid
    xs, ys = (pieces.mean(each)[pieces.extent > 0.6 * size] for each in (pieces.xs, pieces.ys))
    rows, columns = grid.locate(xs, ys)
    for row in np.flatnonzero(heights.max(axis=1) > 3 * size)[::-1].tolist():
        inside = (rows == row) & (columns >= 0) & (columns < grid.shape[1])
        top, bottom = (line.at(xs[inside]) for line in grid.rows[row : row + 2])
        shares = (ys[inside] - top) / (bottom - top)
        steps = np.sort(shares)
        gaps = np.diff(steps) * heights[row].mean() > 0.6 * size
        borders = ((steps[1:] + steps[:-1]) / 2)[gaps]
        filled = np.unique(np.column_stack([borders.searchsorted(shares), columns[inside]]), axis=0)
        # Two lines between two rules are more often one value that ran over.
        enough = len(borders) > (1 if grid.row_walls[row + 1].any() else 0)
        if enough and np.mean(np.bincount(filled[:, 0]) > 1) > 0.6:
            grid = grid.divided(row, borders)
    return grid


def _is_table(grid: Grid, pieces: Pieces, cells: np.ndarray) -> bool:
    """Tell a table, whose writing keeps to its cells, from paper that is only ruled."""
    size = pieces.glyph_size
    heights, widths = grid.sides
    if np.median(heights) < 0.9 * size or np.median(heights.ravel()[cells]) > _TALLEST_ROW * size:
        return False
    frame = [grid.row_walls[0], grid.row_walls[-1], *grid.column_walls.T[[0, -1]]]
    framed = sum(side.mean() > 0.6 for side in frame)
    _, share = _homes(pieces, cells)
    astride = np.average(share < 0.8, weights=pieces.weight)
    if framed == len(frame) and min(grid.shape) < 6:
        return bool(astride < 0.4)
    if grid.shape[0] < 3 and grid.shape[1] > 6:  # A strip cut from squared paper, or a comb.
        return bool(astride < 0.1)
    # A margin or two down ruled paper makes no columns.
    if grid.column_walls.any(axis=0).sum() < 3 and framed < len(frame):
        ink = np.bincount(cells % grid.shape[1])
        if np.sum(ink > 0.15 * ink.max()) < 2 or widths.max() > _WIDEST_COLUMN * size:
            return False
    even = np.quantile(np.abs(widths / heights - 1), 0.6) < 0.15
    if not even or min(grid.shape) < 4:
        return bool(astride < 0.4)
    # Squares: those of a puzzle or a form are framed, or else large and mostly filled.
    if framed == len(frame) and max(grid.shape) <= 16:
        return bool(astride < 0.15)
    filled = len(np.unique(cells)) / heights.size
    return bool(astride < 0.1 and filled > 0.4 and np.median(widths) > 1.5 * size)


def _homes(pieces: Pieces, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the cell that holds most of each piece, and the share that it holds."""
    count = cells.max() + 1
    pairs, areas = np.unique(pieces.owners * count + cells, return_counts=True)
    order = np.lexsort((-areas, pairs // count))
    best = order[np.searchsorted(pairs // count, np.arange(len(pieces)))]
    return pairs[best] % count, areas[best] / pieces.area


def _filled(grid: Grid, ink: Ink, cells: np.ndarray) -> InkTable:
    heads = _merged(grid, ink.pieces, cells)
    pieces, homes = _parted(ink.pieces, heads[cells])
    size, width = pieces.glyph_size, grid.shape[1]
    # Each piece has one vote on the pen, so that a column of pictures cannot set it.
    large = pieces.extent > 0.5 * size
    solid = large & (pieces.thickness > 2.3 * np.median(pieces.thickness[large]))
    solid &= (pieces.thickness > 0.25 * size) & (pieces.area > 0.82 * np.multiply(*pieces.axes))
    found = []
    for head in np.unique(heads).tolist():
        rows, columns = np.divmod(np.flatnonzero(heads == head), width)
        corners = grid.corners[rows.min() : rows.max() + 2, columns.min() : columns.max() + 2]
        limits = np.append(corners.min(axis=(0, 1)), corners.max(axis=(0, 1)) + 1)
        box, own = ink.on_page(Box(*map(round, limits.tolist()))), homes == head
        # A value may stand beside a blot. Small pieces beside a picture are parts of it.
        pictured = solid | (np.any(own & solid) and not np.any(own & large & ~solid))
        members = np.flatnonzero(own & ~pictured), np.flatnonzero(own & pictured)
        found.append(InkCell(head // width, head % width, box, *members))
    dx, dy = (grid.corners[:, -1] - grid.corners[:, 0]).sum(axis=0)
    return InkTable(replace(ink, pieces=pieces), tuple(found), float(np.arctan2(dy, dx)))


def _merged(grid: Grid, pieces: Pieces, cells: np.ndarray) -> np.ndarray:
    """Give for each cell the first of those that it is merged with.

    A rule that was only missed must not run two values together. So cells are merged where there
    is no wall and the writing also goes on across its place.
    """
    height, width = grid.shape
    heads, reach = np.arange(height * width), 0.3 * pieces.glyph_size
    for axis, walls in ((0, grid.row_walls[1:-1]), (1, grid.column_walls[:, 1:-1])):
        for row, column in np.argwhere(~walls).tolist():
            before = row * width + column
            after = before + (1 if axis else width)
            border = grid.columns[column + 1] if axis else grid.rows[row + 1]
            along, across = (pieces.ys, pieces.xs) if axis else (pieces.xs, pieces.ys)
            sides = [cells == before, cells == after]
            if all(side.any() for side in sides):
                gap = sum(np.abs(across[side] - border.at(along[side])).min() for side in sides)
                if gap < (2 * reach if axis else 3):
                    low, high = sorted(heads[[before, after]])
                    heads[heads == high] = low
    return heads


def _parted(pieces: Pieces, cells: np.ndarray) -> tuple[Pieces, np.ndarray]:
    """Part the values that touch across a wall, and give the cell of each piece.

    A tail that merely strays into the next cell stays with its glyph.
    """
    homes, share = _homes(pieces, cells)
    widths, heights = (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).T / pieces.glyph_size
    two = (share < 0.75) & ((widths > 1.25) | (heights > np.where(share < 0.67, 1.4, 1.7)))
    if not two.any():
        return pieces, homes
    count = cells.max() + 1
    places = pieces.owners * count + np.where(two[pieces.owners], cells, homes[pieces.owners])
    pairs, owners = np.unique(places, return_inverse=True)
    return pieces.regrouped(np.arange(len(cells)), owners), pairs % count
