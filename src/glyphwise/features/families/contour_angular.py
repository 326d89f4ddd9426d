"""The chain code of a glyph's contours."""

from functools import cache

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import ZoneCount, as_rows, zone_of
from glyphwise.imaging.neighbours import COMPASS, is_ink, neighbour_codes
from glyphwise.parallel import kernel


def contour_angular(glyphs: np.ndarray, *, grid: ZoneCount = 4) -> np.ndarray:
    """The contour's steps in each zone by direction, then each pair of consecutive directions.

    Contours keep the ink on their left, and a step belongs to the zone in which it starts.
    """
    count, height, width = glyphs.shape
    steps = np.zeros((count, grid, grid, 8), np.float32)
    pairs = np.zeros((count, 8, 8), np.float32)
    codes = neighbour_codes(is_ink(glyphs)).copy()
    _count_steps(codes, _passes(), zone_of(height, grid), zone_of(width, grid), steps, pairs)
    return as_rows(steps, pairs)


def contour_angular_layout(shape: Shape, *, grid: int) -> list[Block]:
    return [Block(row=grid, col=grid, step=COMPASS), Block("turn", first=COMPASS, then=COMPASS)]


@cache
def _passes() -> np.ndarray:
    """List for each neighbour code the directions (in, out) of contours through it, then -1.

    A contour passes once for each run of paper around the pixel, unless that is a lone corner.
    So nothing needs to be traced.
    """
    passes = np.full((256, 5, 2), -1, np.int8)
    for code in range(1, 256):
        inked = [step for step in range(8) if code >> step & 1]
        found = [
            ((before + 4) % 8, after % 8)
            for before, after in zip(inked, [*inked[1:], inked[0] + 8], strict=True)
            if any(step % 2 == 0 for step in range(before + 1, after))
        ]
        passes[code, : len(found)] = np.reshape(found, (-1, 2))
    return passes


@kernel
def _count_steps(
    codes: np.ndarray,
    passes: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    steps: np.ndarray,
    pairs: np.ndarray,
) -> None:
    for index in range(len(codes)):
        for y in range(len(rows)):
            for x in range(len(columns)):
                code, at = codes[index, y, x], 0
                while passes[code, at, 0] >= 0:
                    steps[index, rows[y], columns[x], passes[code, at, 1]] += 1
                    pairs[index, passes[code, at, 0], passes[code, at, 1]] += 1
                    at += 1
