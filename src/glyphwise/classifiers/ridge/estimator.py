"""The default classifier as a scikit-learn estimator of feature rows."""

from dataclasses import replace

import numpy as np
from sklearn.utils import check_random_state

from glyphwise.classifiers.base import PredictorClassifier
from glyphwise.classifiers.options import check_number
from glyphwise.classifiers.predictors import Kernel, Predictor
from glyphwise.classifiers.ridge.training import GAMMA, RIDGE, RidgeFit

# The ridge aims at 0 and 1; this makes log-odds of that, which can be set beside other members.
_SLOPE = 8.0


class KernelRidge(PredictorClassifier):
    """RBF kernel ridge on chosen centres, refined to a squared hinge. Its time is linear in rows.

    Parameters
    ----------
    alpha : float
        The ridge.
    gamma : float
        The kernel's sharpness, as a multiple of one over the total variance of the rows.
    random_state : int, RandomState or None
    """

    def __init__(
        self, *, alpha: float = RIDGE, gamma: float = GAMMA, random_state: int | None = 0
    ) -> None:
        self.alpha = alpha
        self.gamma = gamma
        self.random_state = random_state

    def check_options(self) -> None:
        check_number("alpha", self.alpha, most=1e6)
        check_number("gamma", self.gamma, most=1e6)

    def _fit(self, rows: np.ndarray, targets: np.ndarray) -> Predictor:
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        variance = float(rows[:: 1 + len(rows) // 10_000].var(axis=0, dtype=np.float64).sum())
        kernel = Kernel("rbf", self.gamma / (variance or 1))
        fit = RidgeFit(rows, targets, np.arange(len(rows)), random, kernel, self.alpha).expansion
        return replace(fit, weights=_SLOPE * fit.weights, bias=_SLOPE * fit.bias)
