"""The default description of a glyph: where its strokes run, and where they end and bend."""

import numpy as np

from glyphwise.features.planes import DIRECTIONS, direction_planes, gaussian_pools
from glyphwise.imaging.normalise import SIDE
from glyphwise.parallel import kernel

FINE, STROKE_CELLS, CHANGE_CELLS = 12, 6, 4
STROKE_LENGTH = DIRECTIONS * STROKE_CELLS**2
LENGTH = STROKE_LENGTH + 4 * DIRECTIONS * CHANGE_CELLS**2

_CHANGE_WEIGHT = 1.2
# So many glyphs' planes stay in the processor's cache.
_BLOCK = 32


def describe_directions(glyphs: np.ndarray) -> np.ndarray:
    """Describe normalised glyphs, in the caller's thread.

    The first 288 values are the direction planes on a 6x6 grid. The other 512 say how each
    plane rises and falls along x and y, on a 4x4 grid, which marks ends, corners and dots.

    Parameters
    ----------
    glyphs : ndarray of float32, shape (n, 32, 32)

    Returns
    -------
    rows : ndarray of float32, shape (n, 800)
    """
    rows = np.empty((len(glyphs), LENGTH), np.float32)
    pools = gaussian_pools(SIDE, FINE, 1.2)
    for start in range(0, len(glyphs), _BLOCK):
        block = slice(start, start + _BLOCK)
        fine = direction_planes(glyphs[block], pools, pools)
        changes = np.empty((FINE, 4 * DIRECTIONS, *fine.shape[2:]), np.float32)
        _square_changes(np.sqrt(fine).reshape(FINE, DIRECTIONS, -1), fine.shape[3], changes)
        rows[block, :STROKE_LENGTH] = _summary(fine, gaussian_pools(FINE, STROKE_CELLS, 1.05), 1)
        rows[block, STROKE_LENGTH:] = _summary(
            changes, gaussian_pools(FINE, CHANGE_CELLS), _CHANGE_WEIGHT
        )
    return rows


def _summary(planes: np.ndarray, pools: np.ndarray, length: float) -> np.ndarray:
    """Pool (y, plane, x, n), and give the square roots as n rows of the given length."""
    count = planes.shape[3]
    by_rows = (pools @ planes.reshape(FINE, -1)).reshape(-1, FINE, count)
    pooled = (pools @ by_rows).reshape(-1, count)
    pooled *= length**2 / np.maximum(pooled.sum(axis=0), 1e-9)
    return np.sqrt(pooled, out=pooled).T


@kernel
def _square_changes(planes: np.ndarray, count: int, changes: np.ndarray) -> None:
    """Square the rises and the falls of each plane along x and y, with zeros beyond the edges."""
    length, zero = planes.shape[2], np.float32(0)
    flat = changes.reshape(FINE, DIRECTIONS, 4, length)
    padded = np.zeros(length + 2 * count, np.float32)
    inside, ahead, blank = padded[count:], padded[2 * count :], np.zeros(length, np.float32)
    for y in range(FINE):
        for direction in range(DIRECTIONS):
            for at in range(length):
                inside[at] = planes[y, direction, at]
            above = planes[y - 1, direction] if y > 0 else blank
            below = planes[y + 1, direction] if y < FINE - 1 else blank
            for axis in range(2):
                before, after = (padded, ahead) if axis == 0 else (above, below)
                rises, falls = flat[y, direction, 2 * axis], flat[y, direction, 2 * axis + 1]
                for at in range(length):
                    change = after[at] - before[at]
                    rises[at] = max(change, zero) * change
                    falls[at] = min(change, zero) * change
