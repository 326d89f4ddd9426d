"""Find the lines that do not look like a page's writing, and may be its desk or its stains."""

import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.page import Ink
from glyphwise.layout.lines import Layout

_FAINT_ON_AVERAGE = 35
_TINY = 14  # Working pixels.
_LONG_LINE = 15  # Glyph heights.


def count_oddities(ink: Ink, layout: Layout) -> list[int]:
    """Count for each line how many of these it is: faint, shapeless, cut off, of an odd size."""
    if not layout.lines:
        return []
    pieces = ink.pieces
    faint = pieces.peak < 0.5 * ink_level(pieces)
    faint |= pieces.mean(pieces.darkness) < _FAINT_ON_AVERAGE
    # Tiny writing has no room to show its strokes, and is odd for its size already.
    shapeless = pieces.frayed | (~pieces.strokes & (pieces.glyph_size > _TINY))
    cut_off = pieces.at_border(tuple(side // ink.factor for side in ink.shape))
    signs, counts = np.stack([faint, shapeless, cut_off]), []
    for line in layout.lines:
        shares = np.average(signs[:, line.pieces], axis=1, weights=pieces.outline[line.pieces])
        height = np.median(line.heights)
        odd_size = not max(0.4 * pieces.glyph_size, _TINY) < height < 3 * pieces.glyph_size
        counts.append(int(np.sum(shares > 0.6)) + odd_size)
    return counts


def find_unwritten(ink: Ink, layout: Layout) -> list[bool]:
    """Mark the lines that are too odd to pass for writing when no model can vouch for them.

    Among long lines, one of a glyph or two must not be odd at all. The page's main line stays.
    """
    oddities = count_oddities(ink, layout)
    lengths = [np.ptp(line.boxes[:, ::2]) / np.median(line.heights) for line in layout.lines]
    running_text = sum(length > _LONG_LINE for length in lengths) > 2
    amounts = [ink.pieces.weight[line.pieces].sum() for line in layout.lines]
    most = max(amounts, default=0)
    return [
        bool(count > (0 if running_text and amount < 0.06 * most else 1) and amount < 0.5 * most)
        for count, amount in zip(oddities, amounts, strict=True)
    ]
