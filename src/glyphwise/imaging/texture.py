"""Leave out the grain of a desk or a cloth, also where it is as bright as the sheet."""

import cv2
import numpy as np

from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces, weighted_quantile

_THUMBNAIL_SIDE, _WINDOW = 300, 15
# Roughness is the usual darkness of the ground, from 0 to 255.
_ROUGHEST_PAPER = 18
# A piece's clarity is its darkness over the roughness around it. Grain is hardly darker than that.
_CLEAREST_GRAIN, _SURELY_CLEAR = 2.6, 5.0


def without_texture(pieces: Pieces, grey: np.ndarray, paper: np.ndarray) -> Pieces:
    """Drop the pieces that lie in a rough ground beside a smooth sheet.

    A stained or densely written page is rough too. So the smooth part must have the outline of a
    sheet, and what lies beyond it must stand out far less than the writing on it.
    """
    if len(pieces) < 20 or min(grey.shape) < 4 * _WINDOW:
        return pieces
    step = max(1, min(max(grey.shape) // _THUMBNAIL_SIDE, min(grey.shape) // (2 * _WINDOW)))
    light = np.maximum(paper[::step, ::step], 1)
    darkness = cv2.divide(cv2.subtract(light, grey[::step, ::step]), light, scale=255)
    roughness = cv2.medianBlur(darkness, _WINDOW)
    if (sheet := _smooth_sheet(roughness <= _ROUGHEST_PAPER)) is None:
        return pieces
    at = pieces.ys // step, pieces.xs // step
    off = pieces.mean(sheet[at]) < 0.5
    if not off.any():
        return pieces
    clarity = pieces.mean(pieces.darkness) / (pieces.mean(roughness[at]) + 1)
    rim = ~off & (pieces.mean(cv2.erode(sheet, square(_WINDOW))[at]) < 0.5)
    grain = weighted_quantile(clarity[off], pieces.outline[off], 0.5)
    on = pieces.strokes & ~off & ~rim
    writing = weighted_quantile(clarity[on], pieces.outline[on], 0.75) if on.any() else np.inf
    if grain > min(_CLEAREST_GRAIN, writing / 2.5) or not (on.any() or off.sum() > 100):
        return pieces
    # The window blurs the sheet's outline, so along it a piece is judged by its nearest ground.
    nearest = cv2.dilate(cv2.medianBlur(darkness, _WINDOW // 2), square(3))
    murky = pieces.mean(pieces.darkness) < 1.5 * _CLEAREST_GRAIN * pieces.mean(nearest[at])
    murky &= clarity < 0.7 * writing
    # What lies on a far brighter ground than the grain is on the sheet, however near its edge.
    ground = pieces.mean(paper[pieces.ys, pieces.xs])
    murky &= (ground < 1.5 * np.median(ground[off])) | ~pieces.strokes
    clear = clarity > max(_SURELY_CLEAR, 0.5 * writing)
    return pieces.only(np.where(off, clear, ~rim | ~murky))


def _smooth_sheet(smooth: np.ndarray) -> np.ndarray | None:
    """Mark the largest smooth region, if it is large and nearly convex."""
    if smooth.mean() > 0.97:
        return None
    opened = cv2.morphologyEx(smooth.view(np.uint8), cv2.MORPH_OPEN, square(_WINDOW))
    contours, _ = cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return None
    outline = max(contours, key=cv2.contourArea)
    hull, area = cv2.convexHull(outline), cv2.contourArea(outline)
    if area < 0.12 * smooth.size or area < 0.85 * cv2.contourArea(hull):
        return None
    sheet = np.zeros(smooth.shape, np.uint8)
    cv2.fillConvexPoly(sheet, hull, 1)
    return sheet
