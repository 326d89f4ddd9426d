"""The scikit-learn face of a classifier whose fit ends in a predictor."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from glyphwise.classifiers.predictors import Predictor
from glyphwise.classifiers.predictors.linear import affine
from glyphwise.classifiers.predictors.scores import softmax
from glyphwise.parallel import map_blocks

_BLOCK = 256


def apply(predictor: Predictor, rows: np.ndarray) -> np.ndarray:
    """Run `predictor` over any number of rows but none, in blocks, on all cores."""
    return np.concatenate(map_blocks(lambda block: predictor(rows[block]), len(rows), _BLOCK))


def only_class(n_inputs: int) -> Predictor:
    """Give the predictor for data that have a single class."""
    return affine(np.zeros((n_inputs, 1)))


@contextmanager
def quietly() -> Iterator[None]:
    """Hide what solvers say about iteration limits, and about classes having few samples.

    Warning filters belong to the process, so enter this before any threads start.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield


class PredictorClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A classifier that does all its predicting through `predictor_`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    predictor_ : Predictor
        Maps rows to class scores, whose softmax is `predict_proba`.
    """

    @abstractmethod
    def check_options(self) -> None:
        """Raise InputError for an option that is out of range."""

    @abstractmethod
    def _fit(self, rows: np.ndarray, targets: np.ndarray) -> Predictor:
        """Learn from float32 rows, and targets that cover 0..n_classes-1 for two or more."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from rows `X` and their labels `y`."""
        return self._fit_with(X, y)

    def _fit_with(self, X: ArrayLike, y: ArrayLike, **extras: Any) -> Self:
        self.check_options()
        with quietly():
            rows, labels = validate_data(self, X, y, dtype=np.float32, order="C")
            check_classification_targets(labels)
            self.classes_, targets = np.unique(labels, return_inverse=True)
            if len(self.classes_) == 1:
                self.predictor_ = only_class(rows.shape[1])
            else:
                self.predictor_ = self._fit(rows, targets, **extras)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Give the label of each row."""
        winners = self._scores(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Give (n, n_classes) probabilities, which are not calibrated."""
        return softmax(self._scores(X).astype(np.float64)).astype(np.float32)

    def _rows(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "predictor_")
        return validate_data(self, X, dtype=np.float32, reset=False)

    def _scores(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return apply(self.predictor_, rows)
