"""Describe a band of writing by its stroke-direction planes, column by column."""

import numpy as np

from glyphwise.features.planes import DIRECTIONS, direction_planes, gaussian_pools

ROWS, COLUMN_STEP = 12, 2
# The band is cut into tiles that overlap, as the planes are made of many small images at once.
_TILE, _OVERLAP = 64, 4


def line_planes(band: np.ndarray) -> np.ndarray:
    """Pool the direction planes into 12 rows and every second column, and take square roots.

    Parameters
    ----------
    band : ndarray of float32, shape (height, width)
        Ink from 0 to 1. The width is even.

    Returns
    -------
    planes : ndarray of float32, shape (12, width / 2, 8)
    """
    height, width = band.shape
    span = _TILE + 2 * _OVERLAP
    padded = np.pad(band, ((0, 0), (_OVERLAP, _OVERLAP + -width % _TILE)))
    tiles = np.lib.stride_tricks.sliding_window_view(padded, span, axis=1)[:, ::_TILE]
    skipped = _OVERLAP // COLUMN_STEP
    columns = gaussian_pools(span, span // COLUMN_STEP)[skipped:-skipped]
    planes = direction_planes(tiles.transpose(1, 0, 2), gaussian_pools(height, ROWS), columns)
    planes = np.sqrt(planes.transpose(0, 3, 2, 1), order="C")
    return planes.reshape(ROWS, -1, DIRECTIONS)[:, : width // COLUMN_STEP]
