"""The water that a glyph holds."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.families.profiles import SIDES, box_sizes, side_profiles
from glyphwise.features.zones import as_rows
from glyphwise.parallel import kernel


def reservoir(glyphs: np.ndarray) -> np.ndarray:
    """The water held when it is poured from each side, as a share of the ink's box."""
    profiles = side_profiles(glyphs)
    width, height = box_sizes(profiles)
    return as_rows(*(water_depths(*profile).sum(axis=1) / (width * height) for profile in profiles))


def reservoir_layout(shape: Shape) -> list[Block]:
    return [Block(side=SIDES)]


@kernel
def water_depths(runs: np.ndarray, whole: int) -> np.ndarray:
    """Give the water over each line of the profiles. It drains through a line with no ink."""
    count, lines = runs.shape
    depths = np.empty((count, lines), np.int64)
    for index in range(count):
        rim = whole
        for line in range(lines):
            rim = whole if runs[index, line] == whole else min(rim, runs[index, line])
            depths[index, line] = runs[index, line] - rim
        rim = whole
        for line in range(lines - 1, -1, -1):
            rim = whole if runs[index, line] == whole else min(rim, runs[index, line])
            depths[index, line] = min(depths[index, line], runs[index, line] - rim)
    return depths
