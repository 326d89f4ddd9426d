"""Judge the small parts of a line: dust, or a mark such as a decimal point or a minus sign."""

import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.binarise import ink_level
from glyphwise.layout.parts import Parts

_NEIGHBOURS = 6


def find_dust(parts: Parts) -> np.ndarray:
    """Mark the parts that are too small or too faint to have been meant."""
    pieces = parts.pieces
    size, darkness = pieces.extent / parts.heights, pieces.peak / ink_level(pieces)
    tiny = (size < 0.09) & (pieces.area * darkness < 0.6 * pieces.pen**2)
    return parts.whole & (tiny | ((size < 0.45) & (darkness < 0.42)))


def find_marks(parts: Parts, dust: np.ndarray) -> np.ndarray:
    """Mark the small parts that stand where punctuation does, clear of the glyphs beside them."""
    x0, y0, x1, y1 = parts.boxes.T
    width, height = (x1 - x0) / parts.heights, (y1 - y0) / parts.heights
    drop = ((y0 + y1) / 2 - parts.middles) / parts.heights
    dash = (height < 0.3) & (width > 1.5 * height) & (np.abs(drop) < 0.3)
    dot = (width < 0.35) & (height < np.where(drop > 0.3, 0.5, 0.3)) & (drop > -0.35) & (drop < 0.8)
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
    # A point may be tucked under the arm of a 7, but a dot below a whole letter is that letter's.
    left, top, right, _ = parts.boxes[part]
    centre, origins = (left + right) / 2, parts.origins[glyphs]
    boxes = np.array([Box.around(parts.boxes[glyphs[origins == each]]) for each in set(origins)])
    over = boxes[(boxes[:, 0] < centre) & (centre < boxes[:, 2])]
    aside = np.abs(centre - over[:, ::2].mean(axis=1)) > 0.15 * (over[:, 2] - over[:, 0])
    return bool(np.all(low & aside & (over[:, 3] > top)))
