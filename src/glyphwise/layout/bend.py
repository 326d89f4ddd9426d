"""Measure the curve that the lines of a page share, as on a bent sheet or near a book's fold."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_STRIP = 2  # Glyphs.
_BINS_A_GLYPH = 8
_LONGEST_STEP = 5  # Bins, from one strip to the next.
_MEMORY = 0.6
_FEWEST_GLYPHS = 10
# A bend is believed if it lines the glyphs up this much better. Some bend always helps a little.
_LEAST_GAIN = 1.25
_MOST_CELLS = 1_000_000


def find_bend(boxes: np.ndarray, size: float, along: np.ndarray) -> np.ndarray:
    """Give how far the lines have sunk at the places `along` them, from levelled boxes of glyphs.

    Each upright strip of the page is slid up or down until its glyphs continue those before it.
    """
    straight = np.zeros(len(along))
    if len(boxes) < _FEWEST_GLYPHS:
        return straight
    xs, ys = (boxes[:, :2] + boxes[:, 2:]).T / 2
    strips = ((xs - xs.min()) / (_STRIP * size)).astype(int)
    if strips.max() < 2 or strips.max() * np.ptp(ys) * _BINS_A_GLYPH > _MOST_CELLS * size:
        return straight
    strips = np.unique(strips, return_inverse=True)[1]
    profiles = _profiles(strips, ys / size)
    steps = np.arange(-_LONGEST_STEP, _LONGEST_STEP + 1)
    shifts, before = [0], profiles[0]
    for profile in profiles[1:]:
        matches = sliding_window_view(np.pad(profile, _LONGEST_STEP), len(profile)) @ before
        step = steps[np.argmax((matches + 1e-3) * (1 - 0.008 * steps**2))]
        shifts.append(shifts[-1] + step)
        before = _MEMORY * np.roll(before, step) + profile
    places = np.bincount(strips, xs) / np.bincount(strips)
    sunk = (np.array(shifts) - np.median(shifts)) * (size / _BINS_A_GLYPH)
    sunk[1:-1] = np.convolve(sunk, [0.25, 0.5, 0.25], "same")[1:-1]
    flat, bent = (
        np.sum(_profiles(np.zeros_like(strips), each / size) ** 2)
        for each in (ys, ys - np.interp(xs, places, sunk))
    )
    return np.interp(along, places, sunk) if bent > _LEAST_GAIN * flat else straight


def _profiles(strips: np.ndarray, ys: np.ndarray) -> np.ndarray:
    bins = ((ys - ys.min() + 2) * _BINS_A_GLYPH).astype(int)
    counts = np.zeros((strips.max() + 1, bins.max() + 2 * _BINS_A_GLYPH), np.float32)
    np.add.at(counts, (strips, bins), 1)
    return cv2.GaussianBlur(counts, (0, 1), 0.2 * _BINS_A_GLYPH)
