"""Radial basis function networks: k-means centres, normalised Gaussians, and a linear layer."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from glyphwise.classifiers.base import PredictorClassifier, apply, quietly
from glyphwise.classifiers.conversion import to_predictor
from glyphwise.classifiers.options import check_count, check_number
from glyphwise.classifiers.predictors import Activation, Chain, Predictor, Rescale
from glyphwise.classifiers.predictors.linear import affine

_STEPS = 10


class RBFNetwork(PredictorClassifier):
    """Gaussians at the k-means centres of each class, under a logistic regression.

    It follows Weka's RBFNetwork, except that the Gaussians are round and share one width.

    Parameters
    ----------
    centres : int
        The number of centres in each class, or fewer if it has fewer distinct rows.
    width : float
        The Gaussians' standard deviation, relative to the rows' distance from their centres.
    C : float
        The inverse strength of the logistic regression's penalty.
    random_state : int, RandomState or None
        Seeds k-means.
    """

    def __init__(
        self, centres: int = 2, *, width: float = 1.0, C: float = 1.0, random_state: int | None = 0
    ) -> None:
        self.centres = centres
        self.width = width
        self.C = C
        self.random_state = random_state

    def check_options(self) -> None:
        _check_options(self)

    def _fit(self, rows: np.ndarray, targets: np.ndarray) -> Predictor:
        hidden = _hidden_layer(self, rows, targets)
        top = LogisticRegression(alpha=1 / self.C, max_iter=100, tol=1e-3)
        return Chain((hidden, to_predictor(top.fit(apply(hidden, rows), targets))))


class RBFNetworkRegressor(RegressorMixin, BaseEstimator):
    """`RBFNetwork` for numbers: `centres` over all the rows, under a ridge regression."""

    def __init__(
        self, centres: int = 50, *, width: float = 1.0, C: float = 1.0, random_state: int | None = 0
    ) -> None:
        self.centres = centres
        self.width = width
        self.C = C
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from rows `X` and their values `y`."""
        _check_options(self)
        rows, values = validate_data(self, X, y, dtype=np.float32, y_numeric=True)
        with quietly():
            hidden = _hidden_layer(self, rows, np.zeros(len(rows), int))
        top = Ridge(alpha=1 / self.C).fit(apply(hidden, rows).astype(np.float64), values)
        self.predictor_ = Chain((hidden, to_predictor(top)))
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Give the value of each row."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return apply(self.predictor_, rows)[:, 0]


def _check_options(network: RBFNetwork | RBFNetworkRegressor) -> None:
    check_count("centres", network.centres)
    check_number("width", network.width)
    check_number("C", network.C)


def _hidden_layer(
    network: RBFNetwork | RBFNetworkRegressor, rows: np.ndarray, groups: np.ndarray
) -> Predictor:
    """Standardise, take normalised Gaussians around each group's centres, standardise again."""
    random = check_random_state(network.random_state)
    standardise = _standardiser(rows)
    rows = standardise(rows)
    found, squares = [], 0.0
    for group in range(groups.max() + 1):
        members = rows[groups == group]
        centres, nearest = _k_means(members, network.centres, random)
        squares += float(np.square(members - centres[nearest]).sum())
        found.append(centres)
    centres = np.concatenate(found)
    # With few samples every row is its own centre, which says nothing of the spread.
    spread = max(squares / len(rows), 0.25 * float(rows.var(axis=0).sum())) or 1.0
    # Normalising cancels the row's own length, and leaves a softmax of a linear map.
    exponents = np.vstack([centres.T, -0.5 * np.square(centres).sum(axis=1)])
    exponents /= network.width**2 * spread
    gaussians = Chain((affine(exponents[:-1], exponents[-1]), Activation("softmax", len(centres))))
    return Chain((standardise, gaussians, _standardiser(apply(gaussians, rows))))


def _k_means(
    rows: np.ndarray, count: int, random: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """Give up to `count` centres from k-means++ starts, and each row's nearest.

    An ensemble calls this thousands of times on a few rows, where the libraries' checks would
    take most of the time.
    """
    starts: list[np.ndarray] = []
    odds = np.ones(len(rows))
    while len(starts) < count and odds.any():
        starts.append(rows[random.choice(len(rows), p=odds / odds.sum())])
        squares = np.square(rows - starts[-1]).sum(axis=1, dtype=float)
        odds = np.minimum(odds, squares) if len(starts) > 1 else squares
    return lloyd(rows, np.array(starts))


def lloyd(rows: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Move each centre to the mean of its rows, until no row changes its centre."""
    nearest = np.full(len(rows), -1)
    for _ in range(_STEPS):
        before = nearest
        nearest = (rows @ centres.T - 0.5 * np.square(centres).sum(axis=1)).argmax(axis=1)
        if np.array_equal(before, nearest):
            break
        belongs = (nearest == np.arange(len(centres))[:, None]).astype(rows.dtype)
        sizes = belongs.sum(axis=1, keepdims=True)
        centres = np.where(sizes, belongs @ rows / np.maximum(sizes, 1), centres)
    return centres, nearest


def _standardiser(rows: np.ndarray) -> Rescale:
    mean = rows.mean(axis=0, dtype=np.float64).astype(np.float32)
    # A pixel that is seldom inked would otherwise outweigh all the others when it is.
    spread = np.maximum((rows - mean).std(axis=0), np.ptp(rows, axis=0) / 6)
    spread[spread < 1e-20] = np.inf
    return Rescale(mean, mean, 1 / spread)
