"""Guo and Hall, "Parallel thinning with two-subiteration algorithms"."""

from functools import cache

import numpy as np

from glyphwise.imaging.neighbours import neighbour_codes


def skeletons(ink: np.ndarray) -> np.ndarray:
    """Thin (n, h, w) boolean glyphs to lines one pixel wide, keeping their pieces and holes."""
    import cv2

    ink, busy = ink.copy(), np.arange(len(ink))
    while len(busy):
        glyphs, changed = ink[busy], np.zeros(len(busy), bool)
        for table in _removable():
            codes = neighbour_codes(glyphs).reshape(len(busy), -1)
            removed = cv2.LUT(codes, table).view(bool)
            glyphs ^= removed.reshape(glyphs.shape)
            changed |= removed.any(axis=1)
        ink[busy] = glyphs
        busy = busy[changed]
    return ink


@cache
def _removable() -> np.ndarray:
    """Say for each of the two passes which neighbour codes let a pixel go."""
    bits = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(bool)
    sides, corners = bits[::2], bits[1::2]
    next_sides = np.roll(sides, -1, axis=0)
    joins_nothing = (~sides & (corners | next_sides)).sum(axis=0) == 1
    arms = np.minimum((sides | corners).sum(axis=0), (corners | next_sides).sum(axis=0))
    is_spare = joins_nothing & (arms >= 2) & (arms <= 3)
    passes = [~((b[1] | b[2] | ~b[7]) & b[0]) for b in (bits, np.roll(bits, 4, axis=0))]
    return (is_spare & np.array(passes)).astype(np.uint8)
