"""Cut a glyph into a grid of zones, as evenly as whole pixels allow."""

from typing import Annotated

import numpy as np

ZoneCount = Annotated[int, range(1, 17)]


def zone_of(length: int, zones: int) -> np.ndarray:
    """Give the zone of each pixel along one axis."""
    return np.arange(length) * zones // length


def zone_starts(length: int, zones: int) -> np.ndarray:
    """Give each zone's first pixel along one axis, and then `length`."""
    return np.searchsorted(zone_of(length, zones), np.arange(zones + 1))


def zone_members(length: int, zones: int) -> np.ndarray:
    """Give (zones, length) float32 weights: 1 where the pixel is in the zone."""
    return (zone_of(length, zones) == np.arange(zones)[:, None]).astype(np.float32)


def as_amounts(glyphs: np.ndarray) -> np.ndarray:
    """Give each pixel's ink as float32 from 0 to 1."""
    return np.divide(glyphs, np.float32(255), dtype=np.float32)


def as_rows(*blocks: np.ndarray) -> np.ndarray:
    """Put blocks of values, each with one item per glyph, side by side as float32 rows."""
    flat = [block.reshape(len(block), np.prod(block.shape[1:], dtype=int)) for block in blocks]
    return np.concatenate(flat, axis=1, dtype=np.float32)
