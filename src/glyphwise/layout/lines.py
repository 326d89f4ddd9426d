"""Sort a page's ink into written lines."""

from dataclasses import dataclass

import numpy as np

from glyphwise.imaging.edges import find_grids
from glyphwise.imaging.pieces import Pieces, weighted_quantile
from glyphwise.imaging.skew import find_skew, level
from glyphwise.layout.chains import chain_boxes, nearest_boxes
from glyphwise.layout.stacks import find_stacks

# No glyph can be told from fewer working pixels than this.
_LEAST_HEIGHT = 6
_NEIGHBOURS = 3
# Nobody would check more places than this one by one, so they are named as one.
_MOST_STRAYS = 50


@dataclass(frozen=True, slots=True)
class InkLine:
    """The pieces of one written line, from left to right. Each array has a row for each piece.

    Attributes
    ----------
    pieces : ndarray of int
        Their numbers on the page.
    boxes : ndarray of float, shape (n, 4)
        x0, y0, x1, y1 after levelling, in working pixels.
    middles, heights : ndarray of float
        The band that the glyphs around each piece fill.
    """

    pieces: np.ndarray
    boxes: np.ndarray
    middles: np.ndarray
    heights: np.ndarray


@dataclass(frozen=True, slots=True)
class Layout:
    """A page's lines from the top down, their skew in radians, and the ink that is on none.

    `strays` holds a list of pieces for each drawing, grid or lone mark that is more than a speck.
    """

    lines: tuple[InkLine, ...] = ()
    skew: float = 0.0
    strays: tuple[list[int], ...] = ()


def find_lines(pieces: Pieces) -> Layout:
    """Find the lines among the pieces of a page."""
    if not len(pieces):
        return Layout()
    grids = find_grids(pieces)
    strays = [[piece] for piece in np.flatnonzero(grids).tolist()]
    free, lines, skew = ~grids, [], None
    # Each round takes the writing of one size, so that a heading does not hide what is under it.
    for _ in range(3):
        if not free.any():
            break
        numbers = np.flatnonzero(free)
        stacks = _Stacks(pieces.only(free), skew)
        for members in stacks.lines(alone=skew is None):
            lines.append(stacks.ink_line(members, numbers))
            free[lines[-1].pieces] = False
        if skew is None:
            skew, size = stacks.skew, stacks.size
    if free.any():
        marks = free & (pieces.extent > max(0.4 * size, _LEAST_HEIGHT))
        strays += [[piece] for piece in np.flatnonzero(marks).tolist()]
    if len(strays) > _MOST_STRAYS:
        strays = [[piece for stray in strays for piece in stray]]
    lines.sort(key=lambda line: float(np.median(line.middles)))
    return Layout(tuple(lines), skew or 0.0, tuple(strays))


class _Stacks:
    """Stacks of pieces, which are whole glyphs more often than the pieces themselves."""

    def __init__(self, pieces: Pieces, skew: float | None) -> None:
        self.pieces = pieces
        self.numbers = find_stacks(pieces)
        self.order = np.argsort(self.numbers, kind="stable")
        self.starts = np.searchsorted(self.numbers[self.order], np.arange(self.numbers.max() + 2))
        self.weights = np.bincount(self.numbers, pieces.weight)
        dots = (pieces.outline < 8 * pieces.thickness) | (pieces.extent < _LEAST_HEIGHT)
        self.dot_weights = np.bincount(self.numbers, pieces.weight * dots)
        self._measure(pieces.boxes)
        if skew is None:
            x0, y0, x1, y1 = self.boxes[self.bodies].T
            skew = find_skew((x0 + x1) / 2, (y0 + y1) / 2, self.size)
        self.skew = skew
        self._measure(pieces.bounds(*level(pieces.xs, pieces.ys, skew)))

    def _measure(self, piece_boxes: np.ndarray) -> None:
        self.piece_boxes = piece_boxes
        low = np.minimum.reduceat(piece_boxes[self.order, :2], self.starts[:-1])
        high = np.maximum.reduceat(piece_boxes[self.order, 2:], self.starts[:-1])
        self.boxes = np.hstack([low, high])
        self.widths, self.heights = (high - low).T
        thickness = np.bincount(self.numbers, self.pieces.thickness * self.pieces.weight)
        self.thickness = thickness / self.weights
        # A lone flat stroke, such as 一, is as long as its glyph is tall.
        self.flat = (self.heights < 3 * self.thickness) & (self.widths > 2 * self.heights)
        self.sizes = np.maximum(self.heights, self.flat * self.widths)
        self.size = weighted_quantile(self.sizes, self.weights, 0.5)
        self.bodies = (self.sizes >= 0.5 * self.size) & (self.heights <= 4 * self.size)

    def lines(self, *, alone: bool) -> list[list[int]]:
        """Group the stacks into lines. `alone` says that the page has no larger writing."""
        bodies = np.flatnonzero(self.bodies & ~self.flat)
        chains = [bodies[chain].tolist() for chain in chain_boxes(self.boxes[bodies], self.size)]
        lines = [chain for chain in chains if self._is_writing(chain, alone)]
        taken = np.zeros(len(self.boxes), bool)
        taken[[stack for line in lines for stack in line]] = True
        if lines:
            hosts = np.array([stack for line in lines for stack in line])
            owners = [line for line in lines for _ in line]
            marks = np.flatnonzero(~taken & (self.heights <= 4 * self.size))
            for reach, rise in ((1.5, 0.5), (6, 0.0)):
                marks = marks[~taken[marks]]
                nearest = nearest_boxes(
                    self.boxes[marks], self.boxes[hosts], self.size, rise, reach
                )
                for mark, host in zip(marks.tolist(), nearest.tolist(), strict=True):
                    if host >= 0:
                        owners[host].append(mark)
                        taken[mark] = True
        flats = np.flatnonzero(self.bodies & self.flat & ~taken)
        chains = [flats[chain].tolist() for chain in chain_boxes(self.boxes[flats], self.size)]
        return lines + [chain for chain in chains if self._is_writing(chain, alone)]

    def _is_writing(self, chain: list[int], alone: bool) -> bool:
        """Tell strokes from dots and dust. Small writing beside larger needs more to show."""
        sizes, thickness = self.sizes[chain], self.thickness[chain]
        if self.dot_weights[chain].sum() > 0.45 * self.weights[chain].sum():
            return False
        if alone:
            return bool(np.any((sizes >= _LEAST_HEIGHT) & (sizes >= 2.5 * thickness)))
        strokes = (sizes >= 1.5 * _LEAST_HEIGHT) & (sizes >= 4 * thickness) & ~self.flat[chain]
        x0, _, x1, _ = self.boxes[chain][strokes].T
        side_by_side = np.any(np.diff(np.sort(x0)) < 2.5 * self.size)
        return bool(side_by_side or np.any(x1 - x0 > 2 * self.size))

    def ink_line(self, members: list[int], numbers: np.ndarray) -> InkLine:
        """Lay out the pieces of some stacks, which have these `numbers` on the page."""
        stacks = np.array(members)
        pieces = np.concatenate([self.order[self.starts[s] : self.starts[s + 1]] for s in members])
        centres = self.piece_boxes[pieces, ::2].mean(axis=1)
        pieces, centres = pieces[np.argsort(centres)], np.sort(centres)

        guides = stacks[self.bodies[stacks]]
        if not self.flat[guides].all():
            guides = guides[~self.flat[guides]]
        places = self.boxes[guides, ::2].mean(axis=1)
        guides, places = guides[np.argsort(places)], np.sort(places)
        count = min(len(guides), 2 * _NEIGHBOURS + 1)
        first = np.clip(np.searchsorted(places, centres) - _NEIGHBOURS, 0, len(guides) - count)
        heights = np.quantile(self.sizes[guides[first[:, None] + np.arange(count)]], 0.6, axis=1)
        middles = np.interp(centres, places, self.boxes[guides, 1::2].mean(axis=1))
        return InkLine(numbers[pieces], self.piece_boxes[pieces], middles, heights)
