"""How long and narrow a glyph is."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.moments import central_moments
from glyphwise.features.zones import as_rows
from glyphwise.imaging.neighbours import is_ink


def eccentricity(glyphs: np.ndarray) -> np.ndarray:
    """The eccentricity of the ellipse with the ink's second moments: 0 for a disc, 1 for a line."""
    moments = central_moments(is_ink(glyphs), 2).central
    yy, xy, xx = moments[:, 2, 0], moments[:, 1, 1], moments[:, 0, 2]
    # The difference of the covariance's eigenvalues, over the larger.
    gap = np.hypot(xx - yy, 2 * xy)
    return as_rows(np.sqrt(2 * gap / np.maximum(xx + yy + gap, 1e-6)).clip(0, 1))


def eccentricity_layout(shape: Shape) -> list[Block]:
    return [Block()]
