"""Support vector machines, one for each pair of classes, and the count of their votes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from glyphwise.classifiers.predictors.chain import Predictor
from glyphwise.classifiers.predictors.scores import favour
from glyphwise.modelfile import expect_array, require

# The log-odds of a duel for each unit of margin, near what Platt's scaling finds on digits.
SLOPE = 6.0
_MARGINS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Duels(Predictor, kind="duels"):
    """Scores from the kernel values of support vectors that are sorted by class.

    Class i has `counts[i]` of them. `alphas[s, j]` weighs vector s in its class's duel with
    class j, and `bias[i, j]`, for i < j, is added to that duel in favour of i.
    """

    counts: np.ndarray
    alphas: np.ndarray
    bias: np.ndarray

    def __post_init__(self) -> None:
        expect_array("counts", self.counts, np.int32, None)
        require(len(self.counts) > 1 and self.counts.min() >= 0, "duels have impossible counts")
        expect_array("alphas", self.alphas, np.float32, int(self.counts.sum()), self.n_outputs)
        expect_array("bias", self.bias, np.float32, self.n_outputs, self.n_outputs)

    @property
    def n_inputs(self) -> int:
        return len(self.alphas)

    @property
    def n_outputs(self) -> int:
        return len(self.counts)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        n_classes = self.n_outputs
        upper = np.triu_indices(n_classes, 1)
        step = max(1, _MARGINS_AT_ONCE // n_classes**2)
        scores = np.empty((len(rows), n_classes), np.float32)
        for at in range(0, len(rows), step):
            margins = self.margins(rows[at : at + step]) + self.bias[upper]
            scores[at : at + step] = _count_votes(margins, n_classes)
        return scores

    def margins(self, rows: np.ndarray) -> np.ndarray:
        """Give a column for each pair i < j, positive in favour of i, before the bias."""
        bounds = pairwise([0, *np.cumsum(self.counts)])
        pulls = np.stack([rows[:, a:b] @ self.alphas[a:b] for a, b in bounds], axis=1)
        first, second = np.triu_indices(self.n_outputs, 1)
        return pulls[:, first, second] - pulls[:, second, first]


@dataclass(frozen=True)
class DuelCount(Predictor, kind="duel-count"):
    """Scores from ready margins, a column for each pair of classes i < j."""

    n_classes: int

    def __post_init__(self) -> None:
        require(self.n_classes > 1, "a duel needs two classes")

    @property
    def n_inputs(self) -> int:
        return self.n_classes * (self.n_classes - 1) // 2

    @property
    def n_outputs(self) -> int:
        return self.n_classes

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return _count_votes(rows, self.n_classes)


def _count_votes(margins: np.ndarray, n_classes: int) -> np.ndarray:
    """Pick libsvm's winner, and score by the coupling of Price, Knerr, Personnaz and Dreyfus."""
    first, second = np.triu_indices(n_classes, 1)
    against = np.zeros((len(margins), n_classes, n_classes), np.float32)
    against[:, first, second] = -SLOPE * margins
    against[:, second, first] = SLOPE * margins
    winners = (against < 0).sum(axis=2).argmax(axis=1)
    worst = against.max(axis=2)
    odds = np.exp(np.maximum(against - worst[:, :, None], -40)).sum(axis=2)
    return favour(-worst - np.log(odds), winners)
