"""Fill lattices from two opinions: the judge's of each run, and the model's of its shape."""

from collections.abc import Iterator
from math import log

import numpy as np

from glyphwise.classifiers.predictors.scores import softmax
from glyphwise.classifiers.scores import BLOCK
from glyphwise.document import UNREADABLE
from glyphwise.imaging.page import Ink
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.layout.candidates import Candidate
from glyphwise.layout.lines import Layout
from glyphwise.parallel import map_blocks
from glyphwise.recognition.glyph_model import GlyphModel
from glyphwise.recognition.judge import MISCUT, SCRIBBLE, SPECK, Judge
from glyphwise.recognition.lattice import Lattice
from glyphwise.recognition.runs import Option, Runs, read_runs

# The judge saw far more of each digit than of each letter. These weigh a letter that the model
# has, and one that it lacks: who chose a model of digits expects few letters.
_OWN_LETTER, _FOREIGN_LETTER = 3.0, 0.15
# Two digits that touch are far commoner than a letter that looks like them.
_FOREIGN_AS_A_DIVISION = 0.1
# No ink tells these letters from the digits, so to a model without them they are the digits.
_TWINS = {"O": "0", "o": "0", "I": "1", "l": "1"}
_SLASH = 0.3
# The say of the judge and of the model in a label. A model that was taught more leads.
_SAYS, _SAYS_IF_TAUGHT = (0.7, 0.35), (0.25, 0.9)
# Glyphs that are miscut look much alike, so their log-odds say less than they seem to.
_WORTH_OF_ODDS = 0.8
# Without it, the path with the fewest glyphs would have the fewest doubts to pay for.
_FOR_A_GLYPH = 0.7
_DOUBT_OF_DIVISION = 0.25
_SURELY_WHOLE, _WORTH_A_LABEL, _LEAST_TRUST = 0.998, 1e-3, 0.003
_LABELS_A_RUN, _LABEL_BEAM = 12, 12.0
_DUST, _TINY = 0.7, 1e-30

# A row holds the probability of each label, given that the run is a glyph, and then these.
_GLYPH, _TRUST, _SPECK = -3, -2, -1


def judged_lattices(ink: Ink, layout: Layout, model: GlyphModel, judge: Judge) -> Iterator[Lattice]:
    """Give a lattice for each line."""
    lines = read_runs(
        ink, layout, _Panel(model, judge), lambda rows: rows[:, _GLYPH] > _SURELY_WHOLE
    )
    return (_lattice(runs, model.labels) for runs in lines)


class _Panel:
    def __init__(self, model: GlyphModel, judge: Judge) -> None:
        self.model, self.judge, self.taught = model, judge, judge.inherited
        self.shared = np.isin(model.labels, judge.labels)
        self.columns = [judge.labels.index(each) for each in np.array(model.labels)[self.shared]]
        self.marks = ~np.char.isalnum(judge.labels)[self.columns]
        letters = np.where(np.isin(judge.labels, model.labels), _OWN_LETTER, _FOREIGN_LETTER)
        priors = np.append(np.where(np.char.isalpha(judge.labels), letters, 1), [1, 1, 1])
        priors[judge.labels.index("/")] = _SLASH
        self.priors = np.diag(priors)
        for letter, digit in _TWINS.items():
            if letter not in model.labels:
                row = self.priors[judge.labels.index(letter)]
                row[:], row[judge.labels.index(digit)] = 0, _FOREIGN_LETTER

    def __call__(self, crops: list[np.ndarray], places: np.ndarray) -> np.ndarray:
        blocks = map_blocks(lambda at: self._rows(crops[at], places[at]), len(crops), BLOCK)
        return np.concatenate(blocks)

    def _rows(self, crops: list[np.ndarray], places: np.ndarray) -> np.ndarray:
        model = self.model
        shapes = model.describer(ink_tiles(crops, is_ink=True))
        verdicts = self.judge(shapes, places) @ self.priors + _TINY
        known, letters = verdicts[:, self.columns].sum(1), verdicts[:, :SCRIBBLE].sum(1)
        glyph = known + _FOREIGN_AS_A_DIVISION * (letters - known) + verdicts[:, SCRIBBLE]
        total = glyph + verdicts[:, SPECK] + verdicts[:, MISCUT]
        rows = np.zeros((len(crops), len(model.labels) + 3))
        rows[:, _GLYPH], rows[:, _SPECK] = glyph / total, verdicts[:, SPECK] / total
        rows[:, _TRUST] = known / (letters + verdicts[:, SCRIBBLE])
        labels = rows[:, :_GLYPH]
        labels[:, self.shared] = verdicts[:, self.columns] / known[:, None]

        asked = np.flatnonzero(self.taught | (rows[:, _GLYPH] > _WORTH_A_LABEL))
        scores = model.scorer(shapes[asked]).astype(float)
        logs = model.calibration.log_probabilities(scores)
        labels[np.ix_(asked, self.shared)] = self._agreed(
            labels[asked][:, self.shared], logs[:, self.shared]
        )
        if self.taught:
            evidence = np.exp(logs + model.calibration.log_known(scores)[:, None])
            self._add_lessons(rows, evidence)
        return rows

    def _agreed(self, judged: np.ndarray, logs: np.ndarray) -> np.ndarray:
        """Pool both opinions of digits and letters. Marks are told by their place alone."""
        first, second = _SAYS_IF_TAUGHT if self.taught else _SAYS
        glyphs = ~self.marks
        pooled = softmax(first * np.log(judged[:, glyphs]) + second * logs[:, glyphs])
        judged[:, glyphs] = pooled * judged[:, glyphs].sum(axis=1, keepdims=True)
        return judged

    def _add_lessons(self, rows: np.ndarray, evidence: np.ndarray) -> None:
        """Let the model speak for the labels and forms that the judge never saw."""
        new = evidence[:, ~self.shared].sum(axis=1)
        rows[:, :_GLYPH] = np.where(self.shared, rows[:, :_GLYPH] * (1 - new[:, None]), evidence)
        rows[:, _GLYPH] = np.maximum(rows[:, _GLYPH], 0.9 * new**8)
        rows[:, _TRUST] = np.maximum(rows[:, _TRUST], np.maximum(new, evidence.max(axis=1) ** 50))


def _lattice(runs: Runs, labels: tuple[str, ...]) -> Lattice:
    rows = np.array(list(runs.rows.values()))
    starts, ends = np.array([run[:2] for run in runs.rows]).T
    solid = np.append(0, np.cumsum(~runs.dust))
    dust = solid[starts] == solid[ends]
    rows[dust, _GLYPH] *= 0.1
    rows[dust, _SPECK] = np.maximum(rows[dust, _SPECK], _DUST)
    # A poor reading must not cost less for covering the room of several glyphs.
    room = np.maximum([run.width / (1.5 * runs.hand.width) for run in runs.rows], 1)
    glyph, speck = _WORTH_OF_ODDS * room * np.log(rows[:, [_GLYPH, _SPECK]].T)
    glyph += _FOR_A_GLYPH * (rows[:, _GLYPH] > 0.1) * (runs.cuts[starts] | runs.cuts[ends])

    def options(number: int, _: Candidate) -> Iterator[Option]:
        row, value = rows[number], float(glyph[number])
        # Where every way to divide the ink is poor, the best of them is not to be trusted.
        trust = float(row[_TRUST] * row[_GLYPH] ** _DOUBT_OF_DIVISION)
        if row[_TRUST] < _LEAST_TRUST:
            yield Option(UNREADABLE, value + 1, 0.0)
        for index in np.argsort(-row[:_GLYPH])[:_LABELS_A_RUN].tolist():
            if (share := log(row[index] + _TINY)) > -_LABEL_BEAM:
                yield Option(labels[index], value + share, trust)
        if speck[number] > value - _LABEL_BEAM:
            yield Option(None, float(speck[number]), 1.0 if dust[number] else row[_SPECK] ** 0.25)

    return runs.lattice(np.maximum(glyph, speck).tolist(), options)
