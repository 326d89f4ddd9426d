"""The papers' clean-up steps. Each takes and gives (n, side, side) uint8 glyphs, ink high.

An option's annotation holds the values that it may take. Sizes are in pixels.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from glyphwise.imaging.framing import reframe
from glyphwise.imaging.neighbours import is_ink, with_border
from glyphwise.imaging.thinning import skeletons


def erode(glyphs: np.ndarray, *, size: Annotated[int, range(1, 16)] = 3) -> np.ndarray:
    """Keep the ink into which a square fits, which removes specks and narrows strokes."""
    return _filter("erode", glyphs, size)


def dilate(glyphs: np.ndarray, *, size: Annotated[int, range(1, 16)] = 2) -> np.ndarray:
    """Sweep a square along the ink, which closes cracks and widens strokes."""
    return _filter("dilate", glyphs, size)


def smooth(glyphs: np.ndarray, *, size: Annotated[int, (3, 5, 7, 9)] = 3) -> np.ndarray:
    """Take the median of each square, which fills pinholes and shaves burrs."""
    return _filter("medianBlur", glyphs, size)


def thin(glyphs: np.ndarray, *, pen: Annotated[int, range(1, 16)] = 3) -> np.ndarray:
    """Thin strokes to their skeletons, and draw those with one pen, which survives shrinking."""
    return dilate(skeletons(is_ink(glyphs)) * np.uint8(255), size=pen)


def centre(glyphs: np.ndarray) -> np.ndarray:
    """Move the centroid to the middle, shrinking the glyph so that it still fits."""
    return reframe(glyphs, centred=True)


def deslant(glyphs: np.ndarray) -> np.ndarray:
    """Shear away the slant that the second moments show, up to 45 degrees."""
    return reframe(glyphs, upright=True)


def stretch(glyphs: np.ndarray) -> np.ndarray:
    """Stretch the glyph's box to a square."""
    return reframe(glyphs, stretched=True)


STEPS: dict[str, Callable[..., np.ndarray]] = {
    "erode": erode,
    "dilate": dilate,
    "smooth": smooth,
    "thin": thin,
    "centre": centre,
    "deslant": deslant,
    "stretch": stretch,
}


def _filter(name: str, glyphs: np.ndarray, size: int) -> np.ndarray:
    """Run an OpenCV filter once over all glyphs, as one tall image with paper between them."""
    import cv2

    padded = with_border(glyphs, size)
    window = size if name == "medianBlur" else np.ones((size, size), np.uint8)
    filtered = getattr(cv2, name)(padded.reshape(-1, padded.shape[2]), window)
    return filtered.reshape(padded.shape)[:, size:-size, size:-size].copy()
