"""Local binary patterns.

Ojala, Pietikäinen and Mäenpää, "Multiresolution gray-scale and rotation invariant texture
classification with local binary patterns".
"""

from functools import cache
from typing import Annotated

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import ZoneCount, as_rows, zone_starts
from glyphwise.imaging.neighbours import with_border
from glyphwise.parallel import kernel


def lbp(
    glyphs: np.ndarray,
    *,
    points: Annotated[int, (4, 8)] = 4,
    radius: Annotated[int, range(1, 9)] = 2,
    method: Annotated[str, ("nri_uniform", "uniform", "default")] = "nri_uniform",
    rows: ZoneCount = 2,
    columns: ZoneCount = 2,
) -> np.ndarray:
    """The share of each zone's pixels that has each local binary pattern.

    The patterns equal those of scikit-image's `local_binary_pattern`.
    """
    tops, lefts = zone_starts(glyphs.shape[1], rows), zone_starts(glyphs.shape[2], columns)
    patterns = _patterns(points, method)
    shares = np.zeros((len(glyphs), rows, columns, patterns.max() + 1), np.float32)
    _count(circle_codes(glyphs, points, radius), patterns, tops, lefts, shares)
    return as_rows(shares)


def lbp_layout(
    shape: Shape, *, points: int, radius: int, method: str, rows: int, columns: int
) -> list[Block]:
    return [Block(row=rows, col=columns, pattern=int(_patterns(points, method).max()) + 1)]


def circle_codes(glyphs: np.ndarray, points: int, radius: int) -> np.ndarray:
    """Set bit k of each pixel if point k of the circle around it has at least as much ink."""
    padded = with_border(glyphs, radius)
    stride, flat = padded.shape[2], padded.reshape(-1)
    reach, codes = radius * (stride + 1), np.zeros_like(padded)
    inner, inside = codes.reshape(-1)[reach:-reach], np.s_[:, radius:-radius, radius:-radius]
    for angle in 2 * np.pi * np.arange(points)[::-1] / points:
        down, across = np.round([-radius * np.sin(angle), radius * np.cos(angle)], 5)
        inner += inner
        if down.is_integer() and across.is_integer():
            neighbours = flat[reach + int(down) * stride + int(across) :][: len(inner)]
            inner += (neighbours >= flat[reach:-reach]).view(np.uint8)
        else:
            between = _shifted(_shifted(padded, across, radius, 2), down, radius, 1)
            codes[inside] += between >= glyphs
    return codes[inside].copy()


def _shifted(padded: np.ndarray, offset: float, border: int, axis: int) -> np.ndarray:
    """Interpolate along one axis. Rounding decides ties, so this is scikit-image's very sum."""
    length = padded.shape[axis] - 2 * border
    places = np.arange(length) + offset
    fractions = (places - np.floor(places)).reshape((-1, 1) if axis == 1 else -1)
    start, before = border + int(np.floor(offset)), (slice(None),) * axis
    near, far = (padded[(*before, slice(at, at + length))] for at in (start, start + 1))
    return (1 - fractions) * near + fractions * far


@cache
def _patterns(points: int, method: str) -> np.ndarray:
    """Give each code's bin. A code is uniform if its set bits are one arc of the circle."""
    codes = np.arange(2**points)
    if method == "default":
        return codes
    bits = codes[:, None] >> np.arange(points) & 1
    ones, arc_starts = bits.sum(axis=1), bits > np.roll(bits, 1, axis=1)
    is_uniform = arc_starts.sum(axis=1) <= 1
    if method == "uniform":
        return np.where(is_uniform, ones, points + 1)
    arcs = 1 + (ones - 1) * points + -arc_starts.argmax(axis=1) % points
    return np.where(is_uniform, arcs.clip(0), points * (points - 1) + 2)


@kernel
def _count(
    codes: np.ndarray, patterns: np.ndarray, tops: np.ndarray, lefts: np.ndarray, shares: np.ndarray
) -> None:
    counts = np.empty(len(patterns), np.int32)
    for index, row, column in np.ndindex(shares.shape[:3]):
        counts[:] = 0
        left, right = np.uint64(lefts[column]), np.uint64(lefts[column + 1])
        for y in range(np.uint64(tops[row]), np.uint64(tops[row + 1])):
            for x in range(left, right):
                counts[codes[index, y, x]] += 1
        area = max(1, (tops[row + 1] - tops[row]) * (lefts[column + 1] - lefts[column]))
        for code in range(len(counts)):
            shares[index, row, column, patterns[code]] += counts[code] / area
