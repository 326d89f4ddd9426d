"""A network that reads a run of ink together with its place on the line."""

from dataclasses import dataclass

import numpy as np

from glyphwise.classifiers.predictors import Predictor
from glyphwise.classifiers.predictors.scores import softmax
from glyphwise.features.describer import DirectionDescriber
from glyphwise.layout import placement
from glyphwise.modelfile import Part, require
from glyphwise.recognition.lines.model import LineModel

SCRIBBLE, SPECK, MISCUT = -3, -2, -1
"""The judge's last three columns: ink that is no glyph, dust, and part of a glyph or several."""


@dataclass(frozen=True, eq=False)
class Judge(Part, kind="judge"):
    """What a model has learnt from whole lines, which isolated glyphs cannot teach.

    Attributes
    ----------
    labels : tuple of str
        They need not be a model's: to a model of digits, the letters are what is no digit.
    network : Predictor
        From a run's direction planes and placement to a score for each label, and for SCRIBBLE,
        SPECK and MISCUT.
    inherited : bool
        Whether its model has since been taught samples that the judge never saw.
    reader : LineModel or None
        Gives a second opinion on lines whose glyphs touch.
    """

    labels: tuple[str, ...]
    network: Predictor
    inherited: bool = False
    reader: LineModel | None = None

    def __post_init__(self) -> None:
        network, length = self.network, DirectionDescriber.length + placement.LENGTH
        require(len(set(self.labels)) == len(self.labels), "the judge's labels are repeated")
        require(network.n_outputs == len(self.labels) + 3, "the judge's labels do not fit it")
        require(network.n_inputs == length, "the features do not fit the judge")

    def __call__(self, shapes: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Give the probability of each column."""
        return softmax(self.network(np.hstack([shapes, places])).astype(float))
