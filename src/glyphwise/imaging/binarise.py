"""Choose the pixels that are ink, on a page whose light has been flattened."""

import cv2
import numpy as np

from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces, weighted_quantile
from glyphwise.imaging.pinholes import without_pinholes
from glyphwise.imaging.stains import without_stains

# Darkness runs from 0 to 255. Compression alone leaves marks up to about the first level.
_FAINTEST_TRACE = 7
_FAINTEST_STROKE = 18
# Show-through, creases and smudges stay under this.
_SURELY_INK = 40
_PALE = 0.75  # Of the level of the page's pen.
_LARGEST_SPECK = 10  # Pixels.


def binarise(darkness: np.ndarray, grain: np.ndarray, window: int) -> Pieces:
    """Find the pieces that stand out from the paper's grain.

    No one threshold serves a pen that fades within a stroke. Each pixel is instead compared
    with the darkest near it (after Bernsen, "Dynamic thresholding of grey-level images"), and a
    piece is kept whole if any part of it is dark enough.
    """
    smooth = cv2.GaussianBlur(darkness, (3, 3), 0)
    beside = cv2.dilate(darkness, square(5))
    nearby = cv2.dilate(smooth, square(window // 2))
    mask = darkness > cv2.addWeighted(beside, 0.4, beside, 0, 0)
    mask &= smooth > cv2.max(
        cv2.addWeighted(nearby, 0.17, nearby, 0, 0), np.maximum(grain, _FAINTEST_TRACE)
    )
    pieces = Pieces.of(mask, darkness)
    if not len(pieces):
        return pieces
    at = pieces.ys, pieces.xs
    strong = (smooth[at] > 2.5 * grain[at]) & (pieces.darkness >= _FAINTEST_STROKE)
    kept = pieces.mean(strong) * pieces.area >= np.maximum(2, 0.05 * pieces.area)
    # Among a million pixels of noise, some are strong by chance. None is this clear.
    clear = pieces.mean(strong & (smooth[at] > 3.5 * grain[at])) * pieces.area >= 4
    return pieces.only(kept & clear.any())


def clean(pieces: Pieces, darkness: np.ndarray) -> Pieces:
    """Take stains and show-through off the pieces, and fill the holes in grainy strokes."""
    if not len(pieces):
        return pieces
    pieces = _without_dust_storm(pieces)
    return without_pinholes(without_stains(pieces, darkness, ink_level(pieces)), darkness.shape)


def _without_dust_storm(pieces: Pieces) -> Pieces:
    """Drop the specks around one bold word, where they are so many that they pass for writing."""
    largest = pieces.area.argmax()
    if (
        pieces.area[largest] < 0.7 * pieces.area.sum()
        or np.median(pieces.peak) > 0.4 * pieces.peak[largest]
        or pieces.glyph_size > _LARGEST_SPECK
    ):
        return pieces
    return pieces.only(pieces.area >= min(4 * pieces.thickness[largest] ** 2, pieces.area.max()))


def ink_level(pieces: Pieces) -> float:
    """Give the darkness of the page's pen at its darkest."""
    return weighted_quantile(pieces.peak, pieces.peak * pieces.weight, 0.5)


def despeckle(pieces: Pieces) -> Pieces:
    """Drop what is much fainter than the writing, or much smaller than a dot of its pen."""
    if not len(pieces):
        return pieces
    level = _levels(pieces, pieces.glyph_size)
    # A pen that runs dry grows faint, but its strokes keep their width.
    stroke = (pieces.peak >= _SURELY_INK) & (pieces.thickness > 0.6 * pieces.pen) & ~pieces.frayed
    kept = stroke | (pieces.peak >= 0.35 * level)
    pieces = pieces.only(kept)
    pieces = pieces.only(pieces.area * pieces.peak >= 0.2 * pieces.pen**2 * level[kept])
    # Dust beside a stroke may be a crumb of it.
    dust = is_dust(pieces, pieces.glyph_size, faint_up_to=0.3)
    cell = max(1, round(0.15 * pieces.glyph_size))
    rows, cols = pieces.ys // cell, pieces.xs // cell
    inked = np.zeros((rows.max() + 1, cols.max() + 1), np.uint8)
    solid = ~dust[pieces.owners]
    inked[rows[solid], cols[solid]] = 1
    return pieces.only(pieces.mean(cv2.dilate(inked, square(3))[rows, cols]) > 0)


def is_dust(pieces: Pieces, heights: np.ndarray | float, faint_up_to: float) -> np.ndarray:
    """Mark what is too small or too faint to have been meant, beside glyphs of these heights."""
    size, darkness = pieces.extent / heights, pieces.peak / _levels(pieces, heights)
    tiny = (size < 0.09) & (pieces.area * darkness < 0.6 * pieces.pen**2)
    return tiny | ((size < faint_up_to) & (darkness < 0.42))


def _levels(pieces: Pieces, heights: np.ndarray | float) -> np.ndarray:
    """Give each piece the level of the page's pen, or of a pale pen that wrote right beside it.

    A decimal point in pencil is as faint as dust would be beside print.
    """
    level = ink_level(pieces)
    pale = (pieces.peak < _PALE * level) & (pieces.peak >= _SURELY_INK)
    pale &= (pieces.extent > 0.6 * heights) & (pieces.thickness > 0.4 * pieces.pen)
    if not pale.any():
        return np.full(len(pieces), level)
    cell = max(1, round(0.2 * float(np.median(pieces.extent[pale]))))
    rows, cols = pieces.ys // cell, pieces.xs // cell
    levels = np.full((rows.max() + 1, cols.max() + 1), level, np.float32)
    own = pale[pieces.owners]
    levels[rows[own], cols[own]] = pieces.peak[pieces.owners[own]]
    nearby = cv2.erode(levels, np.ones((5, 9), np.uint8))[rows, cols]
    # A glyph cannot vouch for itself.
    return np.where(pale, level, np.minimum.reduceat(nearby, pieces.starts))
