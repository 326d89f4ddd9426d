"""Fill the strokes of crayon and chalk, through which the paper shows in countless small holes."""

import cv2
import numpy as np

from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces

_LEAST_AREA, _LEAST_DARKNESS = 3000, 90
# Closing must take this share of a piece's outline away, and add no more than this to its area.
_OUTLINE_LOST, _AREA_GAINED = 0.55, 0.35
_WIDEST_HOLE = 7  # Pixels.


def without_pinholes(pieces: Pieces, shape: tuple[int, ...]) -> Pieces:
    """Make large, dark and grainy pieces solid, and drop the crumbs that lie along them."""
    if not len(pieces):
        return pieces
    suspects = (pieces.area > _LEAST_AREA) & (pieces.outline > 10 * pieces.extent)
    pens = {piece: _solid_pen(pieces, piece) for piece in np.flatnonzero(suspects).tolist()}
    grainy_pieces = [piece for piece, each in pens.items() if each]
    # Beside other writing, a grainy patch is a printed picture, and its neighbours are no crumbs.
    if pieces.area[grainy_pieces].sum() < 0.5 * pieces.area.sum():
        return pieces
    pen, at = max(pens.values()), (pieces.ys, pieces.xs)
    image, grainy = np.zeros((2, *shape), np.uint8)
    image[at] = pieces.darkness
    grainy[at] = np.isin(pieces.owners, grainy_pieces)
    near = cv2.dilate(grainy, square(round(2 * pen))) > 0
    image[near] = cv2.morphologyEx(image, cv2.MORPH_CLOSE, square(_WIDEST_HOLE))[near]
    solid = Pieces.of(image > 0, image)
    return solid.only((solid.area > 0.4 * pen**2) | (solid.mean(near[solid.ys, solid.xs]) < 0.5))


def _solid_pen(pieces: Pieces, piece: int) -> float:
    """Give the width of a grainy piece's strokes once they are filled, and 0 for any other."""
    if pieces.darkness[pieces.pixels(piece)].mean() < _LEAST_DARKNESS:
        return 0.0
    closed = cv2.morphologyEx(pieces.mask(piece), cv2.MORPH_CLOSE, square(_WIDEST_HOLE))
    solid = Pieces.of(closed > 0, closed)
    smoother = solid.outline.sum() < (1 - _OUTLINE_LOST) * pieces.outline[piece]
    as_large = solid.area.sum() < (1 + _AREA_GAINED) * pieces.area[piece]
    return float(solid.thickness.max()) if smoother and as_large else 0.0
