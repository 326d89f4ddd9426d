"""Class scores: log-probabilities, up to a constant in each row. Level scores are a rejection."""

import numpy as np

# Far above float32's rounding at the size of a score, and too small to change a probability.
_LEAD = 1e-3
_LEVEL = 1e-25


def log_softmax(scores: np.ndarray) -> np.ndarray:
    """Normalise scores along their last axis."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(scores: np.ndarray) -> np.ndarray:
    """Turn scores into probabilities along their last axis."""
    return np.exp(log_softmax(scores))


def is_rejection(scores: np.ndarray) -> np.ndarray:
    """Tell, along the last axis, where no class is preferred to any other."""
    return (np.ptp(scores, axis=-1) <= _LEVEL) & (scores.shape[-1] > 1)


def levelled(scores: np.ndarray, rejected: np.ndarray) -> np.ndarray:
    """Reject some rows. A trace of their order is kept, so that the best guess still wins."""
    trace = np.maximum(scores - scores.max(axis=1, keepdims=True), -100) * (_LEVEL / 1000)
    return np.where(rejected[:, None], trace, scores)


def favour(scores: np.ndarray, winners: np.ndarray) -> np.ndarray:
    """Give float32 scores in which `winners` come first, by a hair where they did not before.

    This keeps the answer of a count of votes, and grades its confidence by something smoother.
    """
    scores = scores.astype(np.float32)
    rows = np.flatnonzero(scores.argmax(axis=1) != winners)
    best = scores[rows].max(axis=1)
    scores[rows, winners[rows]] = best + _LEAD * np.maximum(1, np.abs(best) / 100)
    return scores
