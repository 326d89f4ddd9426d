"""The method of Junaidi, Trianingsih and Iqbal, "Writer Identification of Lampung Handwritten
Documents Based on Selected Characters": principal components and the nearest neighbour."""

import numpy as np

from glyphwise.errors import InputError
from glyphwise.writers.answers import Evidence

# The paper does not say how many it keeps.
_COMPONENTS = 50


class Eigenglyphs:
    """Enrolled units, each `unit` glyphs of one writer stacked into a vector."""

    def __init__(self, frames: np.ndarray, owners: np.ndarray, writers: int, unit: int) -> None:
        from sklearn.decomposition import PCA

        random, self._unit = np.random.default_rng(0), unit
        units = [self._units(random.permutation(frames[owners == at])) for at in range(writers)]
        if not all(map(len, units)):
            raise InputError(f"units of {unit} need at least {unit} glyphs of every writer")
        rows = np.concatenate(units)
        self._starts = np.cumsum([0, *map(len, units[:-1])])
        with np.errstate(all="ignore"):  # A single unit has no variance.
            self._pca = PCA(min(_COMPONENTS, len(rows)), random_state=0).fit(rows)
        self._rows = self._projected(rows)

    def weigh(self, frames: np.ndarray, *, summed: bool) -> Evidence | None:
        """Let each unit vote for its nearest neighbour, or sum its distances to each writer."""
        if len(frames) < self._unit:
            return None
        rows = self._projected(self._units(frames))
        squares = (rows**2).sum(axis=1)[:, None] + (self._rows**2).sum(axis=1)
        squares -= 2 * rows @ self._rows.T
        distances = np.sqrt(np.minimum.reduceat(squares, self._starts, axis=1).clip(0))
        if summed:
            return Evidence(-distances.sum(axis=0), None)
        votes = np.bincount(distances.argmin(axis=1), minlength=distances.shape[1])
        # The nearer writer wins a tie.
        return Evidence(np.log(votes + 1e-6) - 1e-3 * distances.min(axis=0), None)

    def _units(self, frames: np.ndarray) -> np.ndarray:
        count, size = len(frames) // self._unit, self._unit * frames.shape[1] * frames.shape[2]
        return frames[: count * self._unit].reshape(count, size) / np.float32(255)

    def _projected(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self._pca.mean_) @ self._pca.components_.T
