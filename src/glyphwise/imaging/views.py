"""Views of a page in which its writing is upright: turned, or seen from straight above."""

from dataclasses import dataclass

import cv2
import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.page import Ink
from glyphwise.imaging.sheet import find_corners

# Lines are followed well enough until one side of a sheet looks this much shorter than the other.
_FORESHORTENED = 0.82
_FEWEST_GLYPHS = 12


@dataclass(frozen=True, eq=False)
class View:
    """An image of a page, and the homography from its points back to those of the page."""

    grey: np.ndarray
    back: np.ndarray

    @classmethod
    def of(cls, grey: np.ndarray) -> View:
        """Give the page as it is."""
        return cls(grey, np.eye(3))

    def turned(self, degrees: int) -> View:
        """Turn the view clockwise by some quarters of a circle."""
        if not degrees:
            return self
        quarter = np.array([[0, 1, 0], [-1, 0, len(self.grey)], [0, 0, 1]])
        return View(np.rot90(self.grey, -1), self.back @ quarter).turned(degrees - 90)

    def on_page(self, box: Box, shape: tuple[int, ...]) -> Box:
        """Give the box around the place of a box on the page, which has this shape."""
        x0, y0, x1, y1 = box
        corners = _mapped(np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]), self.back).round()
        low = np.clip(corners.min(axis=0), 0, np.subtract(shape[::-1], 1))
        high = np.clip(corners.max(axis=0), low + 1, shape[::-1])
        return Box(*map(int, (*low, *high)))


def from_above(grey: np.ndarray, ink: Ink) -> View | None:
    """Square a sheet that was photographed at a slant; None if there is no such sheet.

    A shadow or a tear can make a slanted outline too, so the writing must agree: it lies within
    the outline, and its glyphs are more alike in size once that is squared.
    """
    pieces = ink.pieces
    if len(pieces) < _FEWEST_GLYPHS or (corners := find_corners(grey)) is None:
        return None
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    if min(top / bottom, bottom / top, left / right, right / left) > _FORESHORTENED:
        return None
    # The near side keeps its detail.
    size = np.array([top + bottom, left + right]) / 2
    size = np.round(size * max(max(top, bottom) / size[0], max(left, right) / size[1]))
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    forth = cv2.getPerspectiveTransform(corners.astype(np.float32), square.astype(np.float32))

    glyphs = pieces.boxes[pieces.extent > 0.4 * pieces.glyph_size] * ink.factor
    before = np.stack([glyphs[:, :2], glyphs[:, [0, 3]]])
    after = _mapped(before, forth)
    within = ((after > 0) & (after < size)).all(axis=(0, 2))
    if within.sum() < max(_FEWEST_GLYPHS, 0.9 * len(glyphs)):
        return None
    sizes = (np.log(np.linalg.norm(b - a, axis=1)[within]) for a, b in (before, after))
    was, now = (np.abs(each - np.median(each)).mean() for each in sizes)
    if now > 0.9 * was:
        return None
    # A margin keeps the edge of the sheet in view, to be known for one.
    margin = round(0.03 * size.min())
    forth = np.array([[1, 0, margin], [0, 1, margin], [0, 0, 1]]) @ forth
    frame = (size + 2 * margin).astype(int).tolist()
    squared = cv2.warpPerspective(grey, forth, frame, borderMode=cv2.BORDER_REPLICATE)
    return View(squared, np.linalg.inv(forth))


def _mapped(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return moved[..., :2] / moved[..., 2:]
