"""Propose where glyphs that touch could be parted. Recognition decides whether they are.

A cut is the cheapest path from top to bottom through a neck of the ink. It winds through the
paper above and below the neck, which are the water reservoirs that touching glyphs leave.
"""

import numpy as np

from glyphwise.parallel import kernel

# All in glyph heights.
_NARROWEST_PAIR = 0.3
_SHORTEST_PAIR = 0.5
_THICKEST_JOINT = 0.6
# The least ink at either end of a piece and between two cuts, as a length of stroke.
_LEAST_AT_END, _LEAST_BETWEEN = 0.3, 0.2
# Going sideways by one glyph height costs as much as crossing so many strokes.
_DETOUR = 0.7
_CELLS_A_HEIGHT = 36


def find_cuts(
    along: np.ndarray, across: np.ndarray, darkness: np.ndarray, height: float, pen: float
) -> tuple[np.ndarray, np.ndarray]:
    """Slice one piece, given its pixels' places on a line of upright glyphs.

    Returns
    -------
    slices : ndarray of int
        The slice of each pixel, counted from the left.
    crossed : ndarray of float
        The length of ink that each cut crosses, in pixels.
    """
    along, across = along - along.min(), across - across.min()
    if along.max() < _NARROWEST_PAIR * height or across.max() < _SHORTEST_PAIR * height:
        return np.zeros(len(along), int), np.empty(0)
    cell = max(1, round(height / _CELLS_A_HEIGHT))
    columns, rows = ((along + 0.5) / cell).astype(int) + 1, ((across + 0.5) / cell).astype(int)
    shape = int(rows.max()) + 1, int(columns.max()) + 2
    # Where two strokes merely meet, the ink is paler.
    weights = (darkness / max(darkness.max(), 1)) ** 3 / cell**2
    ink = np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1]).reshape(shape)
    stroke = pen * height * weights.mean()
    slices, crossed = _slice(
        ink,
        _DETOUR * pen / height,
        _THICKEST_JOINT * height / cell,
        _LEAST_AT_END * stroke,
        _LEAST_BETWEEN * stroke,
    )
    return slices[rows, columns], crossed * cell


def _slice(
    ink: np.ndarray, detour: float, dearest: float, at_end: float, between: float
) -> tuple[np.ndarray, np.ndarray]:
    """Give the slice of each cell, and the cost of each cut."""
    height, width = ink.shape
    down, up = ink.copy(), ink[::-1].copy()
    from_above, from_below = np.empty((2, height, width), np.int64)
    _descend(down, detour, from_above)
    _descend(up, detour, from_below)
    costs = (down + up[::-1] - ink).ravel()
    before = np.zeros((height, width + 1))
    np.cumsum(ink, axis=1, out=before[:, 1:])
    necks = np.flatnonzero((ink.ravel() > 0) & (costs < dearest))
    necks = necks[costs[necks].argsort(kind="stable")]
    # A cut is the first column on its right in each row. The piece's two ends count as cuts.
    most = min(len(necks), int(before[:, -1].sum() / max(between, 1e-9))) + 3
    cuts, masses = np.zeros((most, height), np.int64), np.zeros(most)
    cuts[1], masses[1] = width, before[:, -1].sum()
    through, slices = np.zeros(most, np.int64), np.empty((height, width), np.int64)
    count = _take_cuts(
        necks, from_above, from_below, before, at_end, between, cuts, masses, through, slices
    )
    return slices, costs[through[1 : count - 1]]


@kernel
def _take_cuts(
    necks: np.ndarray,
    from_above: np.ndarray,
    from_below: np.ndarray,
    before: np.ndarray,
    at_end: float,
    between: float,
    cuts: np.ndarray,
    masses: np.ndarray,
    through: np.ndarray,
    slices: np.ndarray,
) -> int:
    """Take cuts from the cheapest on, each kept between those already taken on either side."""
    height, width = slices.shape
    count, whole, cut = 2, masses[1], cuts[-1]
    for neck in necks:
        row = neck // width
        cut[row] = neck % width
        for y in range(row, 0, -1):
            cut[y - 1] = from_above[y, cut[y]]
        for y in range(row, height - 1):
            cut[y + 1] = from_below[height - 1 - y, cut[y]]
        mass = 0.0
        for y in range(height):
            mass += before[y, cut[y]]
        after = 1
        while after < count - 1 and masses[after] < mass:
            after += 1
        mass, moved = 0.0, 0.0
        for y in range(height):
            kept = min(max(cut[y], cuts[after - 1, y]), cuts[after, y])
            moved += abs(before[y, kept] - before[y, cut[y]])
            mass += before[y, kept]
            cut[y] = kept
        room = min(mass - masses[after - 1], masses[after] - mass)
        if moved < between < room and at_end < mass < whole - at_end and count < len(cuts) - 1:
            for at in range(count, after - 1, -1):
                is_new = at == after
                masses[at] = mass if is_new else masses[at - 1]
                through[at] = neck if is_new else through[at - 1]
                for y in range(height):
                    cuts[at, y] = cut[y] if is_new else cuts[at - 1, y]
            count += 1
    for number in range(count - 1):
        for y in range(height):
            for x in range(cuts[number, y], cuts[number + 1, y]):
                slices[y, x] = number
    return count


@kernel
def _descend(costs: np.ndarray, detour: float, entries: np.ndarray) -> None:
    """Turn each cell's ink into the cost of the cheapest way there from the top.

    `entries` gets the column at which that way enters the cell's row.
    """
    height, width = costs.shape
    ink = np.empty(width)
    for y in range(height):
        for x in range(width):
            entries[y, x], ink[x] = x, costs[y, x]
            costs[y, x] += costs[y - 1, x] if y else 0.0
        for step in (1, -1):
            for count in range(1, width):
                x = count if step == 1 else width - 1 - count
                cost = costs[y, x - step] + detour + ink[x]
                if cost < costs[y, x]:
                    costs[y, x], entries[y, x] = cost, entries[y, x - step]
