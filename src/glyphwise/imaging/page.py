"""From a grey page to its ink."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, degrees, radians, sqrt

import cv2
import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.binarise import binarise, despeckle
from glyphwise.imaging.light import bare_paper, flatten, shrink, survey_strokes
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.sheet import on_sheet, without_edges

# A page is first searched at this size, and again in finer detail if its writing proves small.
_WORKING_PIXELS = 3_200_000
_SMALLEST_GLYPH = 16
_LEVEL_ENOUGH = radians(3)


@dataclass(frozen=True, slots=True)
class Ink:
    """The writing on a page.

    Attributes
    ----------
    pieces : Pieces
        In working pixels.
    factor : int
        The page's pixels along the side of one working pixel.
    shape : tuple of int
        The page's height and width.
    """

    pieces: Pieces
    factor: int
    shape: tuple[int, ...]

    def crop(self, members: Sequence[int], skew: float = 0.0) -> np.ndarray:
        """Draw some pieces alone, high on zero with a blank margin, and level their line."""
        pieces = self.pieces
        x0, y0, x1, y1 = Box.around(pieces.boxes[list(members)].tolist())
        turned = abs(skew) > _LEVEL_ENOUGH
        margin = 2 + (ceil(max(x1 - x0, y1 - y0) * abs(skew) / 2) if turned else 0)
        image = np.zeros((y1 - y0 + 2 * margin, x1 - x0 + 2 * margin), np.uint8)
        for pixels in map(pieces.pixels, members):
            at = pieces.ys[pixels] + (margin - y0), pieces.xs[pixels] + (margin - x0)
            image[at] = pieces.darkness[pixels]
        if not turned:
            return image
        height, width = image.shape
        turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees(skew), 1)
        return cv2.warpAffine(image, turn, (width, height))

    def box(self, members: Sequence[int]) -> Box:
        """Give the box on the page around some pieces."""
        box = Box.around(self.pieces.boxes[list(members)].tolist())
        x0, y0, x1, y1 = (value * self.factor for value in box)
        return Box(x0, y0, min(x1, self.shape[1]), min(y1, self.shape[0]))


def find_ink(grey: np.ndarray) -> Ink:
    """Find the writing in a photo or scan.

    Parameters
    ----------
    grey : ndarray of uint8, shape (height, width)
        Dark on light or light on dark, under any light.

    Returns
    -------
    Ink
        Without the desk, shadows, edges and specks. A blank page has no pieces.
    """
    factor = ceil(sqrt(grey.size / _WORKING_PIXELS))
    small = shrink(np.ascontiguousarray(grey), factor)
    light, window = survey_strokes(small)
    pieces = _find_pieces(small, light, window)
    if factor > 1 and len(pieces) and pieces.glyph_size < _SMALLEST_GLYPH:
        factor = max(1, int(factor * pieces.glyph_size / (1.5 * _SMALLEST_GLYPH)))
        pieces = _find_pieces(shrink(grey, factor), light, min(window, 3 * _SMALLEST_GLYPH))
    return Ink(pieces, factor, grey.shape)


def _find_pieces(grey: np.ndarray, light: bool, window: int) -> Pieces:
    if light:
        grey = cv2.bitwise_not(grey)
    for cropped in (False, True):
        paper = bare_paper(grey, window, cropped=cropped)
        pieces = binarise(*flatten(grey, paper, window), window)
        pieces = despeckle(without_edges(on_sheet(pieces, paper), paper))
        # Writing that fills the frame may have strokes along the border, which need a second look.
        if min(grey.shape) > 2 * (pieces.glyph_size if len(pieces) else window):
            break
    return pieces
