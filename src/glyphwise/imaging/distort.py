"""Random distortions, which stand in for the ways that a hand varies."""

import numpy as np

# Standard deviations, in a frame that runs from -1 to 1.
_TURN, _SHEAR, _STRETCH, _BEND, _SHIFT = 0.15, 0.15, 0.08, 0.07, 0.03


def random_distortions(count: int, random: np.random.Generator) -> np.ndarray:
    """Draw (count, 3, 3, 2) shifts of the grid, for `normalise`."""
    y, x = np.mgrid[-1:2, -1:2]
    turn, shear, wider, taller, right, down = random.standard_normal((6, count, 1, 1))
    dx = _STRETCH * wider * x + (_SHEAR * shear - _TURN * turn) * y + _SHIFT * right
    dy = _STRETCH * taller * y + _TURN * turn * x + _SHIFT * down
    bends = _BEND * random.standard_normal((count, 3, 3, 2))
    return (np.stack([dx, dy], axis=-1) + bends).astype(np.float32)
