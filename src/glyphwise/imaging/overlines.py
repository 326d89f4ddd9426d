"""Tell a headline that does not touch its letters from a ruled line or an edge."""

import numpy as np

from glyphwise.imaging.pieces import Pieces

# In glyph heights.
_CLOSE_BELOW, _CLEAR_ABOVE, _WIDEST_BARE, _LONGEST = 0.5, 1.0, 2.5, 18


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
