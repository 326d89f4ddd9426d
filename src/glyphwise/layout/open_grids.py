"""Draw the borders that some rules only hint at, so that they can be woven as any table's are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from glyphwise.imaging.crossings import by_direction
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.tracing import Trace

# In glyph heights.
_COMB_HEIGHT, _WIDEST_COLUMN = 1.5, 10


def with_tall_teeth(mesh: list[Trace], size: float) -> list[Trace]:
    """Draw out the short ticks on a line to the height of a cell. Any other mesh stays as it is."""
    rows, teeth = by_direction(mesh)
    if len(rows) != 1 or len(teeth) < 4 or np.median([each.length for each in teeth]) > 1.2 * size:
        return mesh
    (base,) = rows
    xs = np.array([tooth.across[-1] for tooth in teeth])
    rise = np.array([base.slope, -1]) * _COMB_HEIGHT * size
    return [base, *(_line(base, foot + rise, foot) for foot in np.column_stack([xs, base.at(xs)]))]


def join_boxes(meshes: Sequence[list[Trace]]) -> Iterator[list[Trace]]:
    """Make a comb of each row of three or more separate boxes, with a wall in each gap."""
    boxes = [mesh for mesh in meshes if [len(lines) for lines in by_direction(mesh)] == [2, 2]]
    rows: list[list[np.ndarray]] = []
    for corners in sorted(map(_corners, boxes), key=lambda each: each[0, 0, 0]):
        if row := next((row for row in rows if _is_next(corners, row[-1])), None):
            row.append(corners)
        else:
            rows.append([corners])
    for row in rows:
        if len(row) > 2:
            lefts, rights = np.moveaxis(np.array(row), 2, 0)
            walls = np.concatenate([lefts[:1], (rights[:-1] + lefts[1:]) / 2, rights[-1:]])
            like = boxes[0][0]
            rails = [_line(like, *points) for points in walls.swapaxes(0, 1)]
            yield rails + [_line(like, *ends) for ends in walls]


def frame_columns(rules: Sequence[Trace], pieces: Pieces) -> list[Trace]:
    """Add a top and a bottom to some upright rules that meet no other, if they stand side by side.

    The two reach past the writing beside the outer rules, which is a column too.
    """
    size = pieces.glyph_size
    columns = [rule for rule in by_direction(list(rules))[1] if rule.length > 3 * size]
    if len(columns) < 2:
        return []
    columns.sort(key=lambda rule: rule.across.mean())
    tops, bottoms = (np.array([rule.points[end] for rule in columns]) for end in (0, -1))
    widest = np.diff(tops[:, 0]).max()
    abreast = bottoms[:, 1].min() - tops[:, 1].max() > 0.7 * (bottoms - tops)[:, 1].max()
    if widest > _WIDEST_COLUMN * size or not abreast:
        return []
    first, last = columns[0], columns[-1]
    level = (pieces.ys > tops[:, 1].min()) & (pieces.ys < bottoms[:, 1].max())
    xs, ys = pieces.xs[level], pieces.ys[level]
    left, right = (
        beyond[beyond < _WIDEST_COLUMN * size].max(initial=0) * 1.1
        for beyond in (first.at(ys) - xs, xs - last.at(ys))
    )
    ahead = np.array([1, -np.median([rule.slope for rule in columns])])
    ends = [
        _line(first, points[0] - left * ahead, *points[1:-1], points[-1] + right * ahead)
        for points in (tops, bottoms)
    ]
    return ends + columns


def _corners(box: list[Trace]) -> np.ndarray:
    """Give x and y by top or bottom, then by left or right."""
    sides = sorted(by_direction(box)[1], key=lambda side: side.across.mean())
    return np.stack([side.points[[0, -1]] for side in sides], axis=1)


def _is_next(box: np.ndarray, before: np.ndarray) -> bool:
    (width, fall), (_, height) = before[0, 1] - before[0, 0], before[1, 0] - before[0, 0]
    gap, drop = (box[:, 0] - before[:, 1]).T
    level = np.abs(drop - gap * fall / width).max() < 0.25 * height
    return bool(level and 0 < gap[0] < 1.5 * width)


def _line(like: Trace, *points: np.ndarray) -> Trace:
    xs, ys = np.array(points, float).T
    if np.ptp(ys) > np.ptp(xs):
        return replace(like, vertical=True, along=ys, across=xs)
    return replace(like, vertical=False, along=xs, across=ys)
