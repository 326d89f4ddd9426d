"""Bagging and the hybrid for numbers: the mean of members that learnt from bootstrap samples."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import BaggingRegressor
from sklearn.svm import SVR
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from glyphwise.classifiers.conversion import to_predictor
from glyphwise.classifiers.options import check_count
from glyphwise.classifiers.predictors import Chain, Predictor, SideBySide
from glyphwise.classifiers.predictors.linear import affine
from glyphwise.classifiers.rbf_network import RBFNetworkRegressor
from glyphwise.ensembles.base import MOST_MEMBERS
from glyphwise.errors import InputError


class _Bags(RegressorMixin, BaseEstimator):
    """scikit-learn's `BaggingRegressor`, once for each kind of member."""

    n: int
    random_state: int | None

    def _fit_bags(self, members: Sequence[Any], X: ArrayLike, y: ArrayLike) -> Self:
        check_count("n", self.n, MOST_MEMBERS)
        rows, values = validate_data(self, X, y, y_numeric=True)
        random = check_random_state(self.random_state)
        self.bags_ = [
            BaggingRegressor(member, self.n, random_state=random).fit(rows, values)
            for member in members
        ]
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Give the mean of the members' values for each row."""
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False)
        return np.mean([bag.predict(rows) for bag in self.bags_], axis=0)


class BaggedRegressor(_Bags):
    """The mean of `n` copies of `estimator`, by default an SVR, on bootstrap samples."""

    def __init__(self, estimator: Any = None, *, n: int = 10, random_state: int | None = 0) -> None:
        self.estimator = estimator
        self.n = n
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from rows `X` and their values `y`."""
        return self._fit_bags([SVR() if self.estimator is None else self.estimator], X, y)


class HybridRegressor(_Bags):
    """The mean of `n` bootstrap copies of each of `estimators`: an RBF network and an SVR."""

    def __init__(
        self, estimators: Sequence[Any] | None = None, *, n: int = 1, random_state: int | None = 0
    ) -> None:
        self.estimators = estimators
        self.n = n
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from rows `X` and their values `y`."""
        members = [RBFNetworkRegressor(), SVR()] if self.estimators is None else self.estimators
        if not isinstance(members, list | tuple) or not members:
            raise InputError("HybridRegressor needs a list of regressors")
        return self._fit_bags(members, X, y)


@to_predictor.register(_Bags)
def _mean_of_members(model: _Bags) -> Predictor:
    members = tuple(to_predictor(member) for bag in model.bags_ for member in bag.estimators_)
    return Chain((SideBySide(members), affine(np.full((len(members), 1), 1 / len(members)))))
