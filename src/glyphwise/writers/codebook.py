"""Sum up any amount of writing as one vector: how its patches depart from the usual ones.

This is the VLAD of Jégou et al., "Aggregating local descriptors into a compact image
representation", with soft assignment and a whitening for each centre.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from glyphwise.classifiers.predictors.linear import Linear, affine
from glyphwise.modelfile import Part, expect_array, require
from glyphwise.writers.strokes import PATCH_LENGTH, Patches

_CENTRES, _DIMENSIONS = 64, 96
# As shares of the mean squared distance to a centre, and of the mean variance around it.
_SOFTNESS, _SHRINKAGE = 0.06, 0.02


class Tally(NamedTuple):
    """All that is kept of some running writing. Tallies of one hand add up.

    Attributes
    ----------
    lengths : ndarray of float32, shape (..., 2, centres)
        The length of stroke near each centre, in each half of the writing.
    sums : ndarray of float32, shape (..., 2, centres, dimensions)
        Its summed offsets from the centre, whitened.
    """

    lengths: np.ndarray
    sums: np.ndarray

    @property
    def length(self) -> np.ndarray:
        return self.lengths.sum(axis=(-2, -1))

    def plus(self, other: Tally) -> Tally:
        # Words that each fall within one half must still fill both.
        fuller = [np.argmax(each.lengths.sum(axis=1)) for each in (self, other)]
        step = -1 if fuller[0] == fuller[1] else 1
        return Tally(self.lengths + other.lengths[::step], self.sums + other.sums[::step])


@dataclass(frozen=True, eq=False)
class Codebook(Part, kind="stroke-codebook"):
    """The usual patches of handwriting.

    Attributes
    ----------
    projection : Linear
    centres : ndarray of float32, shape (centres, dimensions)
    triangles : ndarray of float32, shape (centres, dimensions * (dimensions + 1) / 2)
        The lower half of each centre's symmetric whitening.
    sharpness : float
        How strictly a patch goes to its nearest centre.
    """

    projection: Linear
    centres: np.ndarray
    triangles: np.ndarray
    sharpness: float

    def __post_init__(self) -> None:
        size = self.projection.n_outputs
        require(self.projection.n_inputs == PATCH_LENGTH, "the codebook is for other patches")
        expect_array("centres", self.centres, np.float32, None, size)
        expect_array(
            "triangles", self.triangles, np.float32, len(self.centres), size * (size + 1) // 2
        )
        require(self.centres.size and 0 < self.sharpness < 1e9, "the codebook is out of range")

    @classmethod
    def fit(cls, rows: np.ndarray) -> Codebook:
        """Learn from the patches of many hands."""
        from sklearn.cluster import KMeans

        axes = np.linalg.eigh(np.cov(rows.T))[1][:, -_DIMENSIONS:]
        projection = affine(_halved(axes), -rows.mean(axis=0) @ axes)
        points = projection(rows)
        found = KMeans(_CENTRES, init="random", n_init=1, max_iter=15, random_state=0).fit(points)
        offsets = points - found.cluster_centers_[found.labels_]
        pooled, triangles = offsets.T @ offsets / len(offsets), []
        for centre in range(_CENTRES):
            own = offsets[found.labels_ == centre]
            spreads, turn = np.linalg.eigh((own.T @ own + 30 * pooled) / (len(own) + 30))
            whitening = turn / np.sqrt(spreads + _SHRINKAGE * spreads.mean()) @ turn.T
            triangles.append(whitening[np.tril_indices(_DIMENSIONS)])
        sharpness = 2 / (_SOFTNESS * float(np.trace(pooled)))
        return cls(
            projection, _halved(found.cluster_centers_), _halved(np.array(triangles)), sharpness
        )

    def blank(self, *count: int) -> Tally:
        """Give the tally of no writing, or `count` of them."""
        shape = (*count, 2, *self.centres.shape)
        return Tally(np.zeros(shape[:-1], np.float32), np.zeros(shape, np.float32))

    def tally(self, patches: Patches) -> Tally:
        points = self.projection(patches.rows)
        nearness = self.sharpness * (points @ self.centres.T - (self.centres**2).sum(axis=1) / 2)
        shares = np.exp(np.maximum(nearness - nearness.max(axis=1, keepdims=True), -20))
        shares *= patches.length / len(points) / shares.sum(axis=1, keepdims=True)
        halves = patches.halves, ~patches.halves
        lengths = np.array([shares[half].sum(axis=0) for half in halves])
        sums = np.array([shares[half].T @ points[half] for half in halves])
        sums -= lengths[..., None] * self.centres
        return Tally(lengths, (sums.swapaxes(0, 1) @ self._whitenings).swapaxes(0, 1))

    @cached_property
    def _whitenings(self) -> np.ndarray:
        count, size = self.centres.shape
        rows, columns = np.tril_indices(size)
        whitenings = np.empty((count, size, size), np.float32)
        whitenings[:, rows, columns] = whitenings[:, columns, rows] = self.triangles
        return whitenings


def _halved(values: np.ndarray) -> np.ndarray:
    """Round to what a model file stores in half the room."""
    return values.astype(np.float16).astype(np.float32)
