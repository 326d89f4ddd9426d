"""Choose the rows and the centres that the solver gets, from the data alone.

A first, smooth model screens a large set. Rows that it settles add nothing under a hinge, and
rows that it firmly contradicts are probably mislabelled, so the solver gets those in between.
"""

from collections.abc import Callable

import numpy as np

from glyphwise.classifiers.predictors import Kernel, KernelExpansion
from glyphwise.classifiers.ridge.projection import class_sums
from glyphwise.classifiers.ridge.solver import Solver
from glyphwise.classifiers.scores import margins

Copier = Callable[[np.ndarray], np.ndarray]
"""Gives the row of a newly distorted copy for each index of a sample."""

# For rows whose total variance is 1.
GAMMA, RIDGE = 0.55, 0.05

_FEWEST_TO_SCREEN, _SMOOTH_ROWS, _SMOOTH_CENTRES = 2000, 15_000, 1000
# Margins of the smooth model, which run from about -1 to 1.
_SETTLED, _CONTRADICTED = 0.6, -0.4
_FEWEST_UNSETTLED, _SETTLED_KEPT = 5000, 2000
_FEWEST_CENTRES, _MOST_CENTRES, _CENTRE_SHARE = 2000, 5000, 0.5
_FEWEST_ROWS, _FEWEST_ROWS_A_CLASS = 8000, 15
_COPY_SHARE, _MOST_COPIES, _MOST_COPIES_EACH = 2, 25_000, 120
# What a large set leaves after screening is varied enough for half the copies and centres.
_THRIFT = (15_000, 45_000), (1.0, 0.5)
_STEPS, _EXACT_ROWS_A_CENTRE = 5, 4
# The hinge holds a score for every row and class, so many classes make do with the ridge. With
# few samples a class, the ridge is also the more accurate.
_MOST_HINGE_CLASSES, _FEWEST_HINGE_SAMPLES = 200, 30


class RidgeFit:
    """Fits on construction.

    Parameters
    ----------
    rows : ndarray of float32, shape (n, d)
    targets : ndarray of int, shape (n,)
        From 0 up; -1 marks a row that belongs to no class.
    among : ndarray of int
        The rows to learn from.
    copier : callable, optional
        Without it there is no augmentation.
    trusted : ndarray of bool, shape (n,), optional
        Rows that are used whatever the smooth model makes of them.
    rough : bool
        Give a small set fewer copies and centres, as suits one of several trial fits.

    Attributes
    ----------
    used : ndarray of int
        The rows that shaped the result. Fitting again on them alone gives nearly the same.
    contradicted : dict
        For each row that was left out as mislabelled, its margin and the class that it resembles.
    """

    def __init__(
        self,
        rows: np.ndarray,
        targets: np.ndarray,
        among: np.ndarray,
        random: np.random.Generator,
        kernel: Kernel,
        ridge: float,
        *,
        copier: Copier | None = None,
        trusted: np.ndarray | None = None,
        rough: bool = False,
    ) -> None:
        self._rows, self._targets, self._random = rows, targets, random
        self._effort = 0.4 if rough else 1.0
        self._thrift = float(np.interp(len(among), *_THRIFT))
        self._n_classes = n_classes = int(targets.max()) + 1
        self._doubted = targets >= 0 if trusted is None else (targets >= 0) & ~trusted
        # A few new samples of an old class must not drown among the trusted ones.
        self._strata = 2 * (targets + 1) + self._doubted
        self._leads = np.zeros(len(rows), np.float32)
        self._learnt = np.zeros(n_classes, bool)
        self.contradicted: dict[int, tuple[float, int]] = {}
        self.can_include = n_classes <= min(_MOST_HINGE_CLASSES, len(among) / _FEWEST_HINGE_SAMPLES)
        self._smooth = self._fit_smooth(among, kernel)
        self.used = sources = self._screen(among)

        pool = rows[sources]
        if copier:
            copied = self._to_copy()
            pool, sources = np.concatenate([pool, copier(copied)]), np.append(sources, copied)
        sums, counts = class_sums(pool, targets[sources], n_classes)
        means = sums / np.maximum(counts, 1)[:, None].astype(np.float32)
        centres = np.concatenate([means, pool[self._choose_centres(sources)]])
        if kernel.gamma < 100 and np.abs(centres).max() < 10:
            centres = centres.astype(np.float16).astype(np.float32)  # Half the room on disk.
        order = random.permutation(len(pool))
        exact_rows = _EXACT_ROWS_A_CENTRE * len(centres) if self.can_include else len(pool)
        self._solver = Solver(
            kernel, centres, pool[order], targets[sources[order]], n_classes, ridge, exact_rows
        )
        if self.can_include:
            self._solver.refine(_STEPS)

    @property
    def expansion(self) -> KernelExpansion:
        return self._solver.expansion

    def include(self, more: np.ndarray) -> None:
        """Learn from a few more rows with the same centres, which costs far less than a new fit."""
        used = self._screen(more)
        self.used = np.append(self.used, used)
        self._solver.add(self._rows[used], self._targets[used])
        self._solver.refine(_STEPS)

    def _fit_smooth(self, among: np.ndarray, kernel: Kernel) -> KernelExpansion | None:
        if not self.can_include or self._doubted[among].sum() < _FEWEST_TO_SCREEN:
            return None
        chosen = self._random.permutation(among)[:_SMOOTH_ROWS]
        rows, targets = self._rows[chosen], self._targets[chosen]
        # So few centres cannot learn a wrong label by heart.
        centres = rows[: min(len(rows) // 8, _SMOOTH_CENTRES)]
        return Solver(kernel, centres, rows, targets, self._n_classes, 0.02, len(rows)).expansion

    def _screen(self, among: np.ndarray) -> np.ndarray:
        if self._smooth is None:
            return among
        targets, doubted = self._targets[among], self._doubted[among]
        leads, rivals = margins(self._smooth, self._rows[among], targets)
        self._leads[among] = np.where(targets < 0, 0, leads)
        # A rare class is contradicted only because the smooth model never learnt it.
        votes = np.bincount(targets[doubted], np.sign(leads[doubted] - 0.2), self._n_classes)
        self._learnt |= votes > 10
        wrong = doubted & (leads < _CONTRADICTED) & self._learnt[targets]
        for at in np.flatnonzero(wrong):
            self.contradicted[int(among[at])] = float(leads[at]), int(rivals[at])
        share = self._effort * len(among) / len(self._rows)
        enough = np.quantile(leads, min(1, share * _FEWEST_UNSETTLED / len(among)))
        settled = doubted & (leads > max(_SETTLED, enough))
        kept = self._draw(among[settled], np.ones(settled.sum()), int(share * _SETTLED_KEPT))
        return np.append(among[~settled & ~wrong], among[settled][kept])

    def _to_copy(self) -> np.ndarray:
        """Choose samples to distort: more of those that are hard, or of a rare class."""
        used, strata = self.used, self._strata[self.used]
        count = max(self._effort * _FEWEST_ROWS, _FEWEST_ROWS_A_CLASS * self._n_classes) - len(used)
        if self.can_include:
            count = max(count, min(self._thrift * _COPY_SHARE * len(used), _MOST_COPIES))
        weights = self._difficulty(used) / np.bincount(strata)[strata]
        shares = np.minimum(weights * count / weights.sum(), _MOST_COPIES_EACH)
        return np.repeat(used, (shares + self._random.random(len(used))).astype(int))

    def _choose_centres(self, sources: np.ndarray) -> np.ndarray:
        # Among many classes, their means do most of the work.
        share = _CENTRE_SHARE * (self._thrift if self._n_classes <= _MOST_HINGE_CLASSES else 0.1)
        count = max(self._effort * _FEWEST_CENTRES - self._n_classes, share * len(self.used))
        count = int(min(count, _MOST_CENTRES))
        weights = self._difficulty(sources) ** 2
        weights[len(self.used) :] *= 0.1  # Real samples before their copies.
        return self._draw(sources, weights, count)

    def _difficulty(self, indices: np.ndarray) -> np.ndarray:
        return np.clip(0.8 - self._leads[indices], 0.15, 0.6)

    def _draw(self, indices: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
        """Draw places in `indices` by weight, after a third are shared evenly among the classes."""
        strata = self._strata[indices]
        keys = self._random.exponential(size=len(weights)) / weights
        order = np.lexsort((keys, strata))
        ranks = np.arange(len(keys)) - np.searchsorted(strata[order], strata[order])
        keys[order[ranks < count / (3 * max(1, np.sum(ranks == 0)))]] *= 1e-9
        return np.argsort(keys, kind="stable")[:count]
