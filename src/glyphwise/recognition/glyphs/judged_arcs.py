"""Fill the lattices of a page for a model that has a judge."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from glyphwise.document import UNREADABLE
from glyphwise.imaging.page import Ink
from glyphwise.layout.candidates import Candidate
from glyphwise.layout.lines import Layout
from glyphwise.recognition.glyphs.judge import Judge
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.glyphs.panel import DUST, GLYPH, TRUST, Panel
from glyphwise.recognition.glyphs.runs import Option, Runs, read_runs
from glyphwise.recognition.glyphs.second_opinion import second_opinion
from glyphwise.recognition.glyphs.weights import Weights, weights_for
from glyphwise.recognition.lattice import Lattice

_MOST_CERTAIN = 1e-4
# A needless check costs far less than a fault that is missed, so rivals get more than their due.
_SHARPNESS, _DOUBT_OF_DIVISION = 0.6, 0.15
_WORTH_A_LOOK, _SAFE_LEAD, _LEAD_IN_DOUBT = 0.7, 7.5, 3.0
_SURELY_WHOLE, _LEAST_TRUST = 0.998, 0.003
_LABELS_A_RUN, _LABEL_BEAM = 12, 12.0
_LEAST_FOR_DUST = 0.7
_SECOND_SAY, _LIKELY_CUT, _SHARPNESS_OF_TWO = 0.9, 0.5, 0.45
_SMALL_WRITING = 26  # Pixels.


def judged_lattices(ink: Ink, layout: Layout, model: GlyphModel, judge: Judge) -> Iterator[Lattice]:
    """Give a lattice for each line."""
    panel = Panel(model, judge, weights_for(model))
    return (_lattice(runs, panel) for runs in read_runs(ink, layout, panel, is_whole))


def is_whole(rows: np.ndarray) -> np.ndarray:
    """Mark the runs that are so surely one glyph that they need not be cut."""
    return rows[:, GLYPH] > _SURELY_WHOLE


class Evidence:
    """What the panel's `rows` and the ink itself say of each of a line's runs."""

    def __init__(self, runs: Runs, rows: np.ndarray) -> None:
        starts, ends = np.array([run[:2] for run in runs.rows]).T
        area = runs.parts.pieces.area

        def share(parts: np.ndarray) -> np.ndarray:
            some, whole = (np.append(0, np.cumsum(each)) for each in (area * parts, area))
            return (some[ends] - some[starts]) / (whole[ends] - whole[starts])

        self.dust, marks = share(runs.dust) == 1, share(runs.marks)
        self.clear_mark, self.swallowed_mark = marks == 1, (marks > 0) & (marks < 0.3)
        self.glyph = np.where(self.dust, 0.1, 1) * rows[:, GLYPH]
        self.speck = np.maximum(rows[:, DUST], _LEAST_FOR_DUST * self.dust)
        self.cuts = runs.cuts[starts].astype(int) + runs.cuts[ends]
        origins, likely = runs.parts.origins, self.glyph > _LIKELY_CUT
        cuts = np.append(starts[likely], ends[likely])
        # Whether a run has ink of a piece that seems to be several glyphs.
        self.touching = share(np.isin(origins, origins[cuts[runs.cuts[cuts]]])) > 0
        self.sliver = _has_sliver(runs, starts, ends)
        # A poor reading must not cost less for covering the room of several glyphs.
        self.room = np.maximum([run.width / (1.5 * runs.hand.width) for run in runs.rows], 1)

    def weigh(self, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
        """Give each run's log-weight as a glyph, before any label, and as a speck.

        A glyph is worth about the judge's log-odds, so the path with the fewest has no advantage.
        """
        glyph = (
            weights.glyph
            + weights.belief * self.room * np.log(self.glyph)
            + weights.disbelief * np.log(1 - self.glyph + _MOST_CERTAIN)
            + weights.cut * self.cuts
            + weights.sliver * self.sliver
            + weights.clear_mark * self.clear_mark
        )
        return glyph, weights.speck * self.room * np.log(self.speck)


def _lattice(runs: Runs, panel: Panel) -> Lattice:
    rows, labels = np.array(list(runs.rows.values())), panel.model.labels
    evidence = Evidence(runs, rows)
    glyph, speck = evidence.weigh(panel.weights)
    weights, dust = glyph[:, None] + rows[:, :GLYPH], evidence.dust
    unreadable = rows[:, TRUST] < _LEAST_TRUST
    reader, sharpness = panel.judge.reader, _SHARPNESS
    if reader and evidence.touching.any():
        opinion = _SECOND_SAY * second_opinion(runs, reader, labels)
        # It reads separate digits less well, and never saw a letter: it would cut an M into ones.
        opinion[~evidence.touching | (unreadable & (evidence.cuts == 0))] = 0
        weights, speck = weights + opinion[:, :-1], speck + opinion[:, -1]
        # The two see the same ink, so their agreement proves less than it seems to.
        sharpness = _SHARPNESS_OF_TWO
    best = weights.max(axis=1)
    # Where every way to divide the ink is poor, the best of them is not to be trusted.
    trusts = rows[:, TRUST] * evidence.glyph**_DOUBT_OF_DIVISION
    trusts *= np.where(evidence.swallowed_mark, _WORTH_A_LOOK, 1)
    digits = np.char.isdigit(labels)
    # In small writing a slash is easily taken for a 1, and the number then looks plausible.
    rivals = digits | (np.equal(labels, "/") & (runs.parts.heights.max() < _SMALL_WRITING))
    close_calls = _close_calls(rows[:, :GLYPH][:, rivals]) * (evidence.cuts == 0)
    digit_trusts = trusts * (1 - (1 - _WORTH_A_LOOK) * close_calls)
    passed = np.where(evidence.clear_mark, _WORTH_A_LOOK, 1) * rows[:, DUST] ** 0.25

    def options(number: int, _: Candidate) -> Iterator[Option]:
        values, least = weights[number], best[number] - _LABEL_BEAM
        if unreadable[number]:
            yield Option(UNREADABLE, float(best[number]) + 1, 0.0)
        for index in np.argsort(-values)[: min(_LABELS_A_RUN, (values > least).sum())].tolist():
            trust = (digit_trusts if digits[index] else trusts)[number]
            yield Option(labels[index], float(values[index]), float(trust))
        if speck[number] > least:
            yield Option(None, float(speck[number]), 1.0 if dust[number] else passed[number])

    lattice = runs.lattice(np.maximum(best + unreadable, speck).tolist(), options)
    return replace(lattice, sharpness=sharpness)


def _close_calls(weights: np.ndarray) -> np.ndarray:
    """Give from 0 to 1 how narrowly the best of each row's digits leads the next.

    Whole digits are so seldom misread that even a slim chance of it is worth a look, and no word
    would betray the fault.
    """
    if weights.shape[1] < 2:
        return np.zeros(len(weights))
    second, first = np.sort(weights, axis=1)[:, -2:].T
    return np.clip((_SAFE_LEAD - (first - second)) / _LEAD_IN_DOUBT, 0, 1)


def _has_sliver(runs: Runs, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Mark the runs that end in a slice of another piece than the one that holds their bulk."""
    origins, sliced = runs.parts.origins, ~runs.parts.whole
    bulk = origins[runs.anchors(starts, ends)]
    first = runs.cuts[starts] & sliced[starts] & (origins[starts] != bulk)
    return first | (runs.cuts[ends] & sliced[ends - 1] & (origins[ends - 1] != bulk))
