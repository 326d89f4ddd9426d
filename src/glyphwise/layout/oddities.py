"""Find the lines that do not look like a page's writing, and may be its desk or its stains."""

import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.page import Ink
from glyphwise.layout.lines import Layout

_FAINT = 60


def find_odd_lines(ink: Ink, layout: Layout) -> list[bool]:
    """Mark the lines that are faint, frayed, of a size of their own, or along the border."""
    if not layout.lines:
        return []
    pieces = ink.pieces
    at_border = pieces.at_border(tuple(side // ink.factor for side in ink.shape))
    faint = pieces.peak < max(0.5 * ink_level(pieces), _FAINT)
    frayed = (pieces.outline > 15 * pieces.axes[0]) & (pieces.thickness < 0.08 * pieces.axes[1])
    blot = pieces.outline < 16 * pieces.thickness
    cropped = min(ink.shape) < 2 * pieces.glyph_size * ink.factor
    odd = faint | frayed | blot | (at_border & (not cropped))
    return [
        bool(
            np.average(odd[line.pieces], weights=pieces.outline[line.pieces]) > 0.6
            or not 0.4 < np.median(line.heights) / pieces.glyph_size < 3
        )
        for line in layout.lines
    ]
