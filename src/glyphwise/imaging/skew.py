"""The angle of the written lines. Coordinates are turned by it; the page itself never is."""

import cv2
import numpy as np

_ANGLES = np.radians(np.arange(-20, 20.01, 0.25))
_BINS_A_GLYPH = 8
_MOST_POINTS = 3000
_FARTHEST = 300  # Glyphs from the middle; it bounds the size of the projections.


def level(
    xs: np.ndarray, ys: np.ndarray, skew: float | np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give positions along and across lines that run down to the right by `skew` radians."""
    return xs * np.cos(skew) + ys * np.sin(skew), ys * np.cos(skew) - xs * np.sin(skew)


def find_skew(xs: np.ndarray, ys: np.ndarray, glyph_size: float) -> float:
    """Find the angle at which the centres of glyphs line up best, in radians.

    The measure is that of Baird, "The skew angle of printed documents": the energy of the
    centres' projection. A few glyphs line up at some angle by chance, so each degree has a price.
    """
    if len(xs) < 3:
        return 0.0
    near = np.abs(xs - np.median(xs)) + np.abs(ys - np.median(ys)) < _FARTHEST * glyph_size
    xs, ys = xs[near], ys[near]
    if len(xs) < 3:
        return 0.0
    step = 1 + len(xs) // _MOST_POINTS
    xs, ys = xs[::step], ys[::step]
    across = np.outer(np.cos(_ANGLES), ys) - np.outer(np.sin(_ANGLES), xs)
    bins = ((across - across.min(axis=1, keepdims=True)) * (_BINS_A_GLYPH / glyph_size)).astype(int)
    bins += _BINS_A_GLYPH
    width = bins.max() + _BINS_A_GLYPH
    places = bins + width * np.arange(len(_ANGLES))[:, None]
    profiles = np.bincount(places.ravel(), minlength=width * len(_ANGLES)).reshape(-1, width)
    bell = np.exp(-0.5 * (np.arange(-5, 6) / 1.4) ** 2)
    smooth = cv2.filter2D(profiles.astype(np.float64), -1, bell[None] / np.linalg.norm(bell))
    aligned_pairs = ((smooth**2).sum(axis=1) - len(xs)) / 2
    price = (0.6 + 0.1 * aligned_pairs.max()) * np.abs(_ANGLES) / _ANGLES[-1]
    return float(_ANGLES[np.argmax(aligned_pairs - price)])
