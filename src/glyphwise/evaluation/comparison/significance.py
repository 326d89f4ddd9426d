"""Intervals and tests. Samples of one group, such as a writer's, do not count as independent."""

from collections.abc import Sequence

import numpy as np
from scipy.special import betainc, stdtr

from glyphwise.recognition.card import wilson_interval


def accuracy_interval(
    right: np.ndarray, samples: np.ndarray, groups: np.ndarray
) -> tuple[float, float]:
    """Give Wilson's 95% interval, for as many independent answers as these are worth.

    `samples` numbers the sample of each answer, since one that is tested again adds nothing.
    """
    accuracy, worth = float(right.mean()), float(len(np.unique(samples)))
    count = len(np.unique(groups))
    variance = np.square(np.bincount(groups, right - accuracy)).sum() / len(right) ** 2
    if variance > 0 and 1 < count < worth:
        worth = min(worth, accuracy * (1 - accuracy) / variance * (count - 1) / count)
    low, high = wilson_interval(accuracy, worth)  # type: ignore[arg-type]
    return max(float(low), 0.0), min(float(high), 1.0)


def mcnemar(first: np.ndarray, second: np.ndarray, groups: np.ndarray) -> float:
    """Give the two-sided p of McNemar's exact test, from where each method was right.

    Where disagreements run the same way within groups, their counts are scaled down to match.
    """
    gaps = first.astype(int) - second
    if not gaps.any():
        return 1.0
    inflation = max(1, np.square(np.bincount(groups, gaps)).sum() / np.count_nonzero(gaps))
    fewer, more = sorted([np.sum(gaps > 0) / inflation, np.sum(gaps < 0) / inflation])
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def corrected_t_test(gaps: np.ndarray, test_to_training: float) -> float:
    """Give the two-sided p for the trials' differences in accuracy.

    The variance is widened for overlapping training sets, after Nadeau and Bengio, "Inference
    for the Generalization Error".
    """
    spread = np.sqrt((1 / len(gaps) + test_to_training) * gaps.var(ddof=1))
    if spread == 0:
        return float(not gaps.any())
    return 2 * float(stdtr(len(gaps) - 1, -abs(gaps.mean()) / spread))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust for the number of tests, by Holm's step-down method."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    steps = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(steps), 1)
    return adjusted.tolist()
