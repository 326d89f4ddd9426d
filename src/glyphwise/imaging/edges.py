"""Tell writing from what only looks dark and narrow: edges, margins, ruled lines."""

import cv2
import numpy as np

from glyphwise.imaging.bars import find_headlines, find_underlines
from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.shade import sample_around

_MOST_SAMPLES = 12_000
_SHALLOWEST = 7  # Grey levels.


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
    around = sample_around(pieces, paper, 1.5 * pieces.thickness + 2)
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
    rule &= (length > min(height, width) / 2) & (min(height, width) > 8 * breadth)
    strokes = (length < 25 * breadth) & (length > 3 * pieces.thickness)
    writing = pieces.only(~edge & ~(at_border & straight) & strokes)
    if len(writing):
        size = writing.glyph_size
        rule |= straight & (length > 12 * breadth) & (length > 4 * size)
        rule &= ~find_headlines(pieces, rule & ~at_border, writing)
        rule |= find_underlines(pieces, straight & ~rule, writing)
        edge |= at_border & straight & (length > 2 * size)
        edge |= at_border & straight & (x1 - x0 > np.maximum(25 * breadth, 0.7 * size))
        edge |= at_border & (length > 5 * breadth) & (pieces.peak < 0.6 * ink_level(writing))
        edge |= at_border & (pieces.thickness > 3 * writing.pen)
    return pieces.only(~edge & ~rule)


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
    # A stroke on the edge of a shadow has unlike sides, but is far darker than either.
    ragged &= mean(depth) < 0.25 * mean(low)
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


def find_grids(pieces: Pieces) -> np.ndarray:
    """Mark the pieces that enclose many rectangular cells, each far wider than its walls."""
    grids = np.zeros(len(pieces), bool)
    for piece in np.flatnonzero(pieces.outline > 150 * pieces.thickness).tolist():
        drawn = pieces.mask(piece)
        contours, family = cv2.findContours(drawn, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        holes = (contours[index] for index in np.flatnonzero(family[0, :, 3] >= 0).tolist())
        cells = 0
        for hole in holes:
            sides = cv2.minAreaRect(hole)[1]
            wide = min(sides) > 4 * pieces.thickness[piece]
            cells += wide and cv2.contourArea(hole) > 0.88 * sides[0] * sides[1]
        grids[piece] = cells > 4  # 田 has four.
    return grids
