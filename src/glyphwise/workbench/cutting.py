"""Cut the ink of each glyph out of its page, without its neighbours'."""

from collections.abc import Sequence

import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.page import Ink


def cut_glyphs(ink: Ink, boxes: Sequence[Box], *, rough: bool = False) -> list[np.ndarray]:
    """Give a crop for each box, dark on white, in the ink's working pixels.

    A piece of ink that lies within boxes belongs to the smallest of them. Other pieces are
    glyphs that touch, and each box gets what it covers; so it is with all ink if boxes are `rough`.
    """
    pieces, factor = ink.pieces, ink.factor
    height, width = (-(-side // factor) for side in ink.shape)
    darkness, owners = np.zeros((height, width), np.uint8), np.zeros((height, width), np.int32)
    darkness[pieces.ys, pieces.xs] = pieces.darkness
    owners[pieces.ys, pieces.xs] = np.repeat(np.arange(1, len(pieces) + 1), pieces.area)
    places = [
        np.s_[y0 // factor : -(-y1 // factor), x0 // factor : -(-x1 // factor)]
        for x0, y0, x1, y1 in boxes
    ]
    homes, area = np.full(len(pieces) + 1, -1), np.append(0, pieces.area)
    for number in [] if rough else np.argsort([-owners[place].size for place in places]):
        present, counts = np.unique(owners[places[number]], return_counts=True)
        homes[present[counts >= 0.98 * area[present]]] = number
    crops = []
    for number, place in enumerate(places):
        home = homes[owners[place]]
        own, shared = darkness[place] * (home == number), darkness[place] * (home < 0)
        # A glyph that is whole in its own pieces has no use for the tail of a neighbour.
        is_whole = np.count_nonzero(own) > 2 * np.count_nonzero(shared)
        crop = own if is_whole else own + shared
        crops.append(255 - (crop if crop.any() else darkness[place]))
    return crops


def thinnest_column(crop: np.ndarray) -> int:
    """Find where a crop is best divided: through little ink, and not far from its middle."""
    left, _, right, _ = ink_box(crop) or (0, 0, 1, 1)
    ink = (255 - crop[:, left:right]).sum(axis=0, dtype=float)
    off_centre = np.abs(np.arange(len(ink)) / len(ink) - 0.5)
    cost = np.where(off_centre < 0.35, ink / max(ink.max(), 1) + 0.6 * off_centre, np.inf)
    return left + int(np.argmin(cost))


def ink_box(crop: np.ndarray) -> Box | None:
    """Give the box around the ink of a crop, if it has any."""
    ys, xs = np.nonzero(crop < 255)
    return Box(*map(int, (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1))) if len(xs) else None
