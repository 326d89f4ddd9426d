"""The runs of a line's parts that could be glyphs, and the lattice of their readings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np

from glyphwise.imaging.page import Ink
from glyphwise.layout.candidates import Candidate, Hand, find_candidates, measure_hand, parting_odds
from glyphwise.layout.lines import Layout
from glyphwise.layout.marks import find_dust, find_marks
from glyphwise.layout.parts import Parts, find_parts
from glyphwise.layout.placement import describe_placement
from glyphwise.recognition.lattice import Arc, Lattice

_PIXELS_AT_ONCE, _CROPS_AT_ONCE = 1 << 24, 2048
# An arc is dropped if the best path through it is this much less likely than the best of all.
_BEAM = 14.0


class Option(NamedTuple):
    """What an arc says of its run."""

    label: str | None
    log_probability: float
    trust: float


class Runs:
    """One line's candidates. `rows` holds what a model made of those that it has seen."""

    def __init__(self, ink: Ink, parts: Parts, hand: Hand, skew: float) -> None:
        self.ink, self.parts, self.hand = replace(ink, pieces=parts.pieces), parts, hand
        self.skew = skew
        self.dust = find_dust(parts)
        self.marks = find_marks(parts, self.dust)
        self.odds = parting_odds(parts, self.marks, hand)
        self.cuts = np.concatenate([[False], parts.severed > 0, [False]])
        self.rows: dict[Candidate, np.ndarray] = {}

    def unseen(self, closed: np.ndarray) -> list[Candidate]:
        """List the candidates without a row that neither start nor end at a `closed` node."""
        seen = {candidate[:2] for candidate in self.rows}
        found = find_candidates(self.parts, np.where(closed[1:-1], -inf, self.odds), self.hand)
        return [candidate for candidate in found if candidate[:2] not in seen]

    def anchors(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Give the part that holds the middle of each run's ink."""
        area = np.append(0, np.cumsum(self.parts.pieces.area))
        return area.searchsorted((area[starts] + area[ends]) / 2) - 1

    def lattice(
        self, values: Sequence[float], options: Callable[[int, Candidate], Iterator[Option]]
    ) -> Lattice:
        """Join the likely runs. `values` holds the best log-probability of each run of `rows`."""
        candidates, length = list(self.rows), len(self.parts)
        order = sorted(range(len(candidates)), key=candidates.__getitem__)
        spans = [(*candidates[number][:2], values[number]) for number in order]
        to, onward = [0.0] + [-inf] * length, [-inf] * length + [0.0]
        for start, end, value in spans:
            to[end] = max(to[end], to[start] + value)
        for start, end, value in reversed(spans):
            onward[start] = max(onward[start], onward[end] + value)

        anchors, arcs = self.anchors(*np.array([span[:2] for span in spans]).T).tolist(), []
        for number, (start, end, value), anchor in zip(order, spans, anchors, strict=True):
            if value >= (least := to[-1] - _BEAM - to[start] - onward[end]):
                box = self.ink.box(range(start, end))
                arcs += [
                    Arc(start, end, label, odds, box, anchor, trust)
                    for label, odds, trust in options(number, candidates[number])
                    if odds >= least
                ]
        return Lattice(length, tuple(arcs))


Reader = Callable[[list[np.ndarray], np.ndarray], np.ndarray]
"""Gives a row for each crop, given the crops and their rows of `describe_placement`."""


def read_runs(
    ink: Ink, layout: Layout, read: Reader, is_whole: Callable[[np.ndarray], np.ndarray]
) -> list[Runs]:
    """Read the uncut runs of every line, then cut those whose rows are not surely one glyph."""
    parts = [find_parts(ink.pieces, line, layout.skew) for line in layout.lines]
    hand = measure_hand(parts)
    lines = [Runs(ink, each, hand, layout.skew) for each in parts]
    _fill(lines, [line.cuts for line in lines], read)
    closed = [np.zeros_like(line.cuts) for line in lines]
    for line, nodes in zip(lines, closed, strict=True):
        whole = is_whole(np.array(list(line.rows.values())))
        for candidate, settled in zip(line.rows, whole, strict=True):
            inside = slice(candidate.start, candidate.end)
            if settled and candidate.width < 1.5 * hand.width:
                nodes[inside] = line.cuts[inside]
    _fill(lines, closed, read)
    return lines


def _fill(lines: Sequence[Runs], closed: Sequence[np.ndarray], read: Reader) -> None:
    def wanted() -> Iterator[tuple[Runs, Candidate, np.ndarray, np.ndarray]]:
        for line, nodes in zip(lines, closed, strict=True):
            if candidates := line.unseen(nodes):
                spans = np.array([each[:2] for each in candidates])
                places = describe_placement(line.parts, spans, line.hand)
                for each, place in zip(candidates, places, strict=True):
                    yield line, each, line.ink.crop(range(*each[:2]), line.skew), place

    waiting = wanted()
    while True:
        batch, pixels = [], 0
        for item in islice(waiting, _CROPS_AT_ONCE):
            batch.append(item)
            if (pixels := pixels + item[2].size) > _PIXELS_AT_ONCE:
                break
        if not batch:
            return
        owners, candidates, crops, places = zip(*batch, strict=True)
        rows = read(list(crops), np.array(places))
        for line, candidate, row in zip(owners, candidates, rows, strict=True):
            line.rows[candidate] = row
