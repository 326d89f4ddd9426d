"""Pieces that seem to make one glyph: i, 三, a letter and its dots, a 4 of two strokes."""

import numpy as np

from glyphwise.imaging.pieces import Pieces


def find_stacks(pieces: Pieces) -> np.ndarray:
    """Give each piece the number of its stack, counted from zero without gaps.

    The closest pairs join first, for as long as the stack is no larger than a glyph can be.
    That keeps the glyphs of neighbouring lines apart, however close they come.
    """
    size = pieces.glyph_size
    parents, boxes = list(range(len(pieces))), pieces.boxes.tolist()

    def root(piece: int) -> int:
        while parents[piece] != piece:
            parents[piece] = parents[parents[piece]]
            piece = parents[piece]
        return piece

    for along, across, reach, widest in (
        (pieces.xs, pieces.ys, 0.15 * size, 1.3 * size),
        (pieces.ys, pieces.xs, 0.6 * size, np.inf),
    ):
        for pair in _neighbours(pieces, along, across, reach):
            one, other = map(root, pair)
            a, b = boxes[one], boxes[other]
            x0, y0, x1, y1 = min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
            shorter = min(a[3] - a[1], b[3] - b[1])
            if x1 - x0 <= widest and y1 - y0 <= (1.7 if shorter < 0.55 * size else 1.45) * size:
                parents[other], boxes[one] = one, [x0, y0, x1, y1]
    return np.unique([root(piece) for piece in range(len(pieces))], return_inverse=True)[1]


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
