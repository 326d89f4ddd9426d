"""Tell shadows from ink, and find the writing that lies in a narrow one."""

import cv2
import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.light import bare_paper, square
from glyphwise.imaging.pieces import Pieces
from glyphwise.parallel import kernel

_THINNEST_FINGER = 12  # Pixels.


def find_shade(pieces: Pieces, grey: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """Mark the narrow ends of dark regions.

    Ink is darker than the ground on every side. The corner of a shadow runs on into its like.
    """
    if not len(pieces):
        return np.zeros(0, bool)
    at = pieces.ys, pieces.xs
    core = cv2.erode(grey, square(3))[at].astype(np.float32)
    reach = np.maximum(4, pieces.thickness / 3).astype(int)
    ground = sample_around(pieces, paper, reach).min(axis=0)
    # A patch may also fade away on one side. So may a fine stroke, which must not be judged so.
    length, breadth = pieces.axes
    dense = pieces.area > np.where(pieces.frayed, 0.15, 0.4) * length * breadth
    patch = ((dense & (breadth > 12)) | (pieces.thickness > 5))[pieces.owners]
    if patch.any():
        bare = cv2.blur(grey, (3, 3))
        bare[at] = 255
        ground = np.where(patch, sample_around(pieces, bare, reach).min(axis=0), ground)
    alike = ground < core + 0.3 * (paper[at] - core)
    open_length = pieces.mean(alike) * pieces.area / np.minimum(reach, pieces.thickness)
    return (open_length >= 0.15 * pieces.outline) | _fingers(pieces, grey, paper)


def _fingers(pieces: Pieces, grey: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """Mark the thick bars that open at full width into a broad shadow of their own shade."""
    thick = pieces.thickness > _THINNEST_FINGER
    if not thick.any():
        return thick
    bars = pieces.only(thick)
    shade = bars.mean(grey[bars.ys, bars.xs])[bars.owners]
    depth = bars.mean(paper[bars.ys, bars.xs])[bars.owners] - shade
    near, far = (sample_around(bars, paper, share * bars.thickness) for share in (0.5, 2))
    opening = (np.maximum(near, far) < shade + 0.25 * depth).any(axis=0)
    thick[thick] = bars.mean(opening) * bars.area > 0.2 * bars.thickness**2
    return thick


def shaded_paper(
    pieces: Pieces, shade: np.ndarray, grey: np.ndarray, paper: np.ndarray
) -> np.ndarray | None:
    """Take the pieces of `shade` that have strokes in them for paper; None if there are none.

    The shadow of a finger is narrow enough to pass for ink, and makes one piece with the glyphs
    that it falls on. Measured against a window just wider than the pen, they stand out again.
    """
    if not shade.any() or not np.any(pieces.strokes & ~shade):
        return None
    writing = pieces.only(~shade)
    level, pen = 0.6 * ink_level(writing), writing.pen
    stroke = 0.5 * pen * writing.glyph_size
    shadows = pieces.only(shade & (pieces.peak > level) & (pieces.area > stroke))
    if not len(shadows):
        return None
    close, at = bare_paper(grey, round(3 * pen) + 2, cropped=False), (shadows.ys, shadows.xs)
    inked = (grey[at] < close[at] * (1 - level / 255)) & (close[at] > 0.2 * paper.max())
    shadows = shadows.only(shadows.mean(inked) * shadows.area > stroke)
    if not len(shadows):
        return None
    within = np.zeros_like(grey)
    within[shadows.ys, shadows.xs] = 1
    return np.where(cv2.dilate(within, square(round(3 * pen))), close, paper)


def sample_around(pieces: Pieces, image: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Sample the image on the four sides of each pixel of ink, as far off as its piece's reach."""
    samples = np.empty((4, len(pieces.xs)), np.uint8)
    reach = np.repeat(reach.astype(int), pieces.area)
    _sample_around(np.require(image, requirements=["C", "W"]), pieces.xs, pieces.ys, reach, samples)
    return samples


@kernel
def _sample_around(
    image: np.ndarray, xs: np.ndarray, ys: np.ndarray, reach: np.ndarray, samples: np.ndarray
) -> None:
    height, width = image.shape
    for pixel in range(len(xs)):
        x, y, far = xs[pixel], ys[pixel], reach[pixel]
        samples[0, pixel] = image[max(y - far, 0), x]
        samples[1, pixel] = image[min(y + far, height - 1), x]
        samples[2, pixel] = image[y, max(x - far, 0)]
        samples[3, pixel] = image[y, min(x + far, width - 1)]
