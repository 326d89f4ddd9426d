"""The vote of the nearest training rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwise.classifiers.predictors.chain import Predictor
from glyphwise.classifiers.predictors.scores import favour
from glyphwise.modelfile import expect_array, require

_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Neighbours(Predictor, kind="neighbours"):
    """The majority of the `k` nearest points; a tie goes to the class with the nearest point.

    The points are sorted by class, and class i has `counts[i]` of them. With `by_distance`
    a vote weighs the inverse of its distance.
    """

    points: np.ndarray
    counts: np.ndarray
    k: int
    by_distance: bool

    def __post_init__(self) -> None:
        expect_array("counts", self.counts, np.int32, None)
        require(len(self.counts) and self.counts.min() > 0, "a class has no points")
        expect_array("points", self.points, np.float32, int(self.counts.sum()), None)
        require(self.n_inputs, "the points have no columns")
        require(0 < self.k <= len(self.points), "there are not as many points as neighbours")

    @property
    def n_inputs(self) -> int:
        return self.points.shape[1]

    @property
    def n_outputs(self) -> int:
        return len(self.counts)

    @cached_property
    def _centred(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        origin = self.points.mean(axis=0)
        points = self.points - origin
        return origin, -2 * points.T, np.einsum("ij,ij->i", points, points)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        origin, columns, lengths = self._centred
        rows = rows.astype(np.float32, copy=False) - origin
        # A row's own length does not change the order, so it is added only where it is needed.
        order = rows @ columns
        order += lengths
        own = np.einsum("ij,ij->i", rows, rows, dtype=np.float64)[:, None]
        ends = np.cumsum(self.counts)
        nearest = np.argpartition(order, self.k - 1, axis=1)[:, : self.k]
        weights = np.ones(nearest.shape)
        if self.by_distance:
            weights /= np.sqrt(np.maximum(np.take_along_axis(order, nearest, 1) + own, _TINY))
        votes = np.zeros((len(rows), self.n_outputs))
        voted = np.searchsorted(ends, nearest, side="right")
        np.add.at(votes, (np.arange(len(rows))[:, None], voted), weights)
        votes /= votes.sum(axis=1, keepdims=True)

        gaps = np.maximum(np.minimum.reduceat(order, ends - self.counts, axis=1) + own, _TINY)
        winners = np.where(votes == votes.max(axis=1, keepdims=True), gaps, np.inf).argmin(axis=1)
        # Votes are coarse, so each class's nearest point grades them. The offset hides the
        # rounding of a distance that should be zero.
        gaps += 0.01 * gaps.mean(axis=1, keepdims=True)
        closeness = (gaps.min(axis=1, keepdims=True) / gaps) ** 8
        return favour(np.log(votes + closeness / self.k + 1e-6), winners)
