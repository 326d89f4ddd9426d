"""Judge the small parts of a line: dust, or a mark such as a decimal point or a minus sign."""

import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.binarise import is_dust
from glyphwise.layout.parts import Parts

_NEIGHBOURS = 6
_LARGEST_DUST = 0.45  # Glyph heights.


def find_dust(parts: Parts) -> np.ndarray:
    """Mark the parts that are too small or too faint to have been meant."""
    pieces, origins = parts.pieces, parts.origins
    small = parts.whole & (pieces.extent < _LARGEST_DUST * parts.heights)
    if not small.any():
        return small
    # Slices would not show which pen wrote beside them.
    uncut = pieces.regrouped(np.arange(len(pieces.xs)), origins[pieces.owners])
    heights = np.empty(len(uncut))
    heights[origins] = parts.heights
    return small & is_dust(uncut, heights, faint_up_to=_LARGEST_DUST)[origins]


def find_marks(parts: Parts, dust: np.ndarray) -> np.ndarray:
    """Mark the small parts that stand where punctuation does, clear of the glyphs beside them."""
    x0, y0, x1, y1 = parts.boxes.T
    width, height = (x1 - x0) / parts.heights, (y1 - y0) / parts.heights
    drop = ((y0 + y1) / 2 - parts.middles) / parts.heights
    dash = (height < 0.3) & (width > 1.5 * height) & (np.abs(drop) < 0.3)
    dot = (width < 0.35) & (height < np.where(drop > 0.3, 0.5, 0.3)) & (drop > -0.15) & (drop < 0.8)
    small = (dash | dot) & parts.whole & ~dust
    marks = np.zeros(len(parts), bool)
    for part in np.flatnonzero(small).tolist():
        near = np.arange(max(0, part - _NEIGHBOURS), min(len(parts), part + _NEIGHBOURS + 1))
        marks[part] = _stands_clear(
            parts, part, near[~small[near] & ~dust[near]], drop[part] > 0.25
        )
    return marks


def _stands_clear(parts: Parts, part: int, glyphs: np.ndarray, low: bool) -> bool:
    if not len(glyphs):
        return False
    pieces, height = parts.pieces, parts.heights[part]
    x0, y0, x1, y1 = pieces.boxes[part]
    pixels = pieces.pixels_of(glyphs)
    xs, ys = pieces.xs[pixels], pieces.ys[pixels]
    away = np.hypot(np.clip(xs, x0, x1 - 1) - xs, np.clip(ys, y0, y1 - 1) - ys).min() - 1
    if not 0.04 * height < away < 1.5 * height:
        return False
    origins = parts.origins[glyphs]
    wholes = [glyphs[origins == origin] for origin in set(origins.tolist())]
    return any(_is_beside(boxes, part, wholes, low) for boxes in (parts.boxes, pieces.boxes))


def _is_beside(boxes: np.ndarray, part: int, wholes: list[np.ndarray], low: bool) -> bool:
    """A point may be tucked under the arm of a 7, but a dot below a whole letter is its own."""
    left, top, right, _ = boxes[part]
    centre, near = (left + right) / 2, np.array([Box.around(boxes[whole]) for whole in wholes])
    x0, _, x1, bottoms = near[(near[:, 0] < centre) & (centre < near[:, 2])].T
    aside = np.abs(centre - (x0 + x1) / 2) > 0.15 * (x1 - x0)
    return bool(np.all(low & aside & (bottoms > top)))
