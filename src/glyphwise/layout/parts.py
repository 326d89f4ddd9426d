"""Divide a line into parts, so that every glyph is a run of neighbouring parts."""

from dataclasses import dataclass

import numpy as np

from glyphwise.imaging.pieces import Pieces, weighted_quantile
from glyphwise.imaging.skew import level
from glyphwise.layout.cuts import find_cuts
from glyphwise.layout.lines import InkLine

_USUAL_SLANT, _STEEPEST_SLANT = -0.12, 0.6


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
    slant : float
        The writing's usual step to the right for each step down a stroke.
    """

    pieces: Pieces
    boxes: np.ndarray
    middles: np.ndarray
    heights: np.ndarray
    gaps: np.ndarray
    severed: np.ndarray
    origins: np.ndarray
    slant: float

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
    slant = _slant(whole, along, across, line.heights)
    upright = along - slant * (across - line.middles[whole.owners])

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
        pieces, boxes, line.middles[origins], heights, gaps / heights[1:], severed, origins, slant
    )


def _slices(
    whole: Pieces, upright: np.ndarray, across: np.ndarray, heights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give each pixel its part, counted from the left, and each part the ink cut on its left."""
    owners = np.empty(len(upright), int)
    crossed: list[float] = []
    sliced: list[int] = []
    for piece, height in enumerate(heights.tolist()):
        own = whole.pixels(piece)
        owners[own] = len(crossed)
        crossed.append(0.0)
        if whole.extent[piece] > height / 2:
            slices, lengths = find_cuts(
                upright[own], across[own], whole.darkness[own], height, whole.thickness[piece]
            )
            owners[own] += slices
            crossed += np.maximum(lengths, 0.1).tolist()
        sliced += [piece] * (len(crossed) - len(sliced))
    area = np.bincount(owners)
    present = np.flatnonzero(area)
    centres = np.bincount(owners, upright)[present] / area[present]
    # The slices of one piece keep their order, however their centres lie.
    apart = np.array(sliced)[present] * (np.ptp(centres) + 1)
    centres = np.maximum.accumulate(centres + apart) - apart + 1e-6 * np.arange(len(present))
    order = present[np.argsort(centres, kind="stable")]
    ranks = np.empty(len(area), int)
    ranks[order] = np.arange(len(order))
    return ranks[owners], np.array(crossed)[order]


def _slant(pieces: Pieces, along: np.ndarray, across: np.ndarray, heights: np.ndarray) -> float:
    """Give the usual step to the right for each step down a stroke."""
    down = across - pieces.mean(across)[pieces.owners]
    tallness = pieces.mean(down * down) + 1
    # The moments of several glyphs that touch say nothing of their strokes.
    single = pieces.extent < 1.4 * heights
    slants = np.where(single, pieces.mean(down * along) / tallness, _USUAL_SLANT)
    slant = weighted_quantile(slants, np.sqrt(tallness), 0.5)
    return float(np.clip(slant, -_STEEPEST_SLANT, _STEEPEST_SLANT))


def _gaps(boxes: np.ndarray) -> np.ndarray:
    lefts_after = np.minimum.accumulate(boxes[::-1, 0])[::-1]
    return lefts_after[1:] - np.maximum.accumulate(boxes[:, 2])[:-1]
