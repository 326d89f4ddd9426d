"""Distances from fixed points to the ink."""

from typing import Annotated

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import ZoneCount, as_rows
from glyphwise.imaging.neighbours import COMPASS, STEPS, is_ink
from glyphwise.parallel import kernel


def hotspot(
    glyphs: np.ndarray,
    *,
    grid: ZoneCount = 5,
    directions: Annotated[int, (4, 8)] = 4,
    reach: Annotated[int, range(1, 1001)] = 20,
) -> np.ndarray:
    """The distance from each point of a grid to the first ink in each direction.

    It is 0 on ink, and `reach`, the paper's d_max, where a ray meets none within that distance.
    """
    count, height, width = glyphs.shape
    distances = np.full((count, grid, grid, directions), reach, np.float32)
    steps = np.array(STEPS[:: 8 // directions])
    _cast_rays(is_ink(glyphs), spots(height, grid), spots(width, grid), steps, distances)
    return as_rows(distances.clip(max=reach))


def hotspot_layout(shape: Shape, *, grid: int, directions: int, reach: int) -> list[Block]:
    return [Block(row=grid, col=grid, direction=COMPASS[:: 8 // directions])]


def spots(length: int, grid: int) -> np.ndarray:
    """Place the points along one axis, each in the middle of its zone."""
    return (2 * np.arange(grid) + 1) * length // (2 * grid)


@kernel
def _cast_rays(
    ink: np.ndarray, ys: np.ndarray, xs: np.ndarray, steps: np.ndarray, distances: np.ndarray
) -> None:
    count, height, width = ink.shape
    for index in range(count):
        for ray in range(len(steps)):
            down, across = steps[ray, 0], steps[ray, 1]
            stride = np.sqrt(down * down + across * across)
            for row in range(len(ys)):
                for column in range(len(xs)):
                    y, x, taken = ys[row], xs[column], 0
                    while 0 <= y < height and 0 <= x < width:
                        if ink[index, y, x]:
                            distances[index, row, column, ray] = taken * stride
                            break
                        y, x, taken = y + down, x + across, taken + 1
