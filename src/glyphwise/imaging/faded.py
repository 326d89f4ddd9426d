"""Set aside the faint ink that has the size and shape of writing.

Soft pencil beside dark ink looks just like what shows through from the back of the sheet. Only a
model can tell them apart, so such ink is neither kept nor thrown away.
"""

from collections.abc import Callable

import cv2
import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces

# Darkness runs from 0 to 255. Creases and the rims of shadows seldom reach this.
_FAINTEST = 22


def find_faded(seen: Pieces, kept: Pieces, sift: Callable[[Pieces], Pieces]) -> Pieces | None:
    """Give the faint glyphs that were `seen` and mostly not `kept`, with the marks beside them.

    `sift` drops what is no writing, however dark, such as the desk and the remains of rules.
    """
    if not len(kept):
        return None
    size, level = kept.glyph_size, ink_level(kept)
    faint = seen.only((seen.peak >= _FAINTEST) & (seen.peak < 0.7 * level))
    if not len(faint) or faint.extent.max() < 0.5 * size:
        return None
    lost = faint.only(faint.mean(_within(faint, kept, 1, 1)) < 0.6)
    if not len(lost) or not glyph_like(lost, size).any():
        return None
    # What is usual on the page is known only from all of its ink.
    sifted = sift(merged(kept, lost))
    if not len(sifted):
        return None
    lost = lost.only(lost.mean(_within(lost, sifted, 1, 1)) > 0.5)
    if not len(lost) or not len(glyphs := lost.only(glyph_like(lost, size))):
        return None
    return lost.only(lost.mean(_within(lost, glyphs, max(1, round(size / 3)), 5)) > 0.5)


def glyph_like(pieces: Pieces, size: float) -> np.ndarray:
    """Mark the pieces that could be a glyph or a short word, where glyphs are `size` tall."""
    widths, heights = (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).T / size
    fits = (heights > 0.5) & (heights < 2.5) & (widths < 8)
    return fits & (pieces.extent > 2.5 * pieces.thickness) & ~pieces.frayed


def merged(first: Pieces, second: Pieces) -> Pieces:
    """Give the pieces of two sets of ink together. Those that meet become one."""
    xs, ys = np.append(first.xs, second.xs), np.append(first.ys, second.ys)
    darkness = np.zeros((ys.max() + 1, xs.max() + 1), np.uint8)
    darkness[ys, xs] = np.maximum(np.append(first.darkness, second.darkness), 1)
    return Pieces.of(darkness > 0, darkness)


def _within(pieces: Pieces, others: Pieces, cell: int, across: int) -> np.ndarray:
    """Mark the pixels that have ink of `others` in the square of `across` cells around them."""
    shape = [
        max(a.max(), b.max()) // cell + 1
        for a, b in ((pieces.ys, others.ys), (pieces.xs, others.xs))
    ]
    inked = np.zeros(shape, np.uint8)
    inked[others.ys // cell, others.xs // cell] = 1
    return cv2.dilate(inked, square(across))[pieces.ys // cell, pieces.xs // cell] > 0
