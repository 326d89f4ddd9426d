"""Sort a page's ink into written lines."""

from dataclasses import dataclass

import numpy as np

from glyphwise.imaging.edges import find_grids
from glyphwise.imaging.pieces import Pieces, weighted_quantile
from glyphwise.imaging.skew import find_skew, level
from glyphwise.layout.bend import find_bend
from glyphwise.layout.chains import chain_boxes, nearest_boxes
from glyphwise.layout.columns import find_columns
from glyphwise.layout.debris import find_debris
from glyphwise.layout.stacks import find_stacks
from glyphwise.layout.tracks import Tracks, find_tracks, letter_size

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
    """A page's lines in reading order, their skew in radians, and the ink that is on none.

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
    free, lines, skew = ~grids, [], 0.0
    if free.any():
        numbers, writing = np.flatnonzero(free), pieces.only(free)
        columns = find_columns(writing)
        page = _Stacks(writing, None, find_tracks(writing) if len(columns) == 1 else None)
        skew = page.skew
        for column in columns:
            own = writing.only(column)
            stacks = page if len(columns) == 1 else _Stacks(own, skew, find_tracks(own))
            lines += _column_lines(stacks, numbers[column], alone=stacks.size > 0.6 * page.size)
        for line in lines:
            free[line.pieces] = False
        marks = free & (pieces.extent > max(0.4 * page.size, _LEAST_HEIGHT))
        strays += [[piece] for piece in np.flatnonzero(marks).tolist()]
    if len(strays) > _MOST_STRAYS:
        strays = [[piece for stray in strays for piece in stray]]
    return Layout(tuple(lines), skew, tuple(strays))


def _column_lines(stacks: _Stacks, numbers: np.ndarray, *, alone: bool) -> list[InkLine]:
    """Give the lines of one column from the top down. Its pieces have `numbers` on the page."""
    lines: list[InkLine] = []
    order = np.argsort(places := stacks.boxes[:, ::2].mean(axis=1))
    bend = places[order], (stacks.boxes - stacks.unbent)[order, 1]

    def sunk(line: InkLine) -> np.ndarray:
        return np.interp(line.boxes[:, ::2].mean(axis=1), *bend)

    # Each round takes the writing of one size, so that a heading does not hide what is under it.
    for last in (False, False, True):
        found = [stacks.ink_line(members, numbers) for members in stacks.lines(alone=alone)]
        lines += found
        left = ~np.isin(numbers, [piece for line in found for piece in line.pieces.tolist()])
        left &= ~stacks.debris[stacks.numbers]
        if last or not left.any():
            break
        stacks, numbers, alone = (
            _Stacks(stacks.pieces.only(left), stacks.skew),
            numbers[left],
            False,
        )
    return sorted(lines, key=lambda line: float(np.median(line.middles - sunk(line))))


class _Stacks:
    """Stacks of pieces, which are whole glyphs more often than the pieces themselves."""

    def __init__(self, pieces: Pieces, skew: float | None, tracks: Tracks | None = None) -> None:
        self.pieces, self.tracks = pieces, tracks
        homes = np.full(len(pieces), -1)
        between = debris = homes >= 0
        if tracks:
            homes = tracks.homes(pieces)
            size = min(letter_size(pieces), tracks.pitch)
            between = (homes < 0) & tracks.beside(pieces, size)
            debris = find_debris(pieces, homes >= 0, size)
        self.numbers = find_stacks(pieces, homes, 0.7 * tracks.pitch if tracks else np.inf)
        self.order = np.argsort(self.numbers, kind="stable")
        self.starts = np.searchsorted(self.numbers[self.order], np.arange(self.numbers.max() + 2))
        self.homes = np.maximum.reduceat(homes[self.order], self.starts[:-1])
        self.weights = np.bincount(self.numbers, pieces.weight)
        dots = (pieces.outline < 8 * pieces.thickness) | (pieces.extent < _LEAST_HEIGHT)
        self.dot_weights = np.bincount(self.numbers, pieces.weight * dots)
        self.between, self.debris = self._mostly(between) & (self.homes < 0), self._mostly(debris)
        self._measure(pieces.boxes)
        if skew is None:
            x0, y0, x1, y1 = self.boxes[self.bodies].T
            skew = find_skew((x0 + x1) / 2, (y0 + y1) / 2, self.size)
        self.skew = skew
        self._measure(pieces.bounds(*level(pieces.xs, pieces.ys, skew)))
        # Lines are chained on these boxes, in which they run straight.
        sunk = find_bend(self.boxes[self.bodies], self.size, self.boxes[:, ::2].mean(axis=1))
        self.unbent = self.boxes - np.outer(sunk, [0, 1, 0, 1])

    def _mostly(self, marked: np.ndarray) -> np.ndarray:
        return np.bincount(self.numbers, self.pieces.weight * marked) > 0.5 * self.weights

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
        if self.tracks:  # In running text it is a rule or a dash.
            self.sizes, say = self.heights, self.weights * ~self.debris * (self.homes >= 0)
            self.size = min(weighted_quantile(self.sizes, say, 0.5), self.tracks.pitch)
        self.bodies = (self.sizes >= 0.5 * self.size) & (self.heights <= 4 * self.size)

    def lines(self, *, alone: bool) -> list[list[int]]:
        """Group the stacks into lines. `alone` says that the page has no larger writing."""
        bodies = np.flatnonzero(self.bodies & ~self.flat & ~self.between & ~self.debris)
        chains = chain_boxes(self.unbent[bodies], self.size, self.homes[bodies])
        lines = [bodies[chain].tolist() for chain in chains]
        lines = [line for line in lines if self._is_writing(line, alone)]
        taken = np.zeros(len(self.boxes), bool)
        taken[[stack for line in lines for stack in line]] = True
        if lines:
            hosts = np.array([stack for line in lines for stack in line])
            owners = [line for line in lines for _ in line]
            marks = np.flatnonzero(~taken & (self.heights <= (7 if self.tracks else 4) * self.size))
            for reach, rise in ((1.5, 0.5), (6, 0.0)):
                marks = marks[~taken[marks] & ~(self.debris[marks] & (reach > 1.5))]
                nearest = nearest_boxes(
                    self.boxes[marks], self.boxes[hosts], self.size, rise, reach
                )
                for mark, host in zip(marks.tolist(), nearest.tolist(), strict=True):
                    if host >= 0:
                        owners[host].append(mark)
                        taken[mark] = True
        flats = np.flatnonzero(self.bodies & self.flat & ~taken & ~self.debris)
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
