"""Dalal and Triggs, "Histograms of oriented gradients for human detection"."""

from functools import cache
from typing import Annotated

import numpy as np

from glyphwise.errors import InputError
from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import as_rows
from glyphwise.parallel import kernel

_EPSILON, _CLIP = 1e-5, 0.2


def hog(
    glyphs: np.ndarray,
    *,
    orientations: Annotated[int, range(2, 37)] = 4,
    cell: Annotated[int, range(2, 65)] = 6,
    block: Annotated[int, range(1, 5)] = 2,
) -> np.ndarray:
    """Histograms of gradient orientation in cells, normalised (L2-Hys) in overlapping blocks.

    They equal scikit-image's `hog` with square cells and blocks.
    """
    (layout,) = hog_layout(glyphs.shape[1:], orientations=orientations, cell=cell, block=block)
    rows, columns = layout.shape[:2]
    blocks = np.empty((len(glyphs), rows, columns, block * block * orientations), np.float32)
    cells = np.empty((rows + block - 1, columns + block - 1, orientations), np.float32)
    _describe(np.require(glyphs, np.uint8, ["C", "W"]), _bins(orientations), cell, cells, blocks)
    return as_rows(blocks)


def hog_layout(shape: Shape, *, orientations: int, cell: int, block: int) -> list[Block]:
    if min(shape) < cell * block:
        raise InputError(
            f"hog: a block of {block} cells of {cell} pixels does not fit a glyph of "
            f"{shape[0]} x {shape[1]}"
        )
    rows, columns = (length // cell - block + 1 for length in shape)
    return [Block(row=rows, col=columns, cell=block * block, bin=orientations)]


@cache
def _bins(orientations: int) -> np.ndarray:
    """Tabulate the bin of every gradient that bytes can have, at [dy + 255, dx + 255]."""
    steps = np.arange(-255.0, 256)
    degrees = np.rad2deg(np.arctan2(steps[:, None], steps)) % 180
    # Single precision puts a gradient of just 45 degrees where scikit-image does.
    edges = np.float32(180 / orientations) * np.arange(1, orientations, dtype=np.float32)
    return np.searchsorted(edges, degrees, side="right").astype(np.uint8)


@kernel
def _describe(
    glyphs: np.ndarray, bins: np.ndarray, cell: int, cells: np.ndarray, blocks: np.ndarray
) -> None:
    block = len(cells) - blocks.shape[1] + 1
    for index in range(len(glyphs)):
        _fill_cells(glyphs[index], bins, cell, cells)
        for row, column in np.ndindex(blocks.shape[1:3]):
            values, at = blocks[index, row, column], 0
            for y in range(row, row + block):
                for x in range(column, column + block):
                    for orientation in range(cells.shape[2]):
                        values[at] = cells[y, x, orientation] / (cell * cell)
                        at += 1
            for limit in (_CLIP, 1.0):
                squares = np.float32(_EPSILON**2)
                for at in range(len(values)):
                    squares += values[at] * values[at]
                scale = np.float32(1) / np.sqrt(squares)
                for at in range(len(values)):
                    values[at] = min(values[at] * scale, np.float32(limit))


@kernel
def _fill_cells(glyph: np.ndarray, bins: np.ndarray, cell: int, cells: np.ndarray) -> None:
    height, width = glyph.shape
    cells[:] = 0
    for y in range(cells.shape[0] * cell):
        row, line = y // cell, glyph[y]
        above, below = (glyph[y - 1], glyph[y + 1]) if 0 < y < height - 1 else (line, line)
        for column in range(cells.shape[1]):
            for x in range(column * cell, (column + 1) * cell):
                dy = np.int64(below[np.uint64(x)]) - np.int64(above[np.uint64(x)])
                dx = np.int64(0)
                if 0 < x < width - 1:
                    dx = np.int64(line[np.uint64(x + 1)]) - np.int64(line[np.uint64(x - 1)])
                if dx | dy:
                    orientation = bins[np.uint64(dy + 255), np.uint64(dx + 255)]
                    cells[row, column, orientation] += np.sqrt(np.float32(dx * dx + dy * dy))
