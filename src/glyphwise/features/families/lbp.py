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
    _count(_circle_codes(glyphs, points, radius), patterns, tops, lefts, shares)
    return as_rows(shares)


def lbp_layout(
    shape: Shape, *, points: int, radius: int, method: str, rows: int, columns: int
) -> list[Block]:
    return [Block(row=rows, col=columns, pattern=int(_patterns(points, method).max()) + 1)]


def _circle_codes(glyphs: np.ndarray, points: int, radius: int) -> np.ndarray:
    """Set bit k of each pixel if point k of the circle around it has at least as much ink."""
    padded = with_border(glyphs, radius)
    # Read as one long row, an image has each neighbour at a fixed distance.
    stride, flat = padded.shape[2], padded.reshape(-1)
    reach, codes = radius * (stride + 1), np.zeros_like(padded)
    inner = codes.reshape(-1)[reach:-reach]
    ys, xs = np.indices(padded.shape[1:]).reshape(2, -1)[:, reach:-reach] - radius
    for angle in 2 * np.pi * np.arange(points)[::-1] / points:
        down, across = np.round([-radius * np.sin(angle), radius * np.cos(angle)], 5)
        start = reach + int(np.floor(down)) * stride + int(np.floor(across))
        inner += inner
        if down.is_integer() and across.is_integer():
            inner += (flat[start:][: len(inner)] >= flat[reach:-reach]).view(np.uint8)
        else:
            below, right = (places - np.floor(places) for places in (ys + down, xs + across))
            weights = np.array([1 - right, right, 1 - below, below])
            _compare_between(padded, start, reach, weights, codes)
    return codes[:, radius:-radius, radius:-radius].copy()


@kernel
def _compare_between(
    padded: np.ndarray, start: int, reach: int, weights: np.ndarray, codes: np.ndarray
) -> None:
    """Add 1 to a code where a point between four pixels has at least the centre's ink.

    Rounding decides ties, so this is scikit-image's very sum. Products and sums are in loops of
    their own, because a fused multiply-add would round differently.
    """
    count, stride = weights.shape[1], padded.shape[2]
    terms = np.empty((4, count))
    for index in range(len(padded)):
        flat = padded[index].reshape(-1)
        for corner in range(4):
            pixels, term = flat[start + corner // 2 * stride + corner % 2 :], terms[corner]
            weight = weights[corner % 2]
            for at in range(count):
                term[at] = weight[at] * pixels[at]
        for row in range(2):
            left, right = terms[2 * row], terms[2 * row + 1]
            weight = weights[2 + row]
            for at in range(count):
                left[at] = weight[at] * (left[at] + right[at])
        centres, bits = flat[reach:], codes[index].reshape(-1)[reach:]
        for at in range(count):
            bits[at] += np.uint8(terms[0, at] + terms[2, at] >= centres[at])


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
    counts = np.empty(shares.shape[3], np.int32)
    for index, row, column in np.ndindex(shares.shape[:3]):
        counts[:] = 0
        left, right = np.uint64(lefts[column]), np.uint64(lefts[column + 1])
        for y in range(np.uint64(tops[row]), np.uint64(tops[row + 1])):
            for x in range(left, right):
                counts[np.uint64(patterns[codes[index, y, x]])] += 1
        area = max(1, (tops[row + 1] - tops[row]) * (lefts[column + 1] - lefts[column]))
        for pattern in range(len(counts)):
            shares[index, row, column, pattern] = counts[pattern] / area
