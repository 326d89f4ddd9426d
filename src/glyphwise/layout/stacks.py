"""Pieces that seem to make one glyph: i, 三, a letter and its dots, a 4 of two strokes."""

from collections.abc import Callable

import numpy as np

from glyphwise.imaging.pieces import Pieces, weighted_quantile


def find_stacks(pieces: Pieces, homes: np.ndarray, largest: float) -> np.ndarray:
    """Give each piece the number of its stack, counted from zero without gaps.

    The closest pairs join first, for as long as the stack is no larger than a glyph can be.
    That keeps the glyphs of neighbouring lines apart, however close they come. So do `homes`,
    which give each piece its line where that is known, and else -1. A usual glyph is taken
    to be no taller than `largest`.
    """
    size = min(_unbroken_size(pieces), largest)
    stacks = _Stacking(pieces, homes)
    stacks.join(
        _neighbours(pieces, pieces.xs, pieces.ys, 0.15 * size),
        lambda width, height, _: width <= 1.3 * size and height <= 1.45 * size,
    )
    stacks.join(
        _neighbours(pieces, pieces.ys, pieces.xs, 0.6 * size),
        lambda _, height, shorter: height <= (1.7 if shorter < 0.55 * size else 1.45) * size,
    )
    return np.unique(stacks.roots(), return_inverse=True)[1]


def _unbroken_size(pieces: Pieces) -> float:
    """Give the height of a usual glyph, even where most glyphs are broken across."""
    size, stacks = pieces.glyph_size, _Stacking(pieces)
    stacks.join(
        _neighbours(pieces, pieces.ys, pieces.xs, 0.25 * size),
        lambda width, height, _: max(width, height) <= 2.5 * size and height <= 1.8 * width,
    )
    _, tops, _, bottoms = np.array(stacks.boxes)[stacks.roots()].T
    return max(size, weighted_quantile(bottoms - tops, pieces.weight, 0.5))


class _Stacking:
    def __init__(self, pieces: Pieces, homes: np.ndarray | None = None) -> None:
        self.parents, self.boxes = list(range(len(pieces))), pieces.boxes.tolist()
        self.homes = [-1] * len(pieces) if homes is None else homes.tolist()

    def join(self, pairs: list[list[int]], fits: Callable[[int, int, int], bool]) -> None:
        """Join each pair if it `fits`, by its width, its height and the lesser of its heights."""
        for pair in pairs:
            one, other = map(self._root, pair)
            low, home = sorted((self.homes[one], self.homes[other]))
            if 0 <= low < home:
                continue
            a, b = self.boxes[one], self.boxes[other]
            x0, y0, x1, y1 = min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
            if fits(x1 - x0, y1 - y0, min(a[3] - a[1], b[3] - b[1])):
                self.parents[other], self.boxes[one] = one, [x0, y0, x1, y1]
                self.homes[one] = home

    def roots(self) -> list[int]:
        return [self._root(piece) for piece in range(len(self.parents))]

    def _root(self, piece: int) -> int:
        parents = self.parents
        while parents[piece] != piece:
            parents[piece] = parents[parents[piece]]
            piece = parents[piece]
        return piece


def _neighbours(
    pieces: Pieces, along: np.ndarray, across: np.ndarray, reach: float
) -> list[list[int]]:
    """List the pairs of pieces that follow each other in one direction, the closest first."""
    places = across * (int(along.max() + reach) + 2) + along
    order = np.argsort(places)
    owners, gaps = pieces.owners[order], np.diff(places[order])
    meetings = np.flatnonzero((owners[:-1] != owners[1:]) & (gaps <= reach))
    meetings = meetings[np.argsort(gaps[meetings], kind="stable")]
    pairs = np.stack([owners[meetings], owners[meetings + 1]], axis=1)
    _, firsts = np.unique(pairs[:, 0] * len(pieces) + pairs[:, 1], return_index=True)
    return pairs[np.sort(firsts)].tolist()
