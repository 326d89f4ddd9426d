"""Plain statistics of the ink, by zone and as a whole."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.moments import central_moments
from glyphwise.features.zones import ZoneCount, as_amounts, as_rows, zone_members

_WHOLE = (
    *("mean", "y", "x", "spread-y", "spread-x", "correlation"),
    *("skewness-y", "skewness-x", "kurtosis-y", "kurtosis-x"),
)


def statistics(glyphs: np.ndarray, *, grid: ZoneCount = 5) -> np.ndarray:
    """Each zone's mean, deviation and centroid, then ten moments of the whole glyph.

    Places count from the middle of the zone or frame, in units of its size.
    """
    ink = as_amounts(glyphs).astype(np.float64)
    return as_rows(*_of_zones(ink, grid), *_of_whole(ink))


def statistics_layout(shape: Shape, *, grid: int) -> list[Block]:
    zones = Block(value=("mean", "deviation", "y", "x"), row=grid, col=grid)
    return [zones, Block("whole", value=_WHOLE)]


def _of_zones(ink: np.ndarray, grid: int) -> list[np.ndarray]:
    (down, ys), (across, xs) = (_zone_weights(length, grid) for length in ink.shape[1:])
    strips = down @ ink
    mean = strips @ across.T
    variance = down @ (ink * ink) @ across.T - mean**2
    mass = np.maximum(mean, 1e-9)
    return [mean, np.sqrt(variance.clip(0)), ys @ ink @ across.T / mass, strips @ xs.T / mass]


def _zone_weights(length: int, grid: int) -> tuple[np.ndarray, np.ndarray]:
    """Give weights that average each zone, and the same times each pixel's place in its zone."""
    members = zone_members(length, grid).astype(np.float64)
    sizes = members.sum(axis=1, keepdims=True).clip(1)
    means, pixels = members / sizes, np.arange(length)
    return means, means * (pixels - (means @ pixels)[:, None]) / sizes


def _of_whole(ink: np.ndarray) -> list[np.ndarray]:
    mass, y, x, central = central_moments(ink, 4)
    height, width = ink.shape[1:]
    spread_y, spread_x = np.sqrt(central[:, 2, 0].clip(0)), np.sqrt(central[:, 0, 2].clip(0))
    # Ink in a single row or column has no shape along the other axis.
    per_y, per_x = (
        np.where(spread > 0.01, 1 / np.maximum(spread, 0.01), 0) for spread in (spread_y, spread_x)
    )
    places = [mass / (height * width), y / height, x / width, spread_y / height, spread_x / width]
    orders = ((1, 1), (3, 0), (0, 3), (4, 0), (0, 4))
    return places + [central[:, p, q] * per_y**p * per_x**q for p, q in orders]
