"""Group a line's pieces into glyphs and words by their places alone, for when there is no model."""

from collections.abc import Sequence

import numpy as np

from glyphwise.imaging.binarise import is_dust
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.skew import level
from glyphwise.layout.lines import InkLine

# Lengths are in the heights of the glyphs nearby.
_SMALL = 0.45
_MARK_REACH = 0.35
_NARROWEST_SPACE, _WIDEST_JOIN = 0.35, 1.0
_JOINED_WIDTH = 1.4


def find_clusters(pieces: Pieces, line: InkLine) -> list[list[int]]:
    """Give the pieces of each glyph, from left to right. Letters that are joined up count as one.

    A mark stays with the letter that it is over or under. Dust is left out.
    """
    x0, y0, x1, y1 = line.boxes.T
    small = y1 - y0 < _SMALL * line.heights
    outside = np.abs((y0 + y1) / 2 - line.middles) > 0.3 * line.heights
    # A point on the baseline is punctuation, unless it is right under a letter.
    loose = outside & ((y1 < line.middles) | (y0 > line.middles + 0.55 * line.heights))
    reach = np.where(loose, _MARK_REACH * line.heights, -0.5 * (x1 - x0))
    sizes = np.ones(len(pieces))
    sizes[line.pieces] = line.heights
    dust = is_dust(pieces, sizes, faint_up_to=0.3)[line.pieces]

    heads = np.arange(len(x0))
    bases = np.empty(0, int)
    # Letters choose before marks, and wide ones first, so that a base is there before its parts.
    for piece in np.lexsort((x0 - x1, small | loose)).tolist():
        gaps = np.maximum(x0[bases], x0[piece]) - np.minimum(x1[bases], x1[piece])
        if len(bases) and gaps.min() < (
            reach[piece] if loose[piece] else _shared(x0, x1, piece, bases[gaps.argmin()])
        ):
            heads[piece] = bases[gaps.argmin()]
        elif not dust[piece]:
            bases = np.append(bases, piece)
    return [line.pieces[heads == base].tolist() for base in bases[np.argsort((x0 + x1)[bases])]]


def _shared(x0: np.ndarray, x1: np.ndarray, one: int, other: int) -> float:
    """Give the gap, which is an overlap, under which two pieces are one glyph."""
    return -0.6 * min(x1[one] - x0[one], x1[other] - x0[other])


def is_joined_up(pieces: Pieces, lines: Sequence[InkLine]) -> bool:
    """Tell whether much of the writing lies in pieces that are too wide for one letter."""
    wide = np.concatenate([np.ptp(each.boxes[:, ::2], axis=1) / each.heights for each in lines])
    weights = pieces.outline[np.concatenate([each.pieces for each in lines])]
    return bool(np.average(wide > _JOINED_WIDTH, weights=weights) > 0.15)


def find_word_starts(
    pieces: Pieces, lines: Sequence[InkLine], clusters: Sequence[Sequence[list[int]]], skew: float
) -> list[np.ndarray]:
    """Give for each line of joined-up writing the clusters, after its first, that begin a word."""
    gaps = [_gaps(pieces, *pair, skew) for pair in zip(lines, clusters, strict=True)]
    limit = space_limit(np.concatenate(gaps), _NARROWEST_SPACE, _WIDEST_JOIN)
    return [np.flatnonzero(each > limit) + 1 for each in gaps]


def space_limit(gaps: np.ndarray, narrowest: float, widest: float) -> float:
    """Give the width above which a page's gaps are spaces.

    In joined-up writing a space may be the usual gap, so the gaps are divided in two classes, as
    Otsu's method divides grey levels. If the classes are much alike, all gaps are spaces.
    """
    widths = np.sort(np.clip(gaps, 0, 1.5 * widest))
    if len(widths) < 2:
        return narrowest
    below, sums = np.arange(1, len(widths)), np.cumsum(widths)[:-1]
    split = np.argmax((sums - below * widths.mean()) ** 2 / (below * below[::-1])) + 1
    if widths[:split].mean() > 0.5 * widths[split:].mean():
        return narrowest
    return float(np.clip(widths[split - 1 : split + 1].mean(), narrowest, widest))


def _gaps(pieces: Pieces, line: InkLine, clusters: Sequence[list[int]], skew: float) -> np.ndarray:
    """Measure between the parts in the line's band, since loops and tails reach over spaces."""
    places, height = line.boxes[:, ::2].mean(axis=1), np.median(line.heights)
    spans = np.empty((len(clusters), 2))
    for span, cluster in zip(spans, clusters, strict=True):
        pixels = pieces.pixels_of(np.array(cluster))
        along, across = level(pieces.xs[pixels], pieces.ys[pixels], skew)
        off = np.abs(across - np.interp(along, places, line.middles))
        along = along[off <= max(0.4 * height, off.min())]
        span[:] = along.min(), along.max()
    lefts = np.minimum.accumulate(spans[::-1, 0])[::-1]
    return (lefts[1:] - np.maximum.accumulate(spans[:, 1])[:-1]) / height
