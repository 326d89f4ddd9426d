"""Tell writing from what only looks dark and narrow: edges, corners of shadows, ruled lines."""

import cv2
import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces
from glyphwise.parallel import kernel

_MOST_SAMPLES = 12_000
_SHALLOWEST = 7  # Grey levels.
_THINNEST_FINGER = 12  # Pixels.


def without_shade(pieces: Pieces, grey: np.ndarray, paper: np.ndarray) -> Pieces:
    """Drop the narrow ends of dark regions.

    Ink is darker than the ground on every side. The corner of a shadow runs on into its like.
    """
    if not len(pieces):
        return pieces
    at = pieces.ys, pieces.xs
    core = cv2.erode(grey, square(3))[at].astype(np.float32)
    reach = np.maximum(4, pieces.thickness / 3).astype(int)
    ground = _around(pieces, paper, reach).min(axis=0)
    # A patch may also fade away on one side. So may a fine stroke, which must not be judged so.
    length, breadth = pieces.axes
    dense = pieces.area > np.where(pieces.frayed, 0.15, 0.4) * length * breadth
    patch = ((dense & (breadth > 12)) | (pieces.thickness > 5))[pieces.owners]
    if patch.any():
        bare = cv2.blur(grey, (3, 3))
        bare[at] = 255
        ground = np.where(patch, _around(pieces, bare, reach).min(axis=0), ground)
    alike = ground < core + 0.3 * (paper[at] - core)
    open_length = pieces.mean(alike) * pieces.area / np.minimum(reach, pieces.thickness)
    return pieces.only((open_length < 0.15 * pieces.outline) & ~_fingers(pieces, grey, paper))


def _fingers(pieces: Pieces, grey: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """Mark the thick bars that open at full width into a broad shadow of their own shade."""
    thick = pieces.thickness > _THINNEST_FINGER
    if not thick.any():
        return thick
    bars = pieces.only(thick)
    shade = bars.mean(grey[bars.ys, bars.xs])[bars.owners]
    depth = bars.mean(paper[bars.ys, bars.xs])[bars.owners] - shade
    near, far = (_around(bars, paper, share * bars.thickness) for share in (0.5, 2))
    opening = (np.maximum(near, far) < shade + 0.25 * depth).any(axis=0)
    thick[thick] = bars.mean(opening) * bars.area > 0.2 * bars.thickness**2
    return thick


def without_edges(pieces: Pieces, paper: np.ndarray) -> Pieces:
    """Drop the edges of sheets, dark margins, and lone ruled lines."""
    if not len(pieces):
        return pieces
    height, width = paper.shape
    x0, y0, x1, y1 = pieces.boxes.T
    length, breadth = pieces.axes
    at_border = pieces.at_border(paper.shape)
    # A line with writing on it is not straight in this sense, so that writing is never dropped.
    straight = (length > 6 * breadth) & (pieces.outline < 3.2 * length)

    # Ink has the same paper on both sides. An edge has not.
    around = _around(pieces, paper, 1.5 * pieces.thickness + 2)
    step = 255 * (1 - around.min(axis=0) / np.maximum(around.max(axis=0), 1))
    least = np.where(at_border, 0.5, 0.9) * pieces.mean(pieces.darkness)
    on_step = pieces.mean(step > least[pieces.owners])
    edge = on_step > np.where(at_border | straight, 0.5, 0.7)

    to_border = np.minimum(
        np.minimum(pieces.xs, width - 1 - pieces.xs), np.minimum(pieces.ys, height - 1 - pieces.ys)
    )
    depth = np.maximum.reduceat(to_border, pieces.starts) + 1
    hugging = pieces.mean(to_border) < 1.5 * pieces.thickness
    edge |= at_border & hugging & (depth < 0.15 * min(height, width))

    across = (x1 - x0 > 0.6 * width) | (y1 - y0 > 0.95 * height)
    rule = straight & across & (length > 25 * breadth)
    edge |= rule & (length > min(height, width) / 2) & (min(height, width) > 8 * breadth)
    strokes = (length < 25 * breadth) & (length > 3 * pieces.thickness)
    writing = pieces.only(~edge & ~(at_border & straight) & strokes)
    if len(writing):
        size = writing.glyph_size
        edge |= straight & (length > 12 * breadth) & (length > 4 * size)
        edge |= at_border & straight & (length > 2 * size)
        edge |= at_border & straight & (x1 - x0 > np.maximum(25 * breadth, 0.7 * size))
        edge |= at_border & (length > 5 * breadth) & (pieces.peak < 0.6 * ink_level(writing))
        edge |= at_border & (pieces.thickness > 3 * writing.pen)
    return pieces.only(~edge)


def without_stray_light(pieces: Pieces, grey: np.ndarray) -> Pieces:
    """Drop the ragged patches that are no valleys in the grey, and everything if nothing is one.

    A stroke is darker than both of its sides by much more than they differ. Noise, the rim of a
    shadow and the corner of a sheet are not, however dark they look once the light is flattened.
    """
    if not len(pieces):
        return pieces
    step = 1 + len(pieces.xs) // _MOST_SAMPLES
    owners, xs, ys = pieces.owners[::step], pieces.xs[::step] + 1, pieces.ys[::step] + 1
    smooth = np.pad(cv2.GaussianBlur(grey, (3, 3), 0), 1, constant_values=grey.max())
    reach = np.minimum(pieces.thickness + 3, max(grey.shape) / 4).astype(int)[owners]
    ways = np.array([(1, 0), (0, 1), (1, 1), (1, -1)])
    dx, dy = (np.stack([ways, -ways])[:, :, axis, None] * reach for axis in (0, 1))
    sides = smooth[np.clip(ys + dy, 0, len(smooth) - 1), np.clip(xs + dx, 0, grey.shape[1] + 1)]
    sides = sides.astype(np.float32)
    across = sides.min(axis=0).argmax(axis=0)
    low, high = np.sort(sides[:, across, np.arange(len(xs))], axis=0)
    depth = low - smooth[ys, xs]
    counts = np.bincount(owners, minlength=len(pieces))

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(owners, values, len(pieces)) / np.maximum(counts, 1)

    grain = mean(np.minimum(high - low, np.abs(depth)))
    valley = mean(depth > np.maximum(_SHALLOWEST, 2 * grain[owners]))
    sure = (valley > 0.5) & (pieces.extent > min(8, max(grey.shape) / 3))
    ragged = (valley < 0.15) & (pieces.area > 150) & (counts > 10)
    return pieces.only(~ragged & sure.any())


def without_margins(pieces: Pieces, shape: tuple[int, ...]) -> Pieces:
    """Drop what is faint, thick or very long at the border of an image cropped to its writing."""
    if not len(pieces):
        return pieces
    length, breadth = pieces.axes
    faint = pieces.peak < 0.55 * ink_level(pieces)
    thick = pieces.thickness > 3 * pieces.pen
    long = (length > 12 * breadth) & (length > 2.5 * min(shape)) & (min(shape) > 4 * breadth)
    return pieces.only(~(pieces.at_border(shape) & (faint | thick | long)))


def _around(pieces: Pieces, image: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Sample the image on the four sides of each pixel of ink, as far off as its piece's reach."""
    samples = np.empty((4, len(pieces.xs)), np.uint8)
    reach = np.repeat(reach.astype(int), pieces.area)
    _sample_around(np.require(image, requirements="CW"), pieces.xs, pieces.ys, reach, samples)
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


def find_grids(pieces: Pieces) -> np.ndarray:
    """Mark the pieces that enclose many rectangular cells, each far wider than its walls."""
    grids = np.zeros(len(pieces), bool)
    for piece in np.flatnonzero(pieces.outline > 150 * pieces.thickness).tolist():
        x0, y0, x1, y1 = pieces.boxes[piece]
        drawn = np.zeros((y1 - y0, x1 - x0), np.uint8)
        pixels = pieces.pixels(piece)
        drawn[pieces.ys[pixels] - y0, pieces.xs[pixels] - x0] = 1
        contours, family = cv2.findContours(drawn, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        holes = (contours[index] for index in np.flatnonzero(family[0, :, 3] >= 0).tolist())
        cells = 0
        for hole in holes:
            sides = cv2.minAreaRect(hole)[1]
            wide = min(sides) > 4 * pieces.thickness[piece]
            cells += wide and cv2.contourArea(hole) > 0.88 * sides[0] * sides[1]
        grids[piece] = cells > 4  # 田 has four.
    return grids
