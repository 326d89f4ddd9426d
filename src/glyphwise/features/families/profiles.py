"""How far the paper runs in from each side before it meets ink."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import as_rows
from glyphwise.imaging.neighbours import is_ink

SIDES = ("left", "right", "top", "bottom")


def distance_profile(glyphs: np.ndarray) -> np.ndarray:
    """The paper before the first ink of each row and column, from both of its ends."""
    return as_rows(*(runs for runs, _ in side_profiles(glyphs)))


def distance_profile_layout(shape: Shape) -> list[Block]:
    rows = [Block(side, row=shape[0]) for side in SIDES[:2]]
    return rows + [Block(side, col=shape[1]) for side in SIDES[2:]]


def max_profile(glyphs: np.ndarray) -> np.ndarray:
    """The deepest profile from each side of the ink's box, as a share of the box."""
    profiles = side_profiles(glyphs)
    width, height = box_sizes(profiles)
    depths = [
        (np.where(runs < whole, runs, 0).max(axis=1) - runs.min(axis=1)).clip(0) / size
        for (runs, whole), size in zip(profiles, (width, width, height, height), strict=True)
    ]
    return as_rows(*depths)


def max_profile_layout(shape: Shape) -> list[Block]:
    return [Block(side=SIDES)]


def side_profiles(glyphs: np.ndarray) -> list[tuple[np.ndarray, int]]:
    """Give for each of SIDES the (n, lines) runs of paper, and the run of a line with no ink."""
    profiles = []
    for lines in (is_ink(glyphs), is_ink(glyphs.transpose(0, 2, 1))):
        whole, first = lines.shape[2], lines.argmax(axis=2)
        is_blank = (first == 0) & ~lines[:, :, 0]
        for runs in (first, lines[:, :, ::-1].copy().argmax(axis=2)):
            profiles.append((np.where(is_blank, whole, runs), whole))
    return profiles


def box_sizes(profiles: list[tuple[np.ndarray, int]]) -> list[np.ndarray]:
    """Give the widths and the heights of the ink's boxes, which are 1 for a blank glyph."""
    return [
        (whole - near.min(axis=1) - far.min(axis=1)).clip(1)
        for (near, whole), (far, _) in (profiles[:2], profiles[2:])
    ]
