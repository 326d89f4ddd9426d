"""One large duel, solved on a working set that grows until no other row violates the margin.

Rows outside the margin have no weight, so the result is the optimum of the whole problem.
"""

import threading
from dataclasses import replace

import numpy as np

from glyphwise.classifiers.predictors import Kernel
from glyphwise.classifiers.svm import libsvm
from glyphwise.classifiers.svm.libsvm import Solution

_FIRST_OF_A_CLASS = 250
_LEAST_GROWTH = 500
# Rows this near the margin join along with the violators, as they would soon follow them.
_NEAR = 1.1
# Its Gram matrix takes 0.8 GB.
_MOST_ROWS = 10_000
_MOST_PRUNINGS = 20
_KEPT_VALUES = 2**25
_BLOCK = 512

# However many cores there are, only two duels at a time may hold a large Gram matrix.
_LARGE = 4000
_large_duels = threading.BoundedSemaphore(2)


def solve_duel(kernel: Kernel, rows: np.ndarray, targets: np.ndarray, C: float) -> Solution:
    """Solve the duel between the two classes in `targets`."""
    duel = _Duel(kernel, rows, targets, C)
    solution = duel.solve(up_to=_LARGE)
    if solution is None:
        with _large_duels:
            solution = duel.solve(up_to=_MOST_ROWS)
    del duel
    return solution or libsvm.solve_without_gram(kernel, rows, targets, C)


class _Duel:
    def __init__(self, kernel: Kernel, rows: np.ndarray, targets: np.ndarray, C: float) -> None:
        self._kernel, self._rows, self._targets, self._C = kernel, rows, targets, C
        self._signs = np.where(targets == targets.min(), 1, -1).astype(np.float32)
        self._against_all = kernel.against(rows)
        self._kept: list[tuple[np.ndarray, np.ndarray]] = []
        self._gram: np.ndarray | None = None
        self._prunings = 0
        sides = [np.flatnonzero(self._signs == sign) for sign in (1, -1)]
        self._working = np.concatenate(
            [side[:: max(1, len(side) // _FIRST_OF_A_CLASS)] for side in sides]
        )

    def solve(self, up_to: int) -> Solution | None:
        """Go on until the optimum, or give None once the working set is larger than `up_to`."""
        while len(working := self._working) <= up_to and self._prunings <= _MOST_PRUNINGS:
            if len(working) > _LARGE:
                self._gram = None  # Extending it would hold two large matrices at once.
            self._gram = libsvm.gram_matrix(self._kernel, self._rows[working], self._gram)
            solution = libsvm.solve(self._gram, self._targets[working], self._C)
            solution = replace(solution, support=working[solution.support])
            margins = self._margins(solution)
            margins[working] = np.inf
            if margins.min() >= 1 - libsvm.TOLERANCE:
                return solution
            worst = np.argsort(margins, kind="stable")[: max(_LEAST_GROWTH, len(solution.support))]
            self._admit(worst[margins[worst] < _NEAR], solution.support)
        self._gram = None
        return None

    def _admit(self, newcomers: np.ndarray, support: np.ndarray) -> None:
        """Add to the working set. If it is full, the rows that have no weight make room."""
        if len(self._working) + len(newcomers) > _MOST_ROWS:
            self._working, self._gram = support, None
            self._prunings += 1
            newcomers = newcomers[: max(_LEAST_GROWTH, _MOST_ROWS - len(support))]
        self._working = np.concatenate([self._working, newcomers])

    def _margins(self, solution: Solution) -> np.ndarray:
        """Give the margin of every row. Kernel values are kept for the next round if they fit."""
        weights = np.zeros(len(self._rows), np.float32)
        weights[solution.support] = solution.alphas.sum(axis=1) * self._signs[solution.support]
        sums = np.full(len(self._rows), solution.bias[0, 1], np.float64)
        room = _KEPT_VALUES
        for vectors, values in self._kept:
            sums += weights[vectors] @ values
            weights[vectors] = 0
            room -= values.size
        new = np.flatnonzero(weights)
        for start in range(0, len(new), _BLOCK):
            vectors = new[start : start + _BLOCK]
            values = self._against_all(self._rows[vectors])
            sums += weights[vectors] @ values
            if (room := room - values.size) >= 0:
                self._kept.append((vectors, values))
        return sums * self._signs
