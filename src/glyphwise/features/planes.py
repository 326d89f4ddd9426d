"""Stroke-direction planes: the front end for ink of any shape.

Images lie side by side along the last axis, so that every inner loop is long and vectorises.
"""

from functools import cache

import numpy as np

from glyphwise.parallel import kernel

DIRECTIONS = 8


@cache
def gaussian_pools(length: int, cells: int, width: float = 1.0) -> np.ndarray:
    """Give (cells, length) weights. A `width` of 1 is the blur that the sampling theorem asks."""
    spacing = length / cells
    sigma = width * np.sqrt(2) * spacing / np.pi
    centres = (np.arange(cells) + 0.5) * spacing - 0.5
    offsets = (np.arange(length) - centres[:, None]) / sigma
    weights = np.where(np.abs(offsets) < 2.8, np.exp(-(offsets**2) / 2), 0)
    return (weights / (sigma * np.sqrt(2 * np.pi))).astype(np.float32)


def direction_planes(
    ink: np.ndarray, row_pools: np.ndarray, column_pools: np.ndarray
) -> np.ndarray:
    """Split each Sobel gradient between its two nearest of 8 directions, and pool the planes.

    Parameters
    ----------
    ink : ndarray of float32, shape (n, height, width)
    row_pools, column_pools : ndarray of float32, shapes (rows, height) and (columns, width)

    Returns
    -------
    planes : ndarray of float32, shape (rows, 8, columns, n)
        Direction 0 is ink that rises to the right, and each next one is 45 degrees clockwise.
    """
    count, height, width = ink.shape
    padded = np.zeros((height + 2, width + 2, count), np.float32)
    padded[1:-1, 1:-1] = ink.transpose(1, 2, 0)
    pooled = np.zeros((len(row_pools), DIRECTIONS * width * count), np.float32)
    _pool_planes(padded.reshape(height + 2, -1), count, row_pools, pooled)
    return column_pools @ pooled.reshape(-1, DIRECTIONS, width, count)


@kernel
def _pool_planes(padded: np.ndarray, count: int, pools: np.ndarray, pooled: np.ndarray) -> None:
    length = padded.shape[1] - 2 * count
    gx, gy = np.empty(length, np.float32), np.empty(length, np.float32)
    planes = np.empty(DIRECTIONS * length, np.float32)
    zero, two, root = np.float32(0), np.float32(2), np.float32(np.sqrt(2))
    for y in range(len(padded) - 2):
        above, level, below = padded[y], padded[y + 1], padded[y + 2]
        for at in range(length):
            middle, right = np.uint64(at + count), np.uint64(at + 2 * count)
            falling, rising = below[right] - above[at], above[right] - below[at]
            gx[at] = falling + rising + two * (level[right] - level[at])
            gy[at] = falling - rising + two * (below[middle] - above[middle])
        for quarter in range(4):
            along, aside = (gx, gy) if quarter % 2 == 0 else (gy, gx)
            forward = np.float32(1 if quarter < 2 else -1)
            onward = np.float32(1 if quarter % 3 == 0 else -1)
            straight, diagonal = (
                planes[2 * quarter * length :],
                planes[(2 * quarter + 1) * length :],
            )
            for at in range(length):
                straight[at] = max(forward * along[at] - abs(aside[at]), zero)
                diagonal[at] = root * max(min(forward * along[at], onward * aside[at]), zero)
        for cell in range(len(pools)):
            weight, target = pools[cell, y], pooled[cell]
            if weight > 0:
                for at in range(len(planes)):
                    target[at] += weight * planes[at]
