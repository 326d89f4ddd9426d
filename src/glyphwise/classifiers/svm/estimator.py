"""The SVM as a scikit-learn classifier."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from glyphwise.classifiers.base import PredictorClassifier
from glyphwise.classifiers.options import check_choice, check_count, check_number
from glyphwise.classifiers.predictors import Kernel, Predictor
from glyphwise.classifiers.predictors.duels import SLOPE
from glyphwise.classifiers.predictors.kernels import KERNELS
from glyphwise.classifiers.svm.shared_grams import shared_gram
from glyphwise.classifiers.svm.solver import fit_svm
from glyphwise.errors import InputError


class SVM(PredictorClassifier):
    """A one-against-one support vector machine that gives `sklearn.svm.SVC`'s answers, faster.

    Parameters
    ----------
    C, kernel, gamma, degree, coef0
        As in `SVC`, with the same defaults. The kernel is "linear", "poly", "rbf" or "sigmoid".
    gamma_factor : float
        Multiplies gamma, so that a search can be relative to "scale".

    Attributes
    ----------
    support_ : ndarray of int
        The training rows that are support vectors, sorted by class.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        gamma_factor: float = 1.0,
        degree: int = 3,
        coef0: float = 0.0,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.gamma_factor = gamma_factor
        self.degree = degree
        self.coef0 = coef0

    def check_options(self) -> None:
        check_number("C", self.C)
        check_choice("kernel", self.kernel, KERNELS)
        if self.gamma not in ("scale", "auto"):
            check_number("gamma, unless it is 'scale' or 'auto',", self.gamma)
        check_number("gamma_factor", self.gamma_factor)
        check_count("degree", self.degree, 100)
        check_number("coef0", self.coef0, above=-math.inf)

    def kernel_for(self, X: ArrayLike) -> Kernel:
        """Give the kernel that a fit on `X` uses. Equal kernels have equal Gram matrices."""
        self.check_options()
        rows = np.asarray(X, np.float32)
        if self.gamma == "scale":
            gamma = 1 / (rows.shape[1] * float(rows.var()) or 1)
        else:
            gamma = 1 / rows.shape[1] if self.gamma == "auto" else float(self.gamma)
        gamma *= float(self.gamma_factor)
        return Kernel(self.kernel, gamma, int(self.degree), float(self.coef0))

    def gram_matrix(self, X: ArrayLike) -> np.ndarray:
        """Give the kernel values among the rows `X`, to be shared by several calls of `fit`."""
        return shared_gram(self.kernel_for(X), np.asarray(X, np.float32))

    def fit(self, X: ArrayLike, y: ArrayLike, gram: np.ndarray | None = None) -> Self:
        """Learn from rows `X` and their labels `y`.

        `gram` saves computing `gram_matrix(X)`, which does not depend on `C` or on the labels.
        It can be cut from the matrix of more rows only if `gamma` is a number.
        """
        return self._fit_with(X, y, gram=gram)

    def _fit(
        self, rows: np.ndarray, targets: np.ndarray, gram: np.ndarray | None = None
    ) -> Predictor:
        kernel = self.kernel_for(rows)
        if gram is not None:
            _check_gram(gram, kernel, rows)
        predictor, self.support_ = fit_svm(kernel, rows, targets, float(self.C), gram)
        return predictor

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Give the margin for the second of two classes; for more, a score for each class."""
        scores = self._scores(X) / SLOPE
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores


def _check_gram(gram: np.ndarray, kernel: Kernel, rows: np.ndarray) -> None:
    """Compare a corner. Most of it must match; a sharp kernel rounds badly between equal rows."""
    corner = kernel.against(rows[:64])(rows[:64])
    fits = np.shape(gram) == (len(rows), len(rows)) and np.isfinite(gram).all()
    if not fits or np.quantile(np.abs(gram[:64, :64] - corner), 0.25) > 1e-4 * np.abs(corner).max():
        raise InputError("gram is not the matrix of this kernel on these rows")
