"""Divide what hangs from a headline into parts, so that every letter is a run of parts.

Odds and priors are natural logarithms. Lengths are in the height of the middle zone.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from glyphwise.imaging.pieces import Pieces, weighted_quantile
from glyphwise.layout.cuts import find_cuts
from glyphwise.layout.headline import HEIGHT, Zones

_CRUMB, _WIDEST_STEM, _NARROWEST_PAIR, _WIDEST_LETTER = 0.3, 0.24, 0.6, 2.2
# How far a letter's own piece of headline reaches beyond it: in its box, and in a glyph set.
_OWN_HEADLINE, _OVERHANG = 0.6, 0.1
# A vowel sign reaches this far above the headline, or below the middle zone.
_UPPER_SIGN, _LOWER_SIGN = 0.22, 0.3
_MOST_PARTS = 12
_TOUCHING, _FOR_A_GAP = 1.5, 9


class Letters:
    """The parts of one word from left to right.

    Attributes
    ----------
    boxes : ndarray of float, shape (n, 4)
        Of each part's ink below the headline, with y counted from there.
    stems : ndarray of bool, shape (n,)
        The bare upright strokes: the end of ग, ण or श, or a vowel sign such as ा.
    severed : ndarray of bool, shape (n + 1,)
        The places before, between and after the parts at which ink is cut.
    odds : ndarray of float, shape (n + 1,)
        That a letter ends at each of those places.
    """

    def __init__(self, zones: Zones) -> None:
        self.zones = zones
        bodies = Pieces.of(zones.below, zones.image)
        depths = bodies.ys - (zones.top + zones.bottom)[bodies.xs] / 2
        reaches = np.maximum.reduceat(depths, bodies.starts)
        self.unit = max(weighted_quantile(reaches, bodies.area, 0.45), HEIGHT / 2)
        owners, crossed = _slices(bodies, self.unit)
        parts = bodies.regrouped(np.arange(len(owners)), owners)
        moved = np.argsort(owners, kind="stable")
        self.boxes = parts.bounds(parts.xs, depths[moved]) / self.unit
        self._cells = np.full(zones.image.shape, -1)
        self._cells[parts.ys, parts.xs] = parts.owners

        x0, y0, x1, y1 = self.boxes.T
        self.severed = np.append(crossed > 0, False)
        thin = x1 - x0 < _WIDEST_STEM + zones.pen / self.unit
        thin &= parts.area < 1.5 * (y1 - y0) * self.unit * (bodies.pen + 1)
        self.stems = thin & (y1 - y0 > 0.5) & ~self.severed[:-1] & ~self.severed[1:]
        ends, starts = np.maximum.accumulate(x1)[:-1], np.minimum.accumulate(x0[::-1])[::-1][1:]
        self._borders = (ends + starts) / 2 * self.unit
        at_gap = np.clip(_TOUCHING + _FOR_A_GAP * (starts - ends), -5, 4)
        at_cut = -2 - 0.6 * crossed[1:] / bodies.pen - 4 * np.maximum(ends - starts - 0.1, 0)
        at_cut += 1.5 * self._end_in_stems(parts)[:-1]
        self.odds = np.concatenate([[0], np.where(crossed[1:] > 0, at_cut, at_gap), [0]])
        self.odds[1:-1] -= 3.5 * self.stems[1:]

    def __len__(self) -> int:
        return len(self.boxes)

    def runs(self, odds: np.ndarray) -> Iterator[tuple[int, int, float]]:
        """List the start, the end and the prior of each run that could be a letter."""
        boxes, parting = self.boxes.tolist(), odds.tolist()
        for start, (x0, y0, x1, y1) in enumerate(boxes):
            held = 0.0
            for end in range(start + 1, min(start + _MOST_PARTS, len(boxes)) + 1):
                left, top, right, bottom = boxes[end - 1]
                x0, y0, x1, y1 = min(x0, left), min(y0, top), max(x1, right), max(y1, bottom)
                if end > start + 1 and x1 - x0 > _WIDEST_LETTER:
                    break
                misfit = 10 * max(0.45 - (x1 - x0), 0) + 10 * max(0.6 - (y1 - y0), 0)
                misfit += 8 * max(x1 - x0 - 1.25, 0)
                yield start, end, held + min(parting[end], 0) - misfit
                held -= max(parting[end], 0)

    def syllables(self) -> list[tuple[int, int]]:
        """Divide the word by shape alone. Each letter keeps its stems and its signs."""
        leading = self._leading_stems()
        odds = self.odds.copy()
        odds[:-1][self.stems] = -9
        odds[:-1][leading], odds[1:][leading] = 3, -9
        best, origins = np.append(0, np.full(len(self), -np.inf)), np.zeros(len(self) + 1, int)
        for start, end, prior in self.runs(odds):
            # A stem makes a letter wider without making it two.
            value = best[start] + prior + 2.5 * self.stems[start:end].any()
            if value > best[end]:
                best[end], origins[end] = value, start
        nodes = [len(self)]
        while nodes[-1]:
            nodes.append(int(origins[nodes[-1]]))
        return list(pairwise(nodes[::-1]))

    def pixels(self, start: int, end: int) -> np.ndarray:
        """Give a run's places in the page's arrays of pixels, with its headline and its signs."""
        order, firsts = self._pixels_by_part
        return self.zones.pixels[order[firsts[start] : firsts[end]]]

    def crop(self, start: int, end: int) -> np.ndarray:
        """Draw a run as a glyph set shows a letter: under a piece of headline, without signs."""
        left = max(round((self.boxes[start:end, 0].min() - _OVERHANG) * self.unit), 0)
        right = round((self.boxes[start:end, 2].max() + _OVERHANG) * self.unit)
        cells = self._cells[:, left:right]
        shown = ((cells >= start) & (cells < end)) | self._head[:, left:right]
        return np.pad(self.zones.image[:, left:right] * shown, ((0, 0), (2, 2)))

    def has_sign(self, start: int, end: int) -> bool:
        """Tell whether a run has ink in the upper or the lower zone."""
        _, owners = self._signs
        above = np.any((owners >= start) & (owners < end))
        return bool(above or self.boxes[start:end, 3].max() > 1 + _LOWER_SIGN)

    @cached_property
    def _signs(self) -> tuple[Pieces, np.ndarray]:
        """The pieces in the upper zone that are no slips of the headline, and their parts."""
        zones = self.zones
        pieces = Pieces.of(zones.above, zones.image)
        if len(pieces):
            rise = zones.top[pieces.xs] - pieces.ys
            free = np.minimum.reduceat(rise, pieces.starts) > 1
            high = np.maximum.reduceat(rise, pieces.starts) > _UPPER_SIGN * self.unit
            pieces = pieces.only(high | (free & (pieces.area > 0.5 * zones.pen**2)))
        if not len(pieces):
            return pieces, np.empty(0, int)
        # A sign belongs where it comes down to the headline. One that does so twice has a stem.
        lowest = pieces.ys >= pieces.boxes[pieces.owners, 3] - 3
        under = self._part_at(pieces.xs)
        merit = lowest * (1 + self.stems[under]) + 1e-6 * pieces.xs
        return pieces, under[np.lexsort((merit, pieces.owners))[np.cumsum(pieces.area) - 1]]

    @cached_property
    def _head(self) -> np.ndarray:
        head, (signs, _) = (self.zones.image > 0) & (self._cells < 0), self._signs
        head[signs.ys, signs.xs] = False
        return head

    @cached_property
    def _pixels_by_part(self) -> tuple[np.ndarray, np.ndarray]:
        cells, (signs, owners) = self._cells.astype(np.float32), self._signs
        cells[signs.ys, signs.xs] = owners[signs.owners]
        # A pixel on the rim of a stroke may fall just beside it in the scaled image.
        beside = cv2.dilate(cells, np.ones((3, 3), np.uint8))
        parts = np.where(cells < 0, beside, cells)[self.zones.cells].astype(int)
        columns = self.zones.cells[1]
        under = self._part_at(columns)
        x0, _, x1, _ = self.boxes[under].T
        near = np.abs(columns / self.unit - (x0 + x1) / 2) < (x1 - x0) / 2 + _OWN_HEADLINE
        parts = np.where((parts < 0) & near, under, parts)
        order = np.argsort(parts, kind="stable")
        return order, np.searchsorted(parts[order], np.arange(len(self) + 1))

    def _part_at(self, columns: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._borders, columns)

    def _leading_stems(self) -> np.ndarray:
        """Mark the stems of ि, which stands before its letter and reaches over it."""
        leading, (signs, owners) = np.zeros(len(self), bool), self._signs
        if len(signs):
            centres = signs.boxes[:, ::2].mean(axis=1) / self.unit
            leading[owners[centres > self.boxes[owners, 2] + 0.05]] = True
        leading[0], leading[-1] = True, False
        return leading & self.stems

    def _end_in_stems(self, parts: Pieces) -> np.ndarray:
        """Mark the parts whose right edge is a tall upright stroke."""
        edge = parts.xs >= parts.boxes[parts.owners, 2] - 0.1 * self.unit - self.zones.pen
        rows = np.zeros((len(parts), len(self.zones.image)), bool)
        rows[parts.owners[edge], parts.ys[edge]] = True
        return rows.sum(axis=1) > 0.65 * self.unit


def _slices(bodies: Pieces, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """Give each pixel its part, and each part the length of ink that is cut on its left."""
    centres, widths = bodies.mean(bodies.xs), np.ptp(bodies.boxes[:, ::2], axis=1)
    owners = np.zeros(len(bodies.xs), int)
    crossed: list[float] = []
    crumbs = bodies.extent < min(_CRUMB * unit, bodies.extent.max())
    for piece in np.flatnonzero(~crumbs)[np.argsort(centres[~crumbs])].tolist():
        own = bodies.pixels(piece)
        owners[own] = len(crossed)
        crossed.append(0.0)
        if widths[piece] > _NARROWEST_PAIR * unit:
            slices, lengths = find_cuts(
                bodies.xs[own], bodies.ys[own], bodies.darkness[own], unit, bodies.thickness[piece]
            )
            owners[own] += slices
            crossed += np.maximum(lengths, 0.1).tolist()
    solid = np.flatnonzero(~crumbs[bodies.owners])
    for crumb in np.flatnonzero(crumbs).tolist():
        # A dot between two letters is that of ङ, on its left.
        x, y = centres[crumb] - 0.1 * unit, bodies.boxes[crumb, 1]
        nearest = np.argmin(np.abs(bodies.xs[solid] - x) + 0.3 * np.abs(bodies.ys[solid] - y))
        owners[bodies.pixels(crumb)] = owners[solid[nearest]]
    present, owners = np.unique(owners, return_inverse=True)
    return owners, np.array(crossed)[present]
