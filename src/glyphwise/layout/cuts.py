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


@kernel
def _slice(
    ink: np.ndarray, detour: float, dearest: float, at_end: float, between: float
) -> tuple[np.ndarray, np.ndarray]:
    """Take cuts from the cheapest on, each kept between those already taken on either side."""
    height, width = ink.shape
    down, from_above = _descend(ink, detour)
    up, from_below = _descend(ink[::-1].copy(), detour)
    costs = down + up[::-1] - ink
    before = np.zeros((height, width + 1))
    for y in range(height):
        for x in range(width):
            before[y, x + 1] = before[y, x] + ink[y, x]
    necks = np.flatnonzero((ink > 0) & (costs < dearest))

    # A cut is the first column on its right in each row. The piece's two ends count as cuts.
    cuts = [np.zeros(height, np.int64), np.full(height, width, np.int64)]
    masses, crossed = [0.0, before[:, -1].sum()], [0.0, 0.0]
    cut = np.empty(height, np.int64)
    for neck in necks[np.argsort(costs.ravel()[necks])]:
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
        while after < len(cuts) - 1 and masses[after] < mass:
            after += 1
        mass, moved = 0.0, 0.0
        for y in range(height):
            kept = min(max(cut[y], cuts[after - 1][y]), cuts[after][y])
            moved += abs(before[y, kept] - before[y, cut[y]])
            mass += before[y, kept]
            cut[y] = kept
        room = min(mass - masses[after - 1], masses[after] - mass)
        if moved < between < room and at_end < mass < masses[-1] - at_end:
            cuts.insert(after, cut.copy())
            masses.insert(after, mass)
            crossed.insert(after, costs[row, neck % width])

    slices = np.empty((height, width), np.int64)
    for number in range(len(cuts) - 1):
        for y in range(height):
            slices[y, cuts[number][y] : cuts[number + 1][y]] = number
    return slices, np.array(crossed)[1:-1]


@kernel
def _descend(ink: np.ndarray, detour: float) -> tuple[np.ndarray, np.ndarray]:
    """Give the cost of the cheapest way from the top to each cell, and where it enters that row."""
    height, width = ink.shape
    costs, entries = ink.copy(), np.empty((height, width), np.int64)
    for y in range(height):
        for x in range(width):
            entries[y, x] = x
            costs[y, x] += costs[y - 1, x] if y else 0.0
        for step in (1, -1):
            for count in range(1, width):
                x = count if step == 1 else width - 1 - count
                cost = costs[y, x - step] + detour + ink[y, x]
                if cost < costs[y, x]:
                    costs[y, x], entries[y, x] = cost, entries[y, x - step]
    return costs, entries
