"""A linear map under which distances say more about the class."""

import numpy as np
from scipy.sparse import csr_array

from glyphwise.classifiers.predictors import Linear
from glyphwise.parallel import single_blas_thread

_PRINCIPAL, _KEPT = 288, 160
# Full whitening would magnify directions that hold only noise.
_SHRINKAGE = 1.5


def fit_projection(rows: np.ndarray, targets: np.ndarray) -> Linear:
    """Damp the directions in which one class varies, and keep the widest that remain.

    The result has zero mean and a total variance of 1 on `rows`.
    """
    mean = rows.mean(axis=0)
    centred = rows - mean
    total = (centred.T @ centred).astype(np.float64) / len(rows)
    sums, counts = class_sums(centred, targets, targets.max() + 1)
    weighted_means = sums / np.sqrt(np.maximum(counts, 1) * len(rows))[:, None]

    axes = _widest(total, _PRINCIPAL)[1]
    total, means = axes.T @ total @ axes, weighted_means @ axes
    spread, turn = _widest(total - means.T @ means, _PRINCIPAL)
    whitening = turn / np.sqrt(np.maximum(spread, 0) / max(spread.mean(), 1e-9) + _SHRINKAGE)
    variances, kept = _widest(whitening.T @ total @ whitening, _KEPT)
    weights = axes @ whitening @ kept / np.sqrt(max(variances.sum(), 1e-6))
    return Linear(weights.astype(np.float32), (-mean @ weights).astype(np.float32))


def class_sums(
    rows: np.ndarray, targets: np.ndarray, n_classes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Sum and count the rows of each class. A negative target belongs to none."""
    members = np.flatnonzero(targets >= 0)
    ones = np.ones(len(members), rows.dtype)
    indicator = csr_array((ones, (targets[members], members)), (n_classes, len(rows)))
    return indicator @ rows, np.bincount(targets[members], minlength=n_classes)


def _widest(covariance: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    # Threads meet at every column here, which takes seconds if another program wants a core.
    with single_blas_thread():
        variances, axes = np.linalg.eigh(covariance)
    return variances[::-1][:count], axes[:, ::-1][:, :count]
