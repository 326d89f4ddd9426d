"""Fill the lattices of a page with a glyph model's readings of every candidate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import log
from unicodedata import category

import numpy as np

from glyphwise.document import UNREADABLE
from glyphwise.imaging.page import Ink
from glyphwise.layout.candidates import (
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

_CROPS_AT_ONCE = 1024
_LABELS_A_CANDIDATE = 5
# Log-priors of the readings that the model has no part in.
_UNKNOWN_GLYPH, _UNKNOWN_MARK, _PASSED_OVER, _DUST = -7.0, -1.0, -4.0, -0.5
_SWALLOWED_MARK = -6.0


def glyph_lattices(ink: Ink, layout: Layout, model: GlyphModel) -> list[Lattice]:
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
    return [line.lattice(list(islice(readings, len(line.candidates)))) for line in lines]


def _readings(crops: Iterator[np.ndarray], model: GlyphModel) -> Iterator[dict[str, float]]:
    """Give each crop's likeliest labels, the best first, with their log-probabilities."""
    while batch := list(islice(crops, _CROPS_AT_ONCE)):
        evidence = model.log_evidence(batch)
        best = np.argsort(-evidence, axis=1)[:, :_LABELS_A_CANDIDATE]
        values = np.take_along_axis(evidence, best, axis=1)
        for classes, row in zip(best.tolist(), values.tolist(), strict=True):
            yield {model.labels[index]: value for index, value in zip(classes, row, strict=True)}


class _Line:
    def __init__(self, ink: Ink, parts: Parts, hand: Hand) -> None:
        self.ink, self.parts, self.hand = ink, parts, hand
        self.dust = find_dust(parts)
        self.marks = find_marks(parts, self.dust)
        odds = parting_odds(parts, self.marks, hand)
        self.candidates = list(find_candidates(parts, odds, hand))

    def lattice(self, readings: Sequence[dict[str, float]]) -> Lattice:
        by_span = {
            each[:2]: reading for each, reading in zip(self.candidates, readings, strict=True)
        }
        area = np.append(0, np.cumsum(self.parts.pieces.area))
        dust, marks = self.dust.tolist(), self.marks.tolist()
        arcs = []
        for candidate in self.candidates:
            start, end, joining = candidate[:3]
            reading = by_span[start, end]
            box = self.ink.box(range(start, end))
            anchor = int(area.searchsorted((area[start] + area[end]) / 2)) - 1
            known = min(float(np.exp(list(reading.values())).sum()), 1.0)
            sized = size_prior(candidate, self.hand)
            swallowed = _SWALLOWED_MARK * self._swallows_mark(start, end, by_span)
            # A poor reading must not cost less for covering the room of several glyphs.
            room = max(candidate.width / self.hand.width, 1)
            options: list[tuple[str | None, float, float]] = [
                (label, room * value + swallowed + (0 if _may_be_small(label) else sized), known)
                for label, value in reading.items()
            ]
            if all(dust[start:end]):
                options.append((None, _DUST, 1.0))
            elif all(marks[start:end]):
                options.append((UNREADABLE, _UNKNOWN_MARK + log(1.02 - known), 0.0))
            else:
                options.append((UNREADABLE, room * _UNKNOWN_GLYPH + swallowed + sized, 0.0))
                if max(candidate.width, candidate.height) < 0.5:
                    options.append((None, _PASSED_OVER, 0.5))
            arcs += [
                Arc(start, end, label, joining + value, box, anchor, trust)
                for label, value, trust in options
            ]
        return Lattice(len(self.parts), tuple(arcs))

    def _swallows_mark(
        self, start: int, end: int, readings: dict[tuple[int, int], dict[str, float]]
    ) -> bool:
        """Tell whether a run has a mark at one end, and reads as well without it."""
        label, value = next(iter(readings[start, end].items()))
        return any(
            self.marks[edge] and readings.get(rest, {}).get(label, -np.inf) > value - 0.1
            for edge, rest in ((start, (start + 1, end)), (end - 1, (start, end - 1)))
        )


def _may_be_small(label: str) -> bool:
    """Tell the labels that are written small: punctuation, and the Arabic and Persian zeros."""
    return len(label) == 1 and (category(label) in ("Po", "Pd", "Pi", "Pf") or label in "٠۰°")
