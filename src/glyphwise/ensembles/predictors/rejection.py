"""Rejection of the rows whose best class is not sure enough."""

from dataclasses import dataclass

import numpy as np

from glyphwise.classifiers.predictors import Predictor
from glyphwise.classifiers.predictors.scores import levelled, softmax
from glyphwise.modelfile import require


@dataclass(frozen=True)
class Rejection(Predictor, kind="rejection"):
    """Levels the scores of each row whose highest probability is under `threshold`."""

    threshold: float
    n_classes: int

    def __post_init__(self) -> None:
        require(0 <= self.threshold <= 1 and self.n_classes > 0, "a rejection is out of range")

    @property
    def n_inputs(self) -> int:
        return self.n_classes

    @property
    def n_outputs(self) -> int:
        return self.n_classes

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return levelled(rows, softmax(rows).max(axis=1) < self.threshold)
