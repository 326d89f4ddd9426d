"""Fill the lattices of a page for a model that has a judge.

The weights are rounded from a maximum-likelihood fit to lines composed from training glyphs.
"""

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
from glyphwise.recognition.lattice import Lattice

# A run is worth about the judge's log-odds that it is one glyph, so that the path with the fewest
# glyphs has no advantage. Ink that was cut never looks as whole, and is made up for.
_WORTH_OF_DOUBT, _WORTH_OF_CERTAINTY, _MOST_CERTAIN = 0.5, 0.9, 1e-4
_FOR_A_GLYPH, _FOR_A_CUT, _FOR_A_SLIVER = -6.0, 2.2, -4.0
# A needless check costs far less than a fault that is missed, so rivals get more than their due.
_SHARPNESS, _DOUBT_OF_DIVISION = 0.65, 0.25
_SURELY_WHOLE, _LEAST_TRUST = 0.998, 0.003
_LABELS_A_RUN, _LABEL_BEAM = 12, 12.0
_LEAST_FOR_DUST = 0.7


def judged_lattices(ink: Ink, layout: Layout, model: GlyphModel, judge: Judge) -> Iterator[Lattice]:
    """Give a lattice for each line."""
    lines = read_runs(ink, layout, Panel(model, judge), lambda rows: rows[:, GLYPH] > _SURELY_WHOLE)
    return (_lattice(runs, model.labels) for runs in lines)


def _lattice(runs: Runs, labels: tuple[str, ...]) -> Lattice:
    rows = np.array(list(runs.rows.values()))
    starts, ends = np.array([run[:2] for run in runs.rows]).T
    solid = np.append(0, np.cumsum(~runs.dust))
    dust = solid[starts] == solid[ends]
    rows[dust, GLYPH] *= 0.1
    rows[dust, DUST] = np.maximum(rows[dust, DUST], _LEAST_FOR_DUST)
    # A poor reading must not cost less for covering the room of several glyphs.
    room = np.maximum([run.width / (1.5 * runs.hand.width) for run in runs.rows], 1)
    speck = room * np.log(rows[:, DUST])
    weights = (
        _FOR_A_GLYPH
        + _WORTH_OF_DOUBT * room * np.log(rows[:, GLYPH])
        - _WORTH_OF_CERTAINTY * np.log(1 - rows[:, GLYPH] + _MOST_CERTAIN)
        + _FOR_A_CUT * (runs.cuts[starts].astype(int) + runs.cuts[ends])
        + _FOR_A_SLIVER * _has_sliver(runs, starts, ends)
    )[:, None] + rows[:, :GLYPH]
    best = weights.max(axis=1)
    unreadable = rows[:, TRUST] < _LEAST_TRUST

    def options(number: int, _: Candidate) -> Iterator[Option]:
        row, values, least = rows[number], weights[number], best[number] - _LABEL_BEAM
        # Where every way to divide the ink is poor, the best of them is not to be trusted.
        trust = float(row[TRUST] * row[GLYPH] ** _DOUBT_OF_DIVISION)
        if unreadable[number]:
            yield Option(UNREADABLE, float(best[number]) + 1, 0.0)
        for index in np.argsort(-values)[: min(_LABELS_A_RUN, (values > least).sum())].tolist():
            yield Option(labels[index], float(values[index]), trust)
        if speck[number] > least:
            yield Option(None, float(speck[number]), 1.0 if dust[number] else row[DUST] ** 0.25)

    lattice = runs.lattice(np.maximum(best + unreadable, speck).tolist(), options)
    return replace(lattice, sharpness=_SHARPNESS)


def _has_sliver(runs: Runs, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Mark the runs that end in a slice of another piece than the one that holds their bulk."""
    origins, sliced = runs.parts.origins, ~runs.parts.whole
    bulk = origins[runs.anchors(starts, ends)]
    first = runs.cuts[starts] & sliced[starts] & (origins[starts] != bulk)
    return first | (runs.cuts[ends] & sliced[ends - 1] & (origins[ends - 1] != bulk))
