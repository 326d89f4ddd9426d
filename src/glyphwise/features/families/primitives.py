"""Likeness to elementary strokes."""

from functools import cache

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import as_amounts, as_rows

# How far each stroke's middle bulges to the right, and its pen, as shares of the region.
_BULGES, _PEN = np.array([0, -0.5, 0.5]), 0.12


def primitives(glyphs: np.ndarray) -> np.ndarray:
    """The cosine between each of 9 regions and a line and two arcs, then after a quarter turn.

    The regions are half as high and wide as the glyph, and overlap by half.
    """
    ink = as_amounts(glyphs)
    return as_rows(_likeness(ink), _likeness(np.rot90(ink, axes=(1, 2))))


def primitives_layout(shape: Shape) -> list[Block]:
    strokes = ("line", "left-arc", "right-arc")
    return [Block(pose, row=3, col=3, stroke=strokes) for pose in ("upright", "turned")]


def _likeness(ink: np.ndarray) -> np.ndarray:
    count, height, width = ink.shape
    high, wide = (height + 1) // 2, (width + 1) // 2
    regions = np.stack(
        [
            ink[:, top : top + high, left : left + wide]
            for top in np.arange(3) * (height - high) // 2
            for left in np.arange(3) * (width - wide) // 2
        ],
        axis=1,
    ).reshape(count, 9, high * wide)
    lengths = np.sqrt(np.einsum("nrp,nrp->nr", regions, regions))
    return regions @ _strokes(high, wide) / np.maximum(lengths, 1e-6)[:, :, None]


@cache
def _strokes(height: int, width: int) -> np.ndarray:
    """Draw the strokes as unit columns: parabolas from top to bottom, with a Gaussian pen."""
    y, x = ((np.arange(length) + 0.5) / length - 0.5 for length in (height, width))
    paths = (0.5 - 4 * y[:, None] ** 2) * _BULGES
    strokes = np.exp(-(((x[:, None] - paths[:, None]) / _PEN) ** 2) / 2).reshape(-1, len(_BULGES))
    return (strokes / np.linalg.norm(strokes, axis=0)).astype(np.float32)
