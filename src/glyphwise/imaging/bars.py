"""Judge a level stroke that stands free by the glyphs along it: a headline, or an underline."""

import numpy as np

from glyphwise.imaging.pieces import Pieces

# In glyph heights.
_CLOSE_BELOW, _CLEAR_ABOVE, _WIDEST_BARE, _LONGEST = 0.5, 1.0, 2.5, 18
_SHORTEST_UNDERLINE = 1.8


def find_headlines(pieces: Pieces, suspects: np.ndarray, writing: Pieces) -> np.ndarray:
    """Mark the `suspects` that have letters close below them from end to end, and none above."""
    found = np.zeros(len(pieces), bool)
    if not suspects.any() or not (letters := writing.axes[0] < 6 * writing.axes[1]).any():
        return found
    writing = writing.only(letters)
    size = writing.glyph_size
    widths, heights = (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).T
    suspects = suspects & (widths > 2 * heights) & (widths < _LONGEST * size)
    suspects &= (pieces.peak > 0.7 * np.median(writing.peak)) & (pieces.thickness < 2 * writing.pen)
    x0, y0, x1, y1 = writing.boxes[writing.extent > 0.5 * size].T
    for piece in np.flatnonzero(suspects).tolist():
        left, top, right, _ = pieces.boxes[piece]
        # Its upper edge, since a letter may hang on it.
        tops = pieces.mask(piece).argmax(axis=0) + top
        line = np.interp((x0 + x1) / 2, np.arange(left, right), tops)
        spanned = (x0 < right) & (x1 > left)
        above = spanned & (y0 < line - 0.2 * size) & (y1 > line - _CLEAR_ABOVE * size)
        hung = spanned & ~above & (y1 > line) & (y0 < line + _CLOSE_BELOW * size)
        if hung.sum() > 1 and not above.any():
            bare = np.append(np.sort(x0[hung]), right) - np.append(left, np.sort(x1[hung]))
            found[piece] = bare.max() < _WIDEST_BARE * size
    return found


def find_underlines(pieces: Pieces, suspects: np.ndarray, writing: Pieces) -> np.ndarray:
    """Mark the `suspects` that several glyphs stand on, as they do on the line of a sum.

    With letters close below it as well, a stroke may be a headline under the line before.
    """
    found = np.zeros(len(pieces), bool)
    length, breadth = pieces.axes
    widths, heights = (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).T
    suspects = suspects & (widths > 3 * heights) & (length > 12 * breadth)
    if not suspects.any() or (letters := writing.axes[0] < 6 * writing.axes[1]).sum() < 2:
        return found
    size = writing.only(letters).glyph_size
    x0, y0, x1, y1 = writing.boxes[np.ptp(writing.boxes[:, 1::2], axis=1) > 0.3 * size].T
    for piece in np.flatnonzero(suspects & (widths > _SHORTEST_UNDERLINE * size)).tolist():
        left, top, right, bottom = pieces.boxes[piece]
        spanned = ((x0 + x1) / 2 > left) & ((x0 + x1) / 2 < right)
        above = y0 + y1 < 2 * top
        standing = spanned & above & (y1 > top - 0.6 * size) & (y1 - y0 > 0.6 * size)
        hanging = spanned & ~above & (y0 < bottom + 0.2 * size)
        found[piece] = standing.sum() > 1 and not hanging.any()
    return found
