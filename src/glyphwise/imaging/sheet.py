"""Tell the writing from the sheet's surroundings, its edges and its ruling."""

import cv2
import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces

_THUMBNAIL_SIDE = 200


def on_sheet(pieces: Pieces, paper: np.ndarray) -> Pieces:
    """Drop the pieces that lie on a desk around the sheet.

    A sheet is bright and ends in a sharp step. So does the lit part of a sheet under a hard
    shadow, but a shadow seldom goes all the way round, and writing in it is as dark, for its
    paper, as the rest.
    """
    if not len(pieces):
        return pieces
    step = max(1, min(max(paper.shape) // _THUMBNAIL_SIDE, min(paper.shape)))
    small = np.ascontiguousarray(paper[::step, ::step])
    sheet, enclosed = _find_sheets(small)
    inside = pieces.mean(sheet[pieces.ys // step, pieces.xs // step]) > 0.5
    if enclosed >= 0.6:
        return pieces.only(inside)
    if inside.all() or not inside.any():
        return pieces
    return pieces.only(inside | (pieces.peak >= 0.6 * ink_level(pieces.only(inside))))


def _find_sheets(paper: np.ndarray) -> tuple[np.ndarray, float]:
    """Give a mask of the bright, sharp-edged regions, and the share of their rim that is sharp."""
    _, bright = cv2.threshold(paper, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    contours, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(contour) for contour in contours]
    least = max(0.04 * paper.size, 0.1 * max(areas, default=0))
    sheet = np.zeros_like(paper)
    for contour, area in zip(contours, areas, strict=True):
        if area >= least:
            cv2.fillConvexPoly(sheet, cv2.convexHull(contour), 1)
    inner = cv2.erode(sheet, square(3), borderValue=0)
    rim = sheet > inner
    sharp = cv2.erode(paper, square(5))[rim] < 0.7 * cv2.dilate(paper, square(5))[rim]
    in_view = np.count_nonzero(rim[1:-1, 1:-1])
    if not in_view or sharp.sum() < 0.5 * in_view:
        return np.ones_like(paper), 0.0
    return sheet, float(sharp.mean())


def without_edges(pieces: Pieces, paper: np.ndarray) -> Pieces:
    """Drop the edges of sheets and shadows, dark margins, and lone ruled lines."""
    if not len(pieces):
        return pieces
    height, width = paper.shape
    x0, y0, x1, y1 = pieces.boxes.T
    length, breadth = pieces.axes
    at_border = (x0 <= 1) | (y0 <= 1) | (x1 >= width - 1) | (y1 >= height - 1)
    # A line with writing on it is not straight in this sense, so that writing is never dropped.
    straight = (length > 6 * breadth) & (pieces.outline < 3.2 * length)

    # Ink has the same paper on both sides. An edge has not.
    on_step = pieces.mean(_paper_step(pieces, paper) > 0.4 * pieces.peak[pieces.owners])
    edge = on_step > np.where(at_border | straight, 0.5, 0.85)

    # A tight crop has writing at its border too, but then the writing fills the frame.
    to_border = np.minimum(
        np.minimum(pieces.xs, width - 1 - pieces.xs), np.minimum(pieces.ys, height - 1 - pieces.ys)
    )
    depth = np.maximum.reduceat(to_border, pieces.starts) + 1
    hugging = pieces.mean(to_border) < 1.5 * pieces.thickness
    edge |= at_border & hugging & (depth < 0.15 * min(height, width))

    rule = (
        straight & (length > 25 * breadth) & ((x1 - x0 > 0.6 * width) | (y1 - y0 > 0.95 * height))
    )
    edge |= rule & (length > min(height, width) / 2) & (min(height, width) > 8 * breadth)
    writing = pieces.only(~edge & ~(at_border & straight) & (length < 25 * breadth))
    if len(writing):
        size = writing.glyph_size
        edge |= straight & (length > 12 * breadth) & (length > 4 * size)
        edge |= at_border & straight & (length > 2 * size)
        edge |= at_border & (pieces.thickness > 3 * writing.pen)
    return pieces.only(~edge)


def _paper_step(pieces: Pieces, paper: np.ndarray) -> np.ndarray:
    """Give, on the scale of darkness, how much the paper changes across each pixel of ink."""
    reach = (1.5 * pieces.thickness + 2).astype(int)[pieces.owners]
    height, width = paper.shape
    around = np.stack(
        [paper[np.clip(pieces.ys + way * reach, 0, height - 1), pieces.xs] for way in (-1, 1)]
        + [paper[pieces.ys, np.clip(pieces.xs + way * reach, 0, width - 1)] for way in (-1, 1)]
    )
    return 255 * (1 - around.min(axis=0) / np.maximum(around.max(axis=0), 1))


def find_grids(pieces: Pieces) -> np.ndarray:
    """Mark the pieces that enclose many rectangular cells, each far wider than its walls."""
    grids = np.zeros(len(pieces), bool)
    for piece in np.flatnonzero(pieces.outline > 150 * pieces.thickness):
        x0, y0, x1, y1 = pieces.boxes[piece]
        drawn = np.zeros((y1 - y0, x1 - x0), np.uint8)
        pixels = pieces.pixels(piece)
        drawn[pieces.ys[pixels] - y0, pieces.xs[pixels] - x0] = 1
        contours, family = cv2.findContours(drawn, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        holes = (contours[index] for index in np.flatnonzero(family[0, :, 3] >= 0))
        cells = 0
        for hole in holes:
            sides = cv2.minAreaRect(hole)[1]
            wide = min(sides) > 4 * pieces.thickness[piece]
            cells += wide and cv2.contourArea(hole) > 0.88 * sides[0] * sides[1]
        grids[piece] = cells > 4  # 田 has four.
    return grids
