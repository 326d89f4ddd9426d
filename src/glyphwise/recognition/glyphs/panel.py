"""Pool two opinions of a run of ink: the judge's, and the model's of its shape alone."""

from typing import NamedTuple

import numpy as np

from glyphwise.classifiers.scores import BLOCK
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.layout.placement import CUT_ENDS
from glyphwise.parallel import map_blocks
from glyphwise.recognition.glyphs.judge import MISCUT, SCRIBBLE, SPECK, Judge
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.glyphs.weights import Weights

GLYPH, TRUST, DUST = -3, -2, -1
"""A row holds the log-weight of each label, and then the probabilities that the run is one whole
glyph, that the model knows that glyph, and that it is a speck."""

# The judge saw far more of each digit than of each letter. These weigh a letter that the model
# has, and one that it lacks: who chose a model of digits expects few letters.
_OWN_LETTER, _FOREIGN_LETTER = 3.0, 0.15
# Two digits that touch are far commoner than a letter that looks like them.
_FOREIGN_AS_A_DIVISION = 0.1
# No ink tells these letters from the digits, so to a model without them they are the digits.
_TWINS = {"O": "0", "o": "0", "I": "1", "l": "1"}
# The judge tells these apart by the habits of each data set. It must leave room for context.
_ALIKE, _SHARE_OF_ALIKE = ("0O", "1Il"), 0.2
_SLASH = 0.6
# A model never saw ink that was cut. One that was taught after its judge must be heard even so.
_TAUGHT_SAY_IN_CUT_INK = 0.6
_BOLDNESS, _CAUTION = 3, 10.0
_WORTH_A_LABEL, _TINY = 1e-3, 1e-30


class Opinions(NamedTuple):
    """For some runs: the last three columns of their rows, the judge's probabilities for the
    labels that it shares with the model, the model's scores, and how many ends were cut."""

    beliefs: np.ndarray
    judged: np.ndarray
    scores: np.ndarray
    cuts: np.ndarray


class Panel:
    """Gives a row for each crop, given the crops and their rows of `describe_placement`."""

    def __init__(self, model: GlyphModel, judge: Judge, weights: Weights) -> None:
        self.model, self.judge, self.weights = model, judge, weights
        self.shared = np.isin(model.labels, judge.labels)
        self.columns = [judge.labels.index(each) for each in np.array(model.labels)[self.shared]]
        self.marks = ~np.char.isalnum(judge.labels)[self.columns]
        self.priors = _priors(judge.labels, model.labels)

    def __call__(self, crops: list[np.ndarray], places: np.ndarray) -> np.ndarray:
        def rows(at: slice) -> np.ndarray:
            return self.pool(self.hear(crops[at], places[at]))

        return np.concatenate(map_blocks(rows, len(crops), BLOCK))

    def hear(self, crops: list[np.ndarray], places: np.ndarray) -> Opinions:
        """Ask the judge and the model."""
        model = self.model
        shapes = model.describer(ink_tiles(crops, is_ink=True))
        verdicts = self.judge(shapes, places) @ self.priors + _TINY
        known, letters = verdicts[:, self.columns].sum(1), verdicts[:, :SCRIBBLE].sum(1)
        glyph = known + _FOREIGN_AS_A_DIVISION * (letters - known) + verdicts[:, SCRIBBLE]
        total = glyph + verdicts[:, SPECK] + verdicts[:, MISCUT]
        rows = np.zeros((len(crops), 3))
        rows[:, GLYPH], rows[:, DUST] = glyph / total, verdicts[:, SPECK] / total
        rows[:, TRUST] = known / (letters + verdicts[:, SCRIBBLE])

        asked = np.flatnonzero(self.judge.inherited | (rows[:, GLYPH] > _WORTH_A_LABEL))
        scores = np.full((len(crops), len(model.labels)), model.calibration.runner_up)
        scores[asked] = model.scorer(shapes[asked])
        judged, cuts = verdicts[:, self.columns] / known[:, None], places[:, CUT_ENDS].sum(axis=1)
        return Opinions(rows, judged, scores, cuts[:, None])

    def pool(self, opinions: Opinions) -> np.ndarray:
        """Give the rows."""
        beliefs, judged, scores, cuts = opinions
        rows = np.hstack([np.zeros(scores.shape), beliefs])
        rows[:, :GLYPH][:, self.shared] = self._pooled(judged, scores, cuts)
        if self.judge.inherited:
            self._add_lessons(rows, scores)
        return rows

    def _pooled(self, judged: np.ndarray, scores: np.ndarray, cuts: np.ndarray) -> np.ndarray:
        """Weigh the shared labels. The model has no say in marks, which their place tells."""
        says, calibration, glyphs = self.weights, self.model.calibration, ~self.marks
        weights = says.kind * np.log(judged) + says.mark + says.cut_mark * cuts
        scores = scores[:, self.shared][:, glyphs]
        kind = judged[:, glyphs].sum(axis=1, keepdims=True)
        heard = np.where(cuts, _TAUGHT_SAY_IN_CUT_INK * self.judge.inherited, 1)
        weights[:, glyphs] = (
            says.kind * np.log(kind)
            + says.judge * np.log(judged[:, glyphs] / kind)
            + says.model * heard * calibration.log_probabilities(scores)
            + says.score * self._heights(scores)
        )
        return weights

    def _heights(self, scores: np.ndarray) -> np.ndarray:
        """Put scores on a scale where the usual runner-up has 0 and the usual winner 1."""
        low, high = self.model.calibration.runner_up, self.model.calibration.winner
        return np.clip((scores - low) / (high - low), -0.5, 1.5)

    def _add_lessons(self, rows: np.ndarray, scores: np.ndarray) -> None:
        """Let the model speak for the labels and forms that the judge never saw."""
        calibration = self.model.calibration
        logs = calibration.log_probabilities(scores) + calibration.log_known(scores)[:, None]
        new = np.exp(logs[:, ~self.shared]).sum(axis=1)
        old = rows[:, :GLYPH] + np.log(np.maximum(1 - new, _TINY))[:, None]
        rows[:, :GLYPH] = np.where(
            self.shared, old, logs + self.weights.score * self._heights(scores)
        )
        # To the judge a new glyph is often two that it knows, and it is very sure of them.
        whole, broken = new**_BOLDNESS, np.abs(1 - new) ** _BOLDNESS
        rows[:, GLYPH] = np.maximum(rows[:, GLYPH], whole / (whole + _CAUTION * broken))
        rows[:, TRUST] = np.maximum(rows[:, TRUST], np.maximum(new, np.exp(50 * logs.max(axis=1))))


def _priors(judged: tuple[str, ...], own: tuple[str, ...]) -> np.ndarray:
    """Give the matrix that turns the judge's verdicts into those for a model of `own` labels."""
    letters = np.where(np.isin(judged, own), _OWN_LETTER, _FOREIGN_LETTER)
    weights = np.where(np.char.isalpha(judged), letters, np.where(np.equal(judged, "/"), _SLASH, 1))
    priors, place = np.diag([*weights, 1, 1, 1]), {label: at for at, label in enumerate(judged)}
    for group in _ALIKE:
        places = [place[label] for label in group if label in place and label in own]
        shares = np.maximum(np.eye(len(places)), _SHARE_OF_ALIKE)
        priors[np.ix_(places, places)] = weights[places, None] * shares
    for letter, digit in _TWINS.items():
        if letter not in own and letter in place and digit in place:
            row = priors[place[letter]]
            row[:], row[place[digit]] = 0, _FOREIGN_LETTER
    return priors
