"""Fill the lattices of a page with a glyph model's readings of every candidate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import exp, expm1, inf, log
from unicodedata import category

import numpy as np

from glyphwise.document import UNREADABLE
from glyphwise.imaging.page import Ink
from glyphwise.layout.candidates import (
    Candidate,
    Hand,
    find_candidates,
    measure_hand,
    parting_odds,
    size_prior,
)
from glyphwise.layout.lines import Layout
from glyphwise.layout.marks import find_dust, find_marks
from glyphwise.layout.parts import Parts, find_parts
from glyphwise.recognition.glyph_model import GlyphModel
from glyphwise.recognition.lattice import Arc, Lattice

_PIXELS_AT_ONCE, _CROPS_AT_ONCE = 1 << 24, 2048
_LABELS_A_CANDIDATE = 5
_BEAM = 9.0
# A model is sure of most whole glyphs, and fairly sure of many halves and pairs. So what tells
# them apart is how far the log-odds of a reading fall short of these.
_WHOLE_GLYPH_ODDS, _UNKNOWN_GLYPH_ODDS = 7.0, -5.0
_WORTH_OF_ODDS = 0.6
# Log-priors of the readings that the model has no part in.
_UNKNOWN_MARK, _PASSED_OVER, _DUST, _SWALLOWED_MARK = -3.0, -2.7, -0.3, -3.6

Reading = dict[str, float]
Option = tuple[str | None, float, float]  # An arc's label, log-probability and trust.


def glyph_lattices(ink: Ink, layout: Layout, model: GlyphModel) -> Iterator[Lattice]:
    """Give a lattice for each line. Its nodes are the places between the line's parts."""
    parts = [find_parts(ink.pieces, line, layout.skew) for line in layout.lines]
    hand = measure_hand(parts)
    lines = [_Line(replace(ink, pieces=each.pieces), each, hand) for each in parts]
    crops = (
        line.ink.crop(range(candidate.start, candidate.end), layout.skew)
        for line in lines
        for candidate in line.candidates
    )
    readings = _readings(crops, model)
    for line in lines:
        yield line.lattice(list(islice(readings, len(line.candidates))))


def _readings(crops: Iterator[np.ndarray], model: GlyphModel) -> Iterator[Reading]:
    """Give each crop's likeliest labels, the best first, with their log-probabilities."""
    while batch := _next_batch(crops):
        evidence = model.log_evidence(batch)
        best = np.argsort(-evidence, axis=1)[:, :_LABELS_A_CANDIDATE]
        values = np.take_along_axis(evidence, best, axis=1)
        for classes, row in zip(best.tolist(), values.tolist(), strict=True):
            pairs = zip(classes, row, strict=True)
            yield {model.labels[index]: value for index, value in pairs if value >= row[0] - _BEAM}


def _next_batch(crops: Iterator[np.ndarray]) -> list[np.ndarray]:
    batch, pixels = [], 0
    for crop in islice(crops, _CROPS_AT_ONCE):
        batch.append(crop)
        pixels += crop.size
        if pixels > _PIXELS_AT_ONCE:
            break
    return batch


class _Line:
    def __init__(self, ink: Ink, parts: Parts, hand: Hand) -> None:
        self.ink, self.parts, self.hand = ink, parts, hand
        dust = find_dust(parts)
        marks = find_marks(parts, dust)
        self.candidates = list(find_candidates(parts, parting_odds(parts, marks, hand), hand))
        self.dust, self.marks = dust.tolist(), marks.tolist()
        self.cuts = [False, *(parts.severed > 0).tolist(), False]

    def lattice(self, readings: Sequence[Reading]) -> Lattice:
        by_span = dict(zip((each[:2] for each in self.candidates), readings, strict=True))
        area = np.append(0, np.cumsum(self.parts.pieces.area))
        arcs = []
        for candidate in self.candidates:
            start, end, joining = candidate[:3]
            box = self.ink.box(range(start, end))
            anchor = int(area.searchsorted((area[start] + area[end]) / 2)) - 1
            if any(self.marks[start:end]):  # With a mark or without it are two readings.
                anchor = self.marks.index(True, start)
            arcs += [
                Arc(start, end, label, joining + value, box, anchor, trust)
                for label, value, trust in self._options(candidate, by_span)
            ]
        return Lattice(len(self.parts), tuple(arcs))

    def _options(
        self, candidate: Candidate, readings: dict[tuple[int, int], Reading]
    ) -> Iterator[Option]:
        start, end = candidate[:2]
        reading, marks = readings[start, end], self.marks[start:end]
        best, cut = max(reading.values()), self.cuts[start] or self.cuts[end]
        shortfall = max(_WHOLE_GLYPH_ODDS - _log_odds(best), 0)
        # A poor reading must not cost less for covering the room of several glyphs.
        room = max(candidate.width / self.hand.width, 1)
        sized = size_prior(candidate, self.hand)
        swallowed = _SWALLOWED_MARK * self._swallows_mark(start, end, readings)

        # The right division may be none of the candidates. That is likeliest where the ink is
        # wide or was cut, and where a glyph holds what could be a decimal point.
        trust = min(sum(map(exp, reading.values())), 1.0)
        trust *= exp(-shortfall * (0.13 * max(room - 1.1, 0) + 0.03 * cut))
        trust *= 0.7 if any(marks) and not all(marks) else 1
        fit = swallowed - _WORTH_OF_ODDS * room * shortfall
        for label, value in reading.items():
            yield label, value - best + fit + (0 if _may_be_small(label) else sized), trust

        if all(self.dust[start:end]):
            yield None, _DUST, 1.0
        elif all(marks):
            yield UNREADABLE, _UNKNOWN_MARK, 0.0
        else:
            unknown = _WORTH_OF_ODDS * room * (_UNKNOWN_GLYPH_ODDS - _WHOLE_GLYPH_ODDS)
            yield UNREADABLE, unknown + swallowed + sized, 0.0
            if not cut and max(candidate.width, candidate.height) < 0.45:
                yield None, _PASSED_OVER, 0.5

    def _swallows_mark(
        self, start: int, end: int, readings: dict[tuple[int, int], Reading]
    ) -> bool:
        """Tell whether a run has a mark at one end, and reads better without it."""
        label, value = next(iter(readings[start, end].items()))
        return any(
            self.marks[edge] and readings.get(rest, {}).get(label, -inf) > value
            for edge, rest in ((start, (start + 1, end)), (end - 1, (start, end - 1)))
        )


def _log_odds(log_probability: float) -> float:
    return log_probability - log(max(-expm1(log_probability), 1e-5))


def _may_be_small(label: str) -> bool:
    """Tell the labels that are written small: punctuation, and the Arabic and Persian zeros."""
    return len(label) == 1 and (category(label) in ("Po", "Pd", "Pi", "Pf") or label in "٠۰°")
