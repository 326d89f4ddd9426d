"""Fit the weights of a kernel expansion whose centres are given.

Ridge regression on one-hot targets comes first, in closed form. It also punishes a score for
being too right, so a few conjugate-gradient steps then move it toward the squared hinge, which
does not. The ridge's Cholesky factor is their preconditioner, which is why a few are enough.
"""

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from glyphwise import progress
from glyphwise.classifiers.predictors import Kernel, KernelExpansion
from glyphwise.classifiers.ridge.projection import class_sums
from glyphwise.parallel import map_blocks, single_blas_thread

# Kernel values past this many are computed again whenever they are needed.
_MOST_KEPT_VALUES = 200_000_000
_BLOCK = 256
_ROWS_A_SUM, _ROWS_A_PRODUCT = 2048, 8192


class Solver:
    """Holds the problem and its solution so far.

    Parameters
    ----------
    rows : ndarray of float32, shape (n, d)
        In random order.
    targets : ndarray of int, shape (n,)
        From 0 to below `n_classes`; -1 marks a row that belongs to no class.
    exact_rows : int
        The ridge is solved on so many of the first rows; the hinge uses them all.
    prior : ndarray of float32, shape (n, n_classes), optional
        Scores to which the expansion's will be added.
    """

    def __init__(
        self,
        kernel: Kernel,
        centres: np.ndarray,
        rows: np.ndarray,
        targets: np.ndarray,
        n_classes: int,
        ridge: float,
        exact_rows: int,
        prior: np.ndarray | None = None,
    ) -> None:
        self._kernel, self._centres, self._gram = kernel, centres, kernel.against(centres)
        self._rows, self._targets, self._prior = rows, targets, prior
        # Centred values lose far less to float32.
        self._mean = self._gram(rows[:512]).mean(axis=0)
        self._kept = np.empty(
            (min(len(rows), _MOST_KEPT_VALUES // len(centres)), len(centres)), "f4"
        )
        map_blocks(lambda block: self._compute(block, self._kept[block]), len(self._kept), _BLOCK)
        self._penalty = np.empty((len(centres), len(centres)), np.float32)
        map_blocks(
            lambda block: self._gram(centres[block], self._penalty[block]), len(centres), _BLOCK
        )
        self._penalty[np.diag_indices(len(centres))] += 0.02  # Centres may coincide.
        self._penalty *= ridge
        self._solve_ridge(min(exact_rows, len(rows)), n_classes)

    @property
    def expansion(self) -> KernelExpansion:
        bias = self._bias - self._mean @ self._weights
        return KernelExpansion(self._kernel, self._centres, self._weights.copy(), bias)

    def add(self, rows: np.ndarray, targets: np.ndarray) -> None:
        """Let the next `refine` see more rows."""
        self._rows = np.concatenate([self._rows, rows])
        self._targets = np.concatenate([self._targets, targets])

    def refine(self, steps: int) -> None:
        """Take steps toward the squared hinge, each class with its own step length."""
        with single_blas_thread(), progress.task("Fitting", steps) as advance:
            scores = self._times(self._weights) + self._bias
            scores += 0 if self._prior is None else self._prior
            penalty = self._penalty @ self._weights
            direction, shift = np.zeros_like(self._weights), np.zeros_like(self._bias)
            last_gradient, last_size = direction, np.full_like(shift, np.inf)
            for _ in range(steps):
                errors = hinge_errors(scores, self._targets)
                gradient = self._transposed_times(errors) + penalty
                newton = cho_solve(self._factor, gradient, check_finite=False)
                momentum = np.maximum(_dot(newton, gradient - last_gradient) / last_size, 0)
                last_gradient, last_size = gradient, _dot(newton, gradient) + 1e-12
                direction = momentum * direction - newton
                shift = momentum * shift - errors.mean(axis=0)

                change, bend = self._times(direction) + shift, self._penalty @ direction
                slope, curvature = _dot(direction, penalty), _dot(direction, bend) + 1e-12
                length = np.zeros_like(shift)
                for search in range(3):
                    if search:
                        errors = hinge_errors(scores + length * change, self._targets)
                    length -= (_dot(errors, change) + slope + length * curvature) / (
                        _dot(change * (errors != 0), change) + curvature
                    )
                self._weights += length * direction
                self._bias += length * shift
                scores += length * change
                penalty += length * bend
                advance(1)

    def _solve_ridge(self, count: int, n_classes: int) -> None:
        size, share = len(self._centres), count / len(self._rows)
        normal = np.zeros((size, size), np.float32)
        sums, mean = np.zeros((n_classes, size), np.float32), np.zeros(size)
        totals = np.zeros(n_classes)
        with progress.task("Solving", count) as advance:
            for start in range(0, count, _ROWS_A_PRODUCT):
                block = slice(start, min(start + _ROWS_A_PRODUCT, count))
                values = self._values(block)
                normal += values.T @ values  # scipy's ssyrk would hold the GIL throughout.
                if self._prior is None:
                    weighted, total = class_sums(values, self._targets[block], n_classes)
                else:
                    lacking = -hinge_errors(self._prior[block], self._targets[block])
                    weighted, total = lacking.T @ values, lacking.sum(axis=0)
                sums += weighted
                totals += total
                mean += values.sum(axis=0, dtype=np.float64) / count
                advance(len(values))
        normal /= np.float32(share)
        self._factor = _factorise(normal, mean * np.sqrt(count / share), self._penalty)
        moments = (sums.T - np.outer(mean, totals)).astype(np.float32) / np.float32(share)
        self._weights = np.ascontiguousarray(cho_solve(self._factor, moments, check_finite=False))
        self._bias = (totals / count - mean @ self._weights).astype(np.float32)

    def _compute(self, block: slice, out: np.ndarray | None = None) -> np.ndarray:
        values = self._gram(self._rows[block], out)
        values -= self._mean
        return values

    def _values(self, block: slice) -> np.ndarray:
        return self._kept[block] if block.stop <= len(self._kept) else self._compute(block)

    def _times(self, weights: np.ndarray) -> np.ndarray:
        return np.concatenate(
            map_blocks(lambda block: self._values(block) @ weights, len(self._rows), _BLOCK)
        )

    def _transposed_times(self, errors: np.ndarray) -> np.ndarray:
        products = map_blocks(
            lambda block: errors[block].T @ self._values(block), len(errors), _ROWS_A_SUM
        )
        return np.sum(products, axis=0).T


def hinge_errors(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Give how far each score falls on the wrong side of its target, 1 or 0."""
    errors = np.maximum(scores, 0)
    members = np.flatnonzero(targets >= 0)
    own = members, targets[members]
    errors[own] = np.minimum(scores[own] - 1, 0)
    return errors


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)


def _factorise(
    normal: np.ndarray, mean: np.ndarray, penalty: np.ndarray
) -> tuple[np.ndarray, bool]:
    """Factorise `normal - outer(mean, mean) + penalty`, all of them symmetric."""
    # Rounding in float32 can leave the sum just short of positive definite.
    jitter = 1e-8 * np.trace(normal, dtype=np.float64) + 1e-9
    while True:
        matrix = np.outer(mean, -mean).T
        matrix += normal.T
        matrix += penalty.T
        matrix[np.diag_indices(len(matrix))] += jitter
        try:
            factor, lower = cho_factor(matrix, overwrite_a=True, check_finite=False)
            return factor.astype(np.float32), lower
        except LinAlgError:
            jitter *= 30
