"""Take stains and show-through off the pieces, also where they touch the writing.

Being faint does not make a mark a stain: pencil beside print is faint, and so is a pen that runs
dry. But those end at a crisp edge on clean paper, while a stain fades into a haze of its own kind.
"""

import cv2
import numpy as np

from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces

# Steepness is that of an edge, as a share of the pen's usual one. A stroke is followed as far as
# the first level, if on average it reaches the second.
_STEEP_PIXEL, _STEEP_PIECE = 0.3, 0.42
# The same for a fainter edge, whose height is measured against the haze around it.
_CLEAR_PIXEL, _CLEAR_PIECE = 15, 22
# Faint ink is a second pen where most of its edges are nearly as crisp as those of the first.
_NEARLY, _MOST = 0.85, 0.55
# With less faint ink than this share, a page is clean.
_FEW_FAINT = 0.06


def without_stains(pieces: Pieces, darkness: np.ndarray, level: float) -> Pieces:
    """Keep the ink that is dark, has steep or crisp edges, or stands clear of its paper.

    `level` is the darkness of the page's pen at its darkest.
    """
    if np.mean(pieces.darkness < 0.25 * level) < _FEW_FAINT:
        return pieces
    at, dark = (pieces.ys, pieces.xs), pieces.darkness > 0.45 * level
    pen = Pieces.of(_mask(pieces, dark, darkness.shape), darkness).pen
    smooth = cv2.GaussianBlur(darkness, (0, 0), max(0.7, 0.15 * pen))
    slopes = _slopes(smooth)
    slope, peak = (_highest(image, max(5, 1.2 * pen + 2))[at] for image in (slopes, darkness))
    steep, usual_peak = slope / max(np.median(slope[dark]), 1), np.median(peak[dark])
    bold = (steep > _STEEP_PIXEL) | (peak > 0.7 * usual_peak)

    haze = _haze(pieces, pieces.darkness > 0.5 * peak, darkness, round(6 * pen))
    clear = steep * usual_peak / np.maximum(haze, 0.5)

    inked = _mask(pieces, np.ones_like(dark), darkness.shape).view(np.uint8)
    rim = cv2.erode(inked, square(3), borderValue=0)[at] == 0
    crispness = slopes[at] / (_highest(smooth, 3 * pen + 2)[at] + 1.0)
    crisp = crispness > _NEARLY * np.median(crispness[rim & bold] if np.any(rim & bold) else 0)
    clear[_share_nearby(pieces, crisp, rim & (steep < _STEEP_PIECE), 20 * pen) > _MOST] = np.inf

    kept = (bold | (clear > _CLEAR_PIXEL)) & (pieces.darkness - haze > 0.4 * (peak - haze))
    strokes = Pieces.of(_mask(pieces, kept, darkness.shape), darkness)
    if not len(strokes):
        return strokes
    merit = np.zeros(darkness.shape, np.float32)
    merit[at] = np.minimum(np.maximum(steep / _STEEP_PIECE, clear / _CLEAR_PIECE), 2)
    return strokes.only(strokes.mean(merit[strokes.ys, strokes.xs]) > 1)


def _mask(pieces: Pieces, kept: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    mask = np.zeros(shape, bool)
    mask[pieces.ys[kept], pieces.xs[kept]] = True
    return mask


def _highest(image: np.ndarray, within: float) -> np.ndarray:
    return cv2.dilate(image, square(round(within)))


def _slopes(image: np.ndarray) -> np.ndarray:
    """Give the length of the gradient to within 4%, in bytes."""
    dx, dy = (
        cv2.convertScaleAbs(cv2.Sobel(image, cv2.CV_16S, *order), alpha=0.35)
        for order in ((1, 0), (0, 1))
    )
    return cv2.addWeighted(cv2.max(dx, dy), 0.96, cv2.min(dx, dy), 0.4, 0)


def _haze(pieces: Pieces, solid: np.ndarray, darkness: np.ndarray, reach: int) -> np.ndarray:
    """Give each pixel the mean darkness of what lies near it and is not beside a `solid` pixel."""
    at, size = (pieces.ys, pieces.xs), (reach | 1, reach | 1)
    bare = cv2.erode((~_mask(pieces, solid, darkness.shape)).view(np.uint8), square(3))
    total, share = (cv2.boxFilter(each, cv2.CV_32F, size)[at] for each in (darkness * bare, bare))
    return total / (share + 0.01)


def _share_nearby(pieces: Pieces, ayes: np.ndarray, voters: np.ndarray, cell: float) -> np.ndarray:
    """Give each pixel the share of `ayes` among the `voters` in the cells around its own."""
    rows, cols = pieces.ys // round(cell), pieces.xs // round(cell)
    shape = rows.max() + 1, cols.max() + 1
    places = rows * shape[1] + cols
    won, cast = (
        cv2.blur(np.bincount(places, votes, shape[0] * shape[1]).reshape(shape), (5, 3))
        for votes in (ayes & voters, voters)
    )
    return (won / (cast + 1e-3))[rows, cols]
