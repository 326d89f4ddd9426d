"""The glyph itself."""

from typing import Annotated

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import as_amounts, as_rows


def pixels(glyphs: np.ndarray) -> np.ndarray:
    """The ink of each pixel, from 0 to 1."""
    return as_rows(as_amounts(glyphs))


def eigenglyphs(
    glyphs: np.ndarray, *, components: Annotated[int, range(1, 1025)] = 50
) -> np.ndarray:
    """The pixels' principal components.

    This function gives the pixels: the PCA is learnt from training data, by whatever fits a model.
    """
    return pixels(glyphs)


def pixels_layout(shape: Shape, **options: int) -> list[Block]:
    return [Block(row=shape[0], col=shape[1])]


eigenglyphs_layout = pixels_layout
