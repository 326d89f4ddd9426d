"""The loops of a glyph."""

import cv2
import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import as_rows
from glyphwise.imaging.neighbours import is_ink, with_border


def holes(glyphs: np.ndarray) -> np.ndarray:
    """The number of holes, and their share of the glyph once they are filled."""
    counts, densities = np.zeros(len(glyphs)), np.zeros(len(glyphs))
    ink = is_ink(glyphs)
    for index, inside in enumerate(enclosed_paper(ink)):
        if area := np.count_nonzero(inside):
            counts[index] = cv2.connectedComponents(inside, connectivity=4)[0] - 1
            densities[index] = area / (area + np.count_nonzero(ink[index]))
    return as_rows(counts, densities)


def holes_layout(shape: Shape) -> list[Block]:
    return [Block(value=("count", "density"))]


def enclosed_paper(ink: np.ndarray) -> np.ndarray:
    """Mark with 1 the paper from which no 4-connected path leads out of the frame."""
    paper = (~with_border(ink)).view(np.uint8)
    for glyph in paper:
        cv2.floodFill(glyph, None, (0, 0), (0,))
    return paper[:, 1:-1, 1:-1].copy()
