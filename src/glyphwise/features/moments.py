"""The moments of a glyph's ink."""

from math import comb
from typing import NamedTuple

import numpy as np


class Moments(NamedTuple):
    """`central[n, p, q]` is the mean of (y - centre_y)^p (x - centre_x)^q over glyph n's ink."""

    mass: np.ndarray
    centre_y: np.ndarray
    centre_x: np.ndarray
    central: np.ndarray


def central_moments(ink: np.ndarray, order: int) -> Moments:
    """Measure (n, h, w) weights. Places count from the middle of the frame; no ink gives zeros."""
    powers = np.arange(order + 1)
    ys, xs = ((np.arange(n)[:, None] - (n - 1) / 2) ** powers for n in ink.shape[1:])
    raw = ys.T @ (ink.astype(np.float64) @ xs)
    mass = raw[:, 0, 0].copy()
    raw /= np.where(mass > 0, mass, 1)[:, None, None]
    centres = raw[:, 1, 0], raw[:, 0, 1]
    binomials = np.array([[comb(p, k) for k in powers] for p in powers])
    exponents = (powers[:, None] - powers).clip(0)
    down, across = (binomials * (-centre[:, None, None]) ** exponents for centre in centres)
    return Moments(mass, *centres, down @ raw @ across.transpose(0, 2, 1))
