"""One call of libsvm on a ready Gram matrix."""

from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from glyphwise.classifiers.predictors import Kernel
from glyphwise.errors import InputError

# libsvm's own stopping tolerance.
TOLERANCE = 1e-3
_BLOCK = 1024


@dataclass(frozen=True)
class Solution:
    """The duels among some classes; `alphas` and `bias` are as in `Duels`."""

    support: np.ndarray
    alphas: np.ndarray
    bias: np.ndarray


def gram_matrix(kernel: Kernel, rows: np.ndarray, known: np.ndarray | None = None) -> np.ndarray:
    """Give the kernel values among `rows`, in libsvm's float64.

    `known` is the matrix of the first rows, if that is at hand.
    """
    gram = np.empty((len(rows), len(rows)))
    done = 0 if known is None else len(known)
    gram[:done, :done] = known
    for start in range(done, len(rows), _BLOCK):
        stop = start + _BLOCK
        with np.errstate(over="ignore", invalid="ignore"):
            values = kernel.against(rows[start:stop])(rows[:stop])
        if not np.isfinite(values).all():
            raise InputError("the kernel overflows; scale the features, or lower gamma or degree")
        gram[:stop, start:stop] = values
        gram[start:stop, :start] = values[:start].T
    return gram


def solve(gram: np.ndarray, targets: np.ndarray, C: float) -> Solution:
    """Solve every duel among the classes in `targets`, given the Gram matrix of their rows."""
    return _run(SVC(C=C, kernel="precomputed", tol=TOLERANCE), gram, targets)


def solve_without_gram(kernel: Kernel, rows: np.ndarray, targets: np.ndarray, C: float) -> Solution:
    """Let libsvm compute the kernel too: slow, but in bounded memory."""
    options = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
    return _run(SVC(C=C, kernel=kernel.name, tol=TOLERANCE, **options), rows, targets)


def _run(machine: SVC, values: np.ndarray, targets: np.ndarray) -> Solution:
    with config_context(assume_finite=True, skip_parameter_validation=True):
        machine.fit(values, targets)
    n_classes = len(machine.classes_)
    # libsvm leaves out each vector's own class, and scikit-learn flips the sign of a lone duel.
    rivals = machine.classes_ != targets[machine.support_, None]
    alphas = np.zeros(rivals.shape, np.float32)
    alphas[rivals] = np.abs(machine.dual_coef_.T).ravel()
    bias = np.zeros((n_classes, n_classes), np.float32)
    bias[np.triu_indices(n_classes, 1)] = machine.intercept_ * (-1 if n_classes == 2 else 1)
    return Solution(machine.support_, alphas, bias)
