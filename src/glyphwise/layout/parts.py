"""Divide a line into parts, so that every glyph is a run of neighbouring parts."""

from dataclasses import dataclass

import numpy as np

from glyphwise.imaging.pieces import Pieces, weighted_quantile
from glyphwise.imaging.skew import level
from glyphwise.layout.cuts import find_cuts
from glyphwise.layout.lines import InkLine

_STEEPEST_SLANT = 0.6


@dataclass(frozen=True, slots=True)
class Parts:
    """Whole pieces, and slices of those that may be several glyphs, from left to right.

    Attributes
    ----------
    pieces : Pieces
        One for each part.
    boxes : ndarray of float, shape (n, 4)
        x0, y0, x1, y1 with the line levelled and the writing stood upright.
    middles, heights : ndarray of float, shape (n,)
        The band that the glyphs around each part fill.
    gaps : ndarray of float, shape (n - 1,)
        The clear way between all that lies before and after, in heights; negative for overlap.
    severed : ndarray of float, shape (n - 1,)
        The ink that must be cut to part the line there, in widths of the pen.
    origins : ndarray of int, shape (n,)
        The piece that each part is, or is a slice of, numbered along the line.
    """

    pieces: Pieces
    boxes: np.ndarray
    middles: np.ndarray
    heights: np.ndarray
    gaps: np.ndarray
    severed: np.ndarray
    origins: np.ndarray

    def __len__(self) -> int:
        return len(self.boxes)

    @property
    def whole(self) -> np.ndarray:
        """Whether each part is a piece that was not cut."""
        return np.bincount(self.origins)[self.origins] == 1


def find_parts(page: Pieces, line: InkLine, skew: float) -> Parts:
    """Cut and order the pieces of one of the page's lines."""
    pixels = page.pixels_of(line.pieces)
    whole = page.regrouped(pixels, np.repeat(np.arange(len(line.pieces)), page.area[line.pieces]))
    along, across = level(whole.xs, whole.ys, skew)
    upright = along - _slant(whole, along, across) * (across - line.middles[whole.owners])

    owners, crossed = _slices(whole, upright, across, line.heights)

    pieces = page.regrouped(pixels, owners)
    moved = np.argsort(owners, kind="stable")
    origins = whole.owners[moved[pieces.starts]]
    boxes, heights = pieces.bounds(upright[moved], across[moved]), line.heights[origins]
    gaps = np.maximum(_gaps(boxes), _gaps(pieces.bounds(along[moved], across[moved])))
    severed = np.zeros(len(pieces) - 1)
    latest: dict[int, int] = {}
    for part, origin in enumerate(origins.tolist()):
        severed[latest.get(origin, part) : part] += crossed[part] / whole.thickness[origin]
        latest[origin] = part
    return Parts(
        pieces, boxes, line.middles[origins], heights, gaps / heights[1:], severed, origins
    )


def _slices(
    whole: Pieces, upright: np.ndarray, across: np.ndarray, heights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give each pixel its part, counted from the left, and each part the ink cut on its left."""
    owners = np.empty(len(upright), int)
    crossed: list[float] = []
    for piece, height in enumerate(heights.tolist()):
        own = whole.pixels(piece)
        owners[own] = len(crossed)
        crossed.append(0.0)
        if whole.extent[piece] > height / 2:
            cuts, lengths = find_cuts(upright[own], across[own], height)
            owners[own] += np.searchsorted(cuts, upright[own])
            crossed += np.maximum(lengths, 1).tolist()
    area = np.bincount(owners)
    present = np.flatnonzero(area)
    centres = np.bincount(owners, upright)[present] / area[present]
    order = present[np.argsort(centres, kind="stable")]
    ranks = np.empty(len(area), int)
    ranks[order] = np.arange(len(order))
    return ranks[owners], np.array(crossed)[order]


def _slant(pieces: Pieces, along: np.ndarray, across: np.ndarray) -> float:
    """Give the usual step to the right for each step down a stroke."""
    down = across - pieces.mean(across)[pieces.owners]
    tallness = pieces.mean(down * down) + 1
    slant = weighted_quantile(pieces.mean(down * along) / tallness, np.sqrt(tallness), 0.5)
    return float(np.clip(slant, -_STEEPEST_SLANT, _STEEPEST_SLANT))


def _gaps(boxes: np.ndarray) -> np.ndarray:
    lefts_after = np.minimum.accumulate(boxes[::-1, 0])[::-1]
    return lefts_after[1:] - np.maximum.accumulate(boxes[:, 2])[:-1]
