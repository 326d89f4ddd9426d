"""Describe running writing by many small patches of its strokes, at a scale set by the ink."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glyphwise.features.planes import DIRECTIONS, direction_planes, gaussian_pools
from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces, weighted_quantile
from glyphwise.imaging.skew import level
from glyphwise.layout.tracks import rough_skew

_SIDE, _CELLS = 24, 4
PATCH_LENGTH = DIRECTIONS * _CELLS**2
# In the pixels of a patch: the writing's unit, and the blur of every pen, its own width included.
_UNIT, _BLUR = 8.0, 1.1
_PATCHES_A_UNIT, _MOST_PATCHES = 5, 4000
# Patches in different blocks seldom overlap.
_BLOCK = 3 * _SIDE
_BATCH = 32
# Writing too small to tell hands apart is not magnified without end.
_LEAST_UNIT, _MOST_PIXELS = 2.0, 40_000_000


class Patches(NamedTuple):
    """A fair sample of some writing.

    Attributes
    ----------
    rows : ndarray of float32, shape (n, 128)
    halves : ndarray of bool, shape (n,)
        Splits the writing like a chessboard. The halves differ by chance alone.
    length : float
        Of all the strokes, in units. A small letter has about six.
    """

    rows: np.ndarray
    halves: np.ndarray
    length: float


def find_unit(pieces: Pieces) -> float:
    """Measure the size of the writing in pixels: about two thirds of a small letter's height.

    Broken strokes spoil the height of the pieces, and wide spacing the distance between strokes,
    but seldom both. Neither needs more than a few words.
    """
    rises = pieces.mean(np.abs(pieces.ys - pieces.mean(pieces.ys)[pieces.owners])) + 0.3
    weights = pieces.outline * (pieces.strokes + 1e-6)
    low, high = (weighted_quantile(rises, weights, end) for end in (0.15, 0.85))
    usual = np.clip(rises, low, high)
    rise = np.exp(np.average(np.log(usual), weights=weights))

    places = np.sort(pieces.ys.astype(np.int64) << 32 | pieces.xs)
    gaps = np.sort(np.diff(places[np.diff(places, prepend=-2) > 1]))
    gaps = gaps[gaps < 1 << 31]
    gaps = gaps[len(gaps) // 10 : len(gaps) * 6 // 10]
    gap = np.exp(np.log(gaps).mean()) if len(gaps) else np.inf
    return max(float(np.sqrt(rise * min(gap, 3 * rise))), _LEAST_UNIT)


def sample_patches(pieces: Pieces, unit: float) -> Patches:
    """Describe patches around points of the ink, whatever its darkness and the width of its pen."""
    ink, xs, ys = _redrawn(pieces, unit)
    length = float(pieces.outline.sum() / 2 / unit)
    count = min(int(_PATCHES_A_UNIT * length) + 1, _MOST_PATCHES, len(xs))
    chosen = np.sort(np.random.default_rng(0).choice(len(xs), count, replace=False))
    xs, ys = xs[chosen].astype(int), ys[chosen].astype(int)
    patches = sliding_window_view(ink, (_SIDE, _SIDE))[ys, xs]
    rows, pools = np.empty((count, PATCH_LENGTH), np.float32), gaussian_pools(_SIDE, _CELLS)
    for start in range(0, count, _BATCH):
        batch = slice(start, start + _BATCH)
        rows[batch] = direction_planes(patches[batch], pools, pools).reshape(PATCH_LENGTH, -1).T
    rows /= rows.sum(axis=1, keepdims=True) + 1e-6
    return Patches(np.sqrt(rows), (xs // _BLOCK + ys // _BLOCK) % 2 > 0, length)


def _redrawn(pieces: Pieces, unit: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Draw the ink level, evenly dark and at one scale. Give the corner of each pixel's patch."""
    xs, ys = pieces.xs - pieces.xs.min(), pieces.ys - pieces.ys.min()
    ink = np.zeros((ys.max() + 1, xs.max() + 1), np.uint8)
    ink[ys, xs] = pieces.darkness
    ink = cv2.divide(ink, cv2.dilate(ink, square(int(2 * pieces.pen))), scale=255)

    skew = rough_skew(pieces, 3 * unit)
    along, across = level(xs, ys, skew)
    zoom = min(_UNIT / unit, np.sqrt(_MOST_PIXELS / ((np.ptp(along) + 1) * (np.ptp(across) + 1))))
    # Every pen ends up equally blurred, and blurring first keeps thin strokes whole.
    blur = np.sqrt(max(_BLUR**2 - (pieces.pen * zoom) ** 2 / 12, 0.2)) / zoom
    ink = cv2.GaussianBlur(ink, (0, 0), blur, borderType=cv2.BORDER_CONSTANT)
    cos, sin, left, top = np.cos(skew), np.sin(skew), along.min(), across.min()
    warp = zoom * np.array([[cos, sin, -left], [-sin, cos, -top]])
    warp[:, 2] += _SIDE / 2
    along, across = zoom * (along - left) + 0.5, zoom * (across - top) + 0.5
    size = int(along.max()) + _SIDE, int(across.max()) + _SIDE
    return cv2.warpAffine(ink, warp, size), along, across
