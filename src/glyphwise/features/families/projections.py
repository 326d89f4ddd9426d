"""Ink summed along rows, columns and diagonals."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.zones import as_amounts, as_rows
from glyphwise.imaging.neighbours import COMPASS

_OFFSETS = range(-5, 6)


def row_histogram(glyphs: np.ndarray) -> np.ndarray:
    """The ink in each row."""
    return as_rows(np.einsum("nyx->ny", as_amounts(glyphs)))


def row_histogram_layout(shape: Shape) -> list[Block]:
    return [Block(row=shape[0])]


def column_histogram(glyphs: np.ndarray) -> np.ndarray:
    """The ink in each column."""
    return row_histogram(glyphs.transpose(0, 2, 1))


def column_histogram_layout(shape: Shape) -> list[Block]:
    return [Block(col=shape[1])]


def projections(glyphs: np.ndarray) -> np.ndarray:
    """The ink in each row, each column, the 11 middle diagonals both ways, and 8 sectors."""
    ink = as_amounts(glyphs)
    diagonals = [view.trace(at, 1, 2) for view in (ink, ink[:, ::-1]) for at in _OFFSETS]
    sectors = np.einsum("nyx,syx->ns", ink, _sectors(*ink.shape[1:]))
    return as_rows(row_histogram(glyphs), column_histogram(glyphs), *diagonals, sectors)


def projections_layout(shape: Shape) -> list[Block]:
    diagonals = [Block(way, line=len(_OFFSETS)) for way in ("falling", "rising")]
    return [Block(row=shape[0]), Block(col=shape[1]), *diagonals, Block("sector", way=COMPASS)]


def _sectors(height: int, width: int) -> np.ndarray:
    """Give masks for the eight 45-degree wedges around the middle, from east, anticlockwise."""
    y, x = np.indices((height, width))
    angles = np.arctan2((height - 1) / 2 - y, x - (width - 1) / 2)
    return (np.rint(angles / (np.pi / 4)) % 8 == np.arange(8)[:, None, None]).astype(np.float32)
