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
    # Glyphs stay side by side to the end, as BLAS reads a transposed matrix at no cost.
    columns = np.empty((LENGTH, len(glyphs)), np.float32)
    pools = gaussian_pools(SIDE, FINE, 1.2)
    stroke_pools = gaussian_pools(FINE, STROKE_CELLS, 1.05)
    change_pools = gaussian_pools(FINE, CHANGE_CELLS)
    for start in range(0, len(glyphs), _BLOCK):
        block = slice(start, start + _BLOCK)
        fine = direction_planes(glyphs[block], pools, pools)
        count = fine.shape[3]
        strokes = stroke_pools @ fine.reshape(FINE, -1)
        changes = np.zeros((CHANGE_CELLS, DIRECTIONS, 4 * FINE * count), np.float32)
        roots = np.sqrt(fine, out=fine).reshape(FINE, DIRECTIONS, -1)
        _pool_changes(roots, count, change_pools, changes)
        _summarise(strokes, stroke_pools, 1, columns[:STROKE_LENGTH, block])
        _summarise(changes, change_pools, _CHANGE_WEIGHT, columns[STROKE_LENGTH:, block])
    return columns.T


def _summarise(planes: np.ndarray, pools: np.ndarray, length: float, out: np.ndarray) -> None:
    """Pool (..., x, n) along x, and write the square roots as n columns of the given length."""
    pooled = (pools @ planes.reshape(-1, FINE, out.shape[1])).reshape(out.shape)
    pooled *= length**2 / np.maximum(np.ones(len(pooled), np.float32) @ pooled, 1e-9)
    out[:] = np.sqrt(pooled, out=pooled)


@kernel
def _pool_changes(planes: np.ndarray, count: int, pools: np.ndarray, pooled: np.ndarray) -> None:
    """Square the rises and the falls of each plane along x and y, and pool them along y.

    There are zeros beyond the edges.
    """
    length, zero = planes.shape[2], np.float32(0)
    changes = np.empty(4 * length, np.float32)
    padded = np.zeros(length + 2 * count, np.float32)
    inside, ahead, blank = padded[count:], padded[2 * count :], np.zeros(length, np.float32)
    for direction in range(DIRECTIONS):
        for y in range(FINE):
            for at in range(length):
                inside[at] = planes[y, direction, at]
            above = planes[y - 1, direction] if y > 0 else blank
            below = planes[y + 1, direction] if y < FINE - 1 else blank
            for axis in range(2):
                before, after = (padded, ahead) if axis == 0 else (above, below)
                rises, falls = changes[2 * axis * length :], changes[(2 * axis + 1) * length :]
                for at in range(length):
                    change = after[at] - before[at]
                    rises[at] = max(change, zero) * change
                    falls[at] = min(change, zero) * change
            for cell in range(len(pools)):
                weight, target = pools[cell, y], pooled[cell, direction]
                if weight > 0:
                    for at in range(len(changes)):
                        target[at] += weight * changes[at]
