"""Find the sheet, and leave out what lies around it."""

import cv2
import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces

_THUMBNAIL_SIDE = 200
_LIT, _SHADED = 1, 2


def on_sheet(pieces: Pieces, paper: np.ndarray) -> Pieces:
    """Drop the pieces that lie on a desk around the sheet.

    A sheet is bright and ends in a sharp step. So does the lit part of a sheet under a hard
    shadow, so what lies beyond the step is kept if it looks like more of the same writing.
    """
    if not len(pieces):
        return pieces
    small, step = _thumbnail(paper)
    sheet, enclosed = _find_sheets(small)
    lit = pieces.mean(paper[pieces.ys, pieces.xs]) / max(np.quantile(small, 0.7), 1)
    ground = sheet[pieces.ys // step, pieces.xs // step]
    shaded = pieces.mean(ground == _SHADED) > 0.5
    dim = (lit < 0.45) & ~shaded
    inside = (pieces.mean(ground > 0) > 0.5) & ~dim
    if inside.all():
        return pieces
    level = max(ink_level(pieces.only(inside)) if inside.any() else 0, 0.7 * ink_level(pieces))
    dark = pieces.peak >= 0.6 * level
    # A shadow seldom goes all the way round, or takes most of the light.
    off = dark & ~inside & (dim | (enclosed >= 0.6))
    kept = (inside | dark) & ~off
    writing = pieces.only(kept if np.any(kept & dark) else dark)
    size, pen = pieces.axes[0] / writing.glyph_size, pieces.thickness / writing.pen
    fitting = off & (size < 3) & (pen > 0.4) & (pen < 2) & (lit > 0.2)
    fitting &= ~pieces.at_border(paper.shape)
    if pieces.weight[fitting & (size > 0.6)].sum() < 0.4 * pieces.weight[off].sum():
        return pieces.only(kept)
    return pieces.only(kept | fitting)


def find_desk(paper: np.ndarray) -> np.ndarray:
    """Give a small mask of what is surely not the sheet."""
    small, _ = _thumbnail(paper)
    sheet, enclosed = _find_sheets(small)
    dim = small < (0.75 if enclosed >= 0.6 else 0.2) * np.median(small[sheet > 0])
    return (dim & (sheet == 0)).view(np.uint8)


def find_corners(grey: np.ndarray) -> np.ndarray | None:
    """Give the x and y of the corners, clockwise from the top left, of a sheet wholly in view."""
    small, step = _thumbnail(grey)
    sheet, enclosed = _find_sheets(cv2.morphologyEx(small, cv2.MORPH_CLOSE, square(5)))
    outlines, _ = cv2.findContours(sheet, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if enclosed < 0.9 or len(outlines) != 1:
        return None
    corners = cv2.approxPolyDP(outlines[0], 0.015 * cv2.arcLength(outlines[0], True), True)[:, 0]
    if len(corners) != 4 or cv2.contourArea(corners) < 0.95 * cv2.contourArea(outlines[0]):
        return None
    dx, dy = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(dy, dx))]
    return np.roll(corners, -corners.sum(axis=1).argmin(), axis=0) * float(step)


def _thumbnail(paper: np.ndarray) -> tuple[np.ndarray, int]:
    step = max(1, min(max(paper.shape) // _THUMBNAIL_SIDE, min(paper.shape)))
    return np.ascontiguousarray(paper[::step, ::step]), step


def _find_sheets(paper: np.ndarray) -> tuple[np.ndarray, float]:
    """Give a map of the bright, sharp-edged regions, and the share of their rim that is sharp."""
    _, bright = cv2.threshold(paper, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    contours, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(contour) for contour in contours]
    least = max(0.04 * paper.size, 0.1 * max(areas, default=0))
    sheet = np.zeros_like(paper)
    for contour, area in zip(contours, areas, strict=True):
        if area >= least:
            cv2.fillConvexPoly(sheet, cv2.convexHull(contour), _LIT)
    darkest, brightest = cv2.erode(paper, square(5)), cv2.dilate(paper, square(5))
    sheet = _with_shade(sheet, paper, darkest, brightest)
    rim = (sheet > 0) & (cv2.erode(sheet, square(3), borderValue=0) == 0)
    sharp = darkest[rim] < 0.7 * brightest[rim]
    in_view = np.count_nonzero(rim[1:-1, 1:-1])
    if not in_view or sharp.sum() < 0.5 * in_view:
        return np.ones_like(paper), 0.0
    return sheet, float(sharp.mean())


def _with_shade(
    sheet: np.ndarray, paper: np.ndarray, darkest: np.ndarray, brightest: np.ndarray
) -> np.ndarray:
    """Add the parts of a sheet that lie in shadow. Unlike a desk, they end in a step down."""
    beside = cv2.dilate(sheet, square(5))
    even = ((darkest > 0.75 * brightest) & (beside == 0)).view(np.uint8)
    _, labels, measures, _ = cv2.connectedComponentsWithStats(even, connectivity=4)
    large = np.flatnonzero(measures[1:, cv2.CC_STAT_AREA] > 0.003 * paper.size) + 1
    near = cv2.dilate(beside, square(5)) > 0
    for label in large.tolist():
        region = (labels == label).view(np.uint8)
        rim = region > cv2.erode(region, square(3), borderValue=0)
        # A mat or a clipboard goes round the sheet.
        if not 0 < np.sum(rim & near) < 0.75 * np.sum(near > beside) / 2:
            continue
        falling = cv2.erode(darkest, square(5)) < 0.75 * paper
        if np.sum(rim & falling & ~near) > 0.6 * np.sum(rim & ~near):
            whole = np.zeros_like(sheet)
            points = cv2.findNonZero(cv2.max(cv2.dilate(region, square(5)), sheet))
            cv2.fillConvexPoly(whole, cv2.convexHull(points), _SHADED)
            sheet = np.where(sheet > 0, sheet, whole)
    return sheet
