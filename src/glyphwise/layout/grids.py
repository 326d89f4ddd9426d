"""Weave rules into grids of rows and columns. A grid may be bent, or seen in perspective."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from glyphwise.imaging.crossings import Crossings, by_direction
from glyphwise.imaging.tracing import Trace

# In glyph heights. Rules closer than the first are one; a table may lack its outer rules.
_NARROWEST_CELL, _NARROWEST_OPEN_CELL = 0.55, 1.0
_POINTS_A_LINE = 48


@dataclass(frozen=True, eq=False)
class Grid:
    """The borders of a grid's rows and columns, each drawn from one side of it to the other.

    Attributes
    ----------
    rows, columns : list of Trace
    corners : ndarray of float, shape (n_rows + 1, n_columns + 1, 2)
        The x and y where they meet.
    row_walls : ndarray of bool, shape (n_rows + 1, n_columns)
    column_walls : ndarray of bool, shape (n_rows, n_columns + 1)
        Whether a rule was seen above each cell, and to its left.
    """

    rows: list[Trace]
    columns: list[Trace]
    corners: np.ndarray
    row_walls: np.ndarray
    column_walls: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows) - 1, len(self.columns) - 1

    @property
    def sides(self) -> tuple[np.ndarray, np.ndarray]:
        """The height and the width of each cell, taken along its left and its top."""
        down, along = (np.linalg.norm(np.diff(self.corners, axis=a), axis=2) for a in (0, 1))
        return down[:, :-1], along[:-1]

    def divided(self, row: int, shares: np.ndarray) -> Grid:
        """Give the grid with unruled borders at these shares of the way down one row."""
        top, bottom = self.rows[row : row + 2]
        depth = bottom.at(top.along) - top.across
        lines = [replace(top, across=top.across + share * depth) for share in shares]
        upper, lower = self.corners[row : row + 2]
        places = np.full(len(shares), row + 1)
        return Grid(
            [*self.rows[: row + 1], *lines, *self.rows[row + 1 :]],
            self.columns,
            np.insert(self.corners, places, upper + shares[:, None, None] * (lower - upper), 0),
            np.insert(self.row_walls, places, False, 0),
            np.insert(self.column_walls, places, self.column_walls[row], 0),
        )

    def locate(self, xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give the row and the column of points; -1 or their number for a point outside."""
        rows = sum((ys > line.at(xs) for line in self.rows), np.full(len(xs), -1))
        return rows, sum((xs > line.at(ys) for line in self.columns), np.full(len(xs), -1))


def find_meshes(rules: Sequence[Trace], size: float) -> Iterator[list[Trace]]:
    """Group the rules that hang together, given the height of a glyph."""
    rows, columns = by_direction(list(rules))
    meet = Crossings.of(rows, columns).meet(_slack(size))
    free = meet.any(axis=1)
    while free.any():
        inside = np.arange(len(rows)) == free.argmax()
        while (grown := meet[:, meet[inside].any(axis=0)].any(axis=1)).sum() > inside.sum():
            inside = grown
        free &= ~inside
        members = np.append(inside, meet[inside].any(axis=0))
        yield [rule for rule, member in zip(rows + columns, members, strict=True) if member]


def weave(mesh: list[Trace], size: float) -> Grid | None:
    """Make a grid of rules that hang together, if they make two cells or more."""
    rows, columns = _without_strays(*by_direction(mesh), size)
    if not rows or not columns:
        return None
    row_lines, row_parts = _borders(rows, columns, size)
    column_lines, column_parts = _borders(columns, rows, size)
    if min(len(row_lines), len(column_lines)) < 2 or len(row_lines) + len(column_lines) < 5:
        return None
    crossings = Crossings.of(row_lines, column_lines)
    xs, ys = crossings.at, crossings.other_at
    if np.diff(xs, axis=1).min() <= 0 or np.diff(ys, axis=0).min() <= 0:
        return None
    walls = _walls(row_parts, xs), _walls(column_parts, ys.T).T
    return Grid(row_lines, column_lines, np.dstack([xs, ys]), *walls)


def _without_strays(
    rows: list[Trace], columns: list[Trace], size: float
) -> tuple[list[Trace], list[Trace]]:
    """Drop the creases and edges that run into a grid: they meet few rules, and end at none."""
    crossings = Crossings.of(rows, columns)
    slack = _slack(size)
    meet = crossings.meet(slack)
    ends = [np.abs(short) < slack for short in (crossings.short, crossings.other_short)]
    least = np.minimum(meet.shape, 2)
    for _ in range(3):
        for axis in (1, 0):
            met = meet.sum(axis=axis, keepdims=True)
            anchored = (meet & ends[1 - axis]).sum(axis=axis, keepdims=True) > 1
            meet &= (met >= least[axis]) & (anchored | (met > 0.4 * met.max()))
    return list(compress(rows, meet.sum(axis=1))), list(compress(columns, meet.sum(axis=0)))


def _slack(size: float) -> float:
    """Give how far a rule may stop short of another and still meet it."""
    return 0.35 * size + 4


def _borders(
    rules: list[Trace], across: list[Trace], size: float
) -> tuple[list[Trace], list[list[Trace]]]:
    """Give the borders that run one way, in order, and the rules that make up each."""
    reach = np.concatenate([each.along[[0, -1]] for each in rules] + [e.across for e in across])
    along = np.linspace(reach.min(), reach.max(), _POINTS_A_LINE)
    lines: list[Trace] = []
    parts: list[list[Trace]] = []
    for rule in sorted(rules, key=lambda each: -each.length):
        line = replace(rule, along=along, across=rule.at(along))
        if lines:
            apart = [np.abs(each.at(rule.along) - rule.across).mean() for each in lines]
            nearest = int(np.argmin(apart))
            if apart[nearest] < _NARROWEST_CELL * size:
                parts[nearest].append(rule)
                continue
            guide = lines[nearest]
            # A scratch or a crease is no border: it does not keep its distance from the others.
            if np.ptp(guide.at(rule.along) - rule.across) > 0.1 * rule.length + 0.2 * min(apart):
                continue
            line = _beside(guide, rule.along, rule.across)
        lines.append(line)
        parts.append([rule])
    order = np.argsort([line.across.mean() for line in lines])
    lines, parts = [lines[index] for index in order], [parts[index] for index in order]

    for end, way in ((0, -1), (-1, 1)):
        tips = np.array([(each.across[end], each.along[end]) for each in across])
        overhang = way * (tips[:, 1] - lines[end].at(tips[:, 0]))
        past = overhang > _NARROWEST_OPEN_CELL * size
        if past.sum() > 0.5 * np.sum(overhang > -size):
            depth = way * np.quantile(overhang[past], 0.75)
            place = len(lines) if end else 0
            lines.insert(place, replace(lines[end], across=lines[end].across + depth))
            parts.insert(place, [])
    return lines, parts


def _beside(guide: Trace, along: np.ndarray, across: np.ndarray) -> Trace:
    """Draw a line through some points, and on from its ends at its distance from a guide."""
    distance = np.interp(guide.along, along, across - guide.at(along))
    return replace(guide, across=guide.across + distance)


def _walls(parts: list[list[Trace]], corners: np.ndarray) -> np.ndarray:
    """Tell for each border where rules cover most of the way from one corner to the next."""
    covered = np.zeros((len(parts), corners.shape[1] - 1))
    for shares, rules, places in zip(covered, parts, corners, strict=True):
        for rule in rules:
            shares += np.diff(np.clip(places, rule.along[0], rule.along[-1])) / np.diff(places)
    return covered > 0.5
