"""A page's writing as a mask of the page's own size."""

import cv2
import numpy as np

from glyphwise.imaging.light import shrink, square
from glyphwise.imaging.page import find_ink
from glyphwise.inputs import ImageSource, as_grey


def ink_mask(page: ImageSource) -> np.ndarray:
    """Binarise a photo or scan: mark the ink that `read` and `segment` work from.

    Parameters
    ----------
    page : path, PIL image or array
        Dark on light or light on dark, under any light.

    Returns
    -------
    ndarray of bool, shape (height, width)
        True for writing. Stains, show-through, rules, shadows and the desk are False.
    """
    grey = np.ascontiguousarray(as_grey(page))
    ink = find_ink(grey)
    small = shrink(grey, ink.factor)
    mask = np.zeros(small.shape, bool)
    mask[ink.pieces.ys, ink.pieces.xs] = True
    if ink.factor == 1:
        return mask
    if not mask.any():
        return np.zeros(grey.shape, bool)
    # The ink was found on a smaller copy, so its edges are drawn again on the page itself.
    near = cv2.dilate(mask.view(np.uint8), square(3)) > 0
    if small[mask].mean() > small[cv2.dilate(near.view(np.uint8), square(3)) > 0].mean():
        grey, small = ~grey, ~small
    across = round(ink.pieces.pen) + 4
    paper = enlarge(cv2.dilate(small, square(2 * across)), ink.factor, grey.shape)
    darkest = cv2.erode(grey, square(across * ink.factor // 2))
    edge = cv2.addWeighted(paper, 0.55, darkest, 0.45, 0)
    return (grey < edge) & enlarge(near, ink.factor, grey.shape)


def enlarge(image: np.ndarray, factor: int, shape: tuple[int, ...]) -> np.ndarray:
    """Undo `shrink`: repeat each pixel, and the last ones as far as `shape` needs."""
    rows, cols = (
        np.minimum(np.arange(side) // factor, small - 1)
        for side, small in zip(shape, image.shape, strict=True)
    )
    return image[:, cols][rows]
