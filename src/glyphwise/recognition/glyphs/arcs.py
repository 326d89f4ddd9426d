"""Fill the lattices of a page with a glyph model's readings of every candidate."""

from collections.abc import Iterator
from math import exp, expm1, inf, log
from unicodedata import category

import numpy as np

from glyphwise.document import UNREADABLE
from glyphwise.imaging.page import Ink
from glyphwise.layout.candidates import Candidate, size_prior
from glyphwise.layout.lines import Layout
from glyphwise.recognition.glyphs.headline_arcs import headline_lattices
from glyphwise.recognition.glyphs.judged_arcs import judged_lattices
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.glyphs.runs import Option, Runs, read_runs
from glyphwise.recognition.lattice import Lattice

_LABELS_A_CANDIDATE = 10
_BEAM = 9.0
# A model is sure of most whole glyphs, and fairly sure of many halves and pairs. So what tells
# them apart is how far the log-odds of a reading fall short of these.
_WHOLE_GLYPH_ODDS, _UNKNOWN_GLYPH_ODDS = 7.0, -5.0
_WORTH_OF_ODDS = 0.6
# Log-priors of the readings that the model has no part in.
_UNKNOWN_MARK, _PASSED_OVER, _DUST, _SWALLOWED_MARK = -3.0, -2.7, -0.3, -3.6

Reading = dict[str, float]


def glyph_lattices(ink: Ink, layout: Layout, model: GlyphModel) -> Iterator[Lattice]:
    """Give a lattice for each line. Its nodes are the places between the line's parts."""
    return headline_lattices(ink, layout, model, lambda rest: _plain_lattices(ink, rest, model))


def _plain_lattices(ink: Ink, layout: Layout, model: GlyphModel) -> Iterator[Lattice]:
    if model.judge:
        return judged_lattices(ink, layout, model, model.judge)
    sure = -exp(-_WHOLE_GLYPH_ODDS)
    lines = read_runs(
        ink, layout, lambda crops, _: model.log_evidence(crops), lambda rows: rows.max(1) > sure
    )
    return (_Line(runs, model.labels).lattice() for runs in lines)


class _Line:
    """Weighs runs for a model that has seen only whole glyphs, by rules about size and gaps."""

    def __init__(self, runs: Runs, labels: tuple[str, ...]) -> None:
        self.runs, self.hand = runs, runs.hand
        self.dust, self.marks, self.cuts = (a.tolist() for a in (runs.dust, runs.marks, runs.cuts))
        evidence = np.array(list(runs.rows.values()))
        best = np.argsort(-evidence, axis=1)[:, :_LABELS_A_CANDIDATE]
        values = np.take_along_axis(evidence, best, axis=1).tolist()
        self.readings = {
            run[:2]: {labels[i]: v for i, v in zip(top, row, strict=True) if v >= row[0] - _BEAM}
            for run, top, row in zip(runs.rows, best.tolist(), values, strict=True)
        }

    def lattice(self) -> Lattice:
        options = [
            [
                Option(label, run.joining + value, trust)
                for label, value, trust in self._options(run, self.readings)
            ]
            for run in self.runs.rows
        ]
        best = [max(option.log_probability for option in each) for each in options]
        return self.runs.lattice(best, lambda number, _: iter(options[number]))

    def _options(
        self, candidate: Candidate, readings: dict[tuple[int, int], Reading]
    ) -> Iterator[tuple[str | None, float, float]]:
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
