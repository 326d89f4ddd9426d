"""Pieces that lie one above another and make one glyph: i, 三, a letter and its dots."""

import numpy as np

from glyphwise.imaging.pieces import Pieces


def find_stacks(pieces: Pieces, boxes: np.ndarray, glyph_size: float) -> np.ndarray:
    """Give each piece the number of its stack, counted from zero without gaps.

    The closest pairs join first, for as long as the stack is no taller than a glyph can be.
    That keeps the glyphs of neighbouring lines apart, however close they come.
    """
    parents = list(range(len(pieces)))
    tops, bottoms = boxes[:, 1].tolist(), boxes[:, 3].tolist()

    def root(piece: int) -> int:
        while parents[piece] != piece:
            parents[piece] = parents[parents[piece]]
            piece = parents[piece]
        return piece

    for upper, lower in _vertical_neighbours(pieces, 0.6 * glyph_size):
        upper, lower = root(upper), root(lower)
        top, bottom = min(tops[upper], tops[lower]), max(bottoms[upper], bottoms[lower])
        shorter = min(bottoms[upper] - tops[upper], bottoms[lower] - tops[lower])
        if bottom - top <= (1.7 if shorter < 0.55 * glyph_size else 1.45) * glyph_size:
            parents[lower] = upper
            tops[upper], bottoms[upper] = top, bottom
    return np.unique([root(piece) for piece in range(len(pieces))], return_inverse=True)[1]


def _vertical_neighbours(pieces: Pieces, reach: float) -> list[list[int]]:
    """List the pairs of pieces that follow each other down some column, the closest first."""
    stride = int(pieces.ys.max() + reach) + 2
    places = pieces.xs * stride + pieces.ys
    order = np.argsort(places)
    owners, gaps = pieces.owners[order], np.diff(places[order])
    meetings = np.flatnonzero((owners[:-1] != owners[1:]) & (gaps <= reach))
    meetings = meetings[np.argsort(gaps[meetings], kind="stable")]
    pairs = np.stack([owners[meetings], owners[meetings + 1]], axis=1)
    _, firsts = np.unique(pairs[:, 0] * len(pieces) + pairs[:, 1], return_index=True)
    return pairs[np.sort(firsts)].tolist()
