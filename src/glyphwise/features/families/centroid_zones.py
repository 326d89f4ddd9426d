"""Distances from the ink of each zone to two centroids."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import ZoneCount, as_rows, zone_of
from glyphwise.imaging.neighbours import is_ink
from glyphwise.parallel import kernel


def centroid_zones(
    glyphs: np.ndarray, *, rows: ZoneCount = 10, columns: ZoneCount = 5
) -> np.ndarray:
    """The mean distance of each zone's ink to the glyph's centroid, then to its own; 0 if empty."""
    count, height, width = glyphs.shape
    zones = zone_of(height, rows)[:, None] * columns + zone_of(width, columns)
    means = np.zeros((count, 2, rows * columns), np.float32)
    _mean_distances(is_ink(glyphs), zones, means)
    return as_rows(means)


def centroid_zones_layout(shape: Shape, *, rows: int, columns: int) -> list[Block]:
    return [Block(centroid=("glyph", "zone"), row=rows, col=columns)]


@kernel
def _mean_distances(ink: np.ndarray, zones: np.ndarray, means: np.ndarray) -> None:
    points = np.empty((zones.size + 1, 2), np.int64)
    sums = np.empty((3, means.shape[2]), np.int64)
    for index in range(len(ink)):
        count = 0
        for y in range(zones.shape[0]):
            for x in range(zones.shape[1]):
                points[count, 0], points[count, 1] = y, x
                count += ink[index, y, x]
        sums[:] = 0
        for at in range(count):
            y, x = points[at, 0], points[at, 1]
            sums[0, zones[y, x]] += y
            sums[1, zones[y, x]] += x
            sums[2, zones[y, x]] += 1
        centre_y, centre_x = sums[0].sum() / count, sums[1].sum() / count
        for at in range(count):
            y, x = points[at, 0], points[at, 1]
            zone = zones[y, x]
            share = 1 / sums[2, zone]
            dy, dx = y - sums[0, zone] * share, x - sums[1, zone] * share
            means[index, 0, zone] += share * np.sqrt((y - centre_y) ** 2 + (x - centre_x) ** 2)
            means[index, 1, zone] += share * np.sqrt(dy * dy + dx * dx)
