"""Nearest neighbours."""

import numpy as np

from glyphwise.classifiers.base import PredictorClassifier
from glyphwise.classifiers.options import check_choice, check_count
from glyphwise.classifiers.predictors import Neighbours, Predictor


class KNN(PredictorClassifier):
    """The majority of the nearest training rows, by Euclidean distance.

    A tie goes to the class with the nearest row, where scikit-learn would take the first label.

    Parameters
    ----------
    k : int
        The number of neighbours; all the rows, if there are fewer. Above 2, a class with a
        single sample can win only a tie.
    weights : {"uniform", "distance"}
        Whether a vote counts once, or by the inverse of its distance.
    """

    def __init__(self, k: int = 1, *, weights: str = "uniform") -> None:
        self.k = k
        self.weights = weights

    def check_options(self) -> None:
        check_count("k", self.k)
        check_choice("weights", self.weights, ("uniform", "distance"))

    def _fit(self, rows: np.ndarray, targets: np.ndarray) -> Predictor:
        return Neighbours(
            rows[np.argsort(targets, kind="stable")],
            np.bincount(targets).astype(np.int32),
            min(int(self.k), len(rows)),
            self.weights == "distance",
        )
