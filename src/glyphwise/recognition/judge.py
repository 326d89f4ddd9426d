"""A network that reads a run of ink together with its place on the line."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from glyphwise.classifiers.predictors import Predictor
from glyphwise.classifiers.predictors.scores import softmax
from glyphwise.features.describer import DirectionDescriber
from glyphwise.layout import placement
from glyphwise.modelfile import Part, load_part, require
from glyphwise.recognition.card import Card
from glyphwise.recognition.glyph_model import GlyphModel
from glyphwise.recognition.loading import BUNDLED

JUDGE = BUNDLED / "lines.judge"
SCRIBBLE, SPECK, MISCUT = -3, -2, -1
"""The judge's last three columns: ink that is no glyph, dust, and part of a glyph or several."""


@dataclass(frozen=True, eq=False)
class Judge(Part, kind="judge"):
    """What the bundled models have learnt from whole lines, which isolated glyphs cannot teach.

    Attributes
    ----------
    labels : tuple of str
        They need not be a model's: to a model of digits, the letters are what is no digit.
    network : Predictor
        From a run's direction planes and placement to a score for each label, and for SCRIBBLE,
        SPECK and MISCUT.
    cards : tuple of Card
        Those of the models that were built with it.
    """

    labels: tuple[str, ...]
    network: Predictor
    cards: tuple[Card, ...]

    def __post_init__(self) -> None:
        network, length = self.network, DirectionDescriber.length + placement.LENGTH
        require(network.n_outputs == len(self.labels) + 3, "the judge's labels do not fit it")
        require(network.n_inputs == length, "the features do not fit the judge")

    def __call__(self, shapes: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Give the probability of each column."""
        return softmax(self.network(np.hstack([shapes, places])).astype(float))


def judge_for(model: GlyphModel) -> Judge | None:
    """Give the judge for a bundled model, or one trained from it, which inherits its credit."""
    if not model.card.credit or not isinstance(model.describer, DirectionDescriber):
        return None
    judge = _bundled()
    return judge if any(card.credit == model.card.credit for card in judge.cards) else None


@cache
def _bundled() -> Judge:
    return load_part(JUDGE, Judge)
