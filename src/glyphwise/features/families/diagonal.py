"""Zones summed along their diagonals."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import ZoneCount, as_amounts, as_rows, zone_members


def diagonal(glyphs: np.ndarray, *, rows: ZoneCount = 9, columns: ZoneCount = 6) -> np.ndarray:
    """The mean of each zone's diagonal sums, then the means of each row and column of zones."""
    down, across = zone_members(glyphs.shape[1], rows), zone_members(glyphs.shape[2], columns)
    # Every pixel lies on one diagonal, so their mean is the zone's ink over their number.
    diagonals = np.maximum(down.sum(axis=1)[:, None] + across.sum(axis=1) - 1, 1)
    means = down @ as_amounts(glyphs) @ across.T / diagonals
    return as_rows(means, means.mean(axis=2), means.mean(axis=1))


def diagonal_layout(shape: Shape, *, rows: int, columns: int) -> list[Block]:
    return [Block(row=rows, col=columns), Block("mean", row=rows), Block("mean", col=columns)]
