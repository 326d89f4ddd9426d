"""Find the words of a page whose letters hang from a headline, as Devanagari's do."""

from collections.abc import Sequence

import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.binarise import is_dust
from glyphwise.imaging.page import Ink
from glyphwise.imaging.pieces import Pieces
from glyphwise.layout.clusters import space_limit
from glyphwise.layout.headline import Zones, find_zones
from glyphwise.layout.lines import InkLine

# Lengths are in the heights of the writing.
_NARROWEST_SPACE, _WIDEST_JOIN = 0.25, 0.55
_SHORTEST_PROOF, _SHORTEST_HEADLINE = 1.2, 0.3
# The share of a word that lies under its headline. For a page, the clutter is taken off.
_COVER_OF_A_PAGE, _COVER_OF_A_WORD = 0.38, 0.4
_MOST_WITNESSES = 16


def group_words(pieces: Pieces, lines: Sequence[InkLine]) -> list[list[InkLine]]:
    """Divide each line into words, which are given as short lines. Dust is left out.

    A headline holds its word together, also where it does not touch the letters.
    """
    if not lines:
        return []
    heights = np.ones(len(pieces))
    for line in lines:
        heights[line.pieces] = line.heights
    dust = is_dust(pieces, heights, faint_up_to=0.3)
    orders, gaps = [], []
    for line in lines:
        kept = np.flatnonzero(~dust[line.pieces])
        order = kept[np.argsort(line.boxes[kept, 0])]
        x0, _, x1, _ = line.boxes[order].T
        orders.append(order)
        gaps.append((x0[1:] - np.maximum.accumulate(x1)[:-1]) / np.median(line.heights))
    every_gap = np.concatenate([np.empty(0), *gaps])
    limit = space_limit(every_gap[every_gap > 0], _NARROWEST_SPACE, _WIDEST_JOIN)
    return [
        [
            InkLine(line.pieces[rows], line.boxes[rows], line.middles[rows], line.heights[rows])
            for rows in map(np.sort, np.split(order, np.flatnonzero(each > limit) + 1))
            if len(rows)
        ]
        for line, order, each in zip(lines, orders, gaps, strict=True)
    ]


def hangs(pieces: Pieces, words: Sequence[InkLine], skew: float) -> bool:
    """Tell from its longest words whether a page is written with headlines."""
    longest = sorted(words, key=lambda word: -np.ptp(word.boxes[:, ::2]))[:_MOST_WITNESSES]
    witnesses = filter(None, (find_zones(pieces, word.pieces, skew) for word in longest))
    measures = [(*zones.cover(), zones.clutter()) for zones in witnesses]
    lengths, covers, clutter = np.reshape(measures, (-1, 3)).T
    long = lengths > _SHORTEST_PROOF
    if lengths[long].sum() <= 0.4 * lengths.sum():
        return False
    return bool(np.average(covers - clutter, weights=lengths * long) > _COVER_OF_A_PAGE)


def hanging_zones(pieces: Pieces, word: InkLine, skew: float) -> Zones | None:
    """Give the zones of a word on such a page, or None for a number or a punctuation mark."""
    zones = find_zones(pieces, word.pieces, skew)
    length, cover = zones.cover() if zones else (0, 0)
    return zones if length > _SHORTEST_HEADLINE and cover > _COVER_OF_A_WORD else None


def box_around(ink: Ink, pixels: np.ndarray) -> Box:
    """Give the box on the page around some pixels, which need not make whole pieces."""
    xs, ys = ink.pieces.xs[pixels], ink.pieces.ys[pixels]
    return ink.on_page(Box(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1))
