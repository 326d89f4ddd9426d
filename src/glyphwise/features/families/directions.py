"""The default recogniser's description, as a family that joins others."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.directions import CHANGE_CELLS, STROKE_CELLS, describe_directions
from glyphwise.features.planes import DIRECTIONS
from glyphwise.imaging.normalise import normalise


def directions(glyphs: np.ndarray) -> np.ndarray:
    """Pooled planes of stroke direction after moment normalisation, and how they change."""
    count, height, width = glyphs.shape
    squares = np.zeros((count, *[max(height, width)] * 2), np.uint8)
    squares[:, :height, :width] = glyphs
    return describe_directions(normalise(squares))


def directions_layout(shape: Shape) -> list[Block]:
    changes = ("rise-x", "fall-x", "rise-y", "fall-y")
    return [
        Block(row=STROKE_CELLS, plane=DIRECTIONS, col=STROKE_CELLS),
        Block(row=CHANGE_CELLS, plane=DIRECTIONS, change=changes, col=CHANGE_CELLS),
    ]
