"""Tell what is left of rules, folds and stains from the writing, on a page of running text."""

import numpy as np

from glyphwise.imaging.pieces import Pieces


def find_debris(pieces: Pieces, tracked: np.ndarray, size: float) -> np.ndarray:
    """Mark the pieces that are unlike the `tracked` ones, which are known to be writing."""
    writing = pieces.only(tracked)
    if not len(writing):
        return np.zeros(len(pieces), bool)
    level = np.median(writing.peak)
    widths, heights = (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).T
    length, breadth = pieces.axes
    straight = (length > 5 * breadth) & (pieces.outline < 3.2 * length)
    rule = straight & ((widths > 1.5 * size) | (heights > 2.5 * size))
    blot = (pieces.thickness > 2 * writing.pen) & ~pieces.strokes
    faint = (pieces.peak < 0.6 * level) & (
        (straight & (pieces.thickness < 0.7 * writing.pen)) | (heights < 0.7 * size)
    )
    return rule | (heights > 7 * size) | (~tracked & (blot | faint))
