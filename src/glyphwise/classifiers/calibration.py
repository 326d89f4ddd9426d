"""Turn class scores into probabilities."""

from dataclasses import dataclass

import numpy as np

from glyphwise.modelfile import Part, require

# The log-odds that a usual lead of the best score over the next is expected to stand for.
_USUAL_ODDS, _GUESSED_ODDS = 9.0, 5.0
# With one sample a class, a new glyph leads by about this share of what the sample does.
_UNSEEN_LEAD = 0.4
# A best score that rises only so far from a usual runner-up toward a usual winner is as likely
# to belong to no class.
_KNOWN_FROM, _KNOWN_STEEPNESS = 0.3, 12.0


@dataclass(frozen=True)
class Calibration(Part, kind="calibration"):
    """A softmax temperature, and how high the best score of a known shape lies.

    Attributes
    ----------
    sharpness : float
        Scores are multiplied by it before the softmax.
    winner, runner_up : float
        The lower quartile of the best score, and the median of the second.
    """

    sharpness: float
    winner: float
    runner_up: float

    def __post_init__(self) -> None:
        require(0 < self.sharpness < 1e18, "the calibration's sharpness is out of range")
        require(-1e18 < self.runner_up < self.winner < 1e18, "the calibration is out of order")

    @classmethod
    def fit(
        cls, scores: np.ndarray, targets: np.ndarray, mislabelled: float = 0.0
    ) -> "Calibration":
        """Fit to held-out scores, of whose targets the share `mislabelled` may be wrong."""
        runner_up, lead = _levels(scores)
        floor = np.log(1e-3 + 2 * mislabelled / scores.shape[1])
        sharpness = _best_sharpness(scores, targets, _USUAL_ODDS / lead, floor)
        return cls(sharpness, runner_up + lead, runner_up)

    @classmethod
    def guess(cls, training_scores: np.ndarray) -> "Calibration":
        """Go by a rule of thumb, for want of held-out scores."""
        runner_up, lead = _levels(training_scores)
        lead *= _UNSEEN_LEAD
        return cls(_GUESSED_ODDS / lead, runner_up + lead, runner_up)

    def log_probabilities(self, scores: np.ndarray) -> np.ndarray:
        return _log_softmax(scores, self.sharpness)

    def log_known(self, scores: np.ndarray) -> np.ndarray:
        """Give the log-probability that each row is of any class at all."""
        rise = (scores.max(axis=1) - self.runner_up) / (self.winner - self.runner_up)
        return -np.logaddexp(0, _KNOWN_STEEPNESS * (_KNOWN_FROM - rise))


def _levels(scores: np.ndarray) -> tuple[float, float]:
    """Give the usual second score, and the lead over it of a modest best score."""
    ranked = np.partition(scores, -2, axis=1)[:, -2:].astype(np.float64)
    runner_up, winner = float(np.median(ranked[:, 0])), float(np.quantile(ranked[:, 1], 0.25))
    return runner_up, max(winner - runner_up, 1e-6 * max(abs(runner_up), 1))


def _log_softmax(scores: np.ndarray, sharpness: float) -> np.ndarray:
    logits = (scores - scores.max(axis=1, keepdims=True)) * sharpness
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))


def _best_sharpness(scores: np.ndarray, targets: np.ndarray, guess: float, floor: float) -> float:
    from scipy.optimize import minimize_scalar

    def loss(log_ratio: float) -> float:
        own = _log_softmax(scores, guess * np.exp(log_ratio))[np.arange(len(scores)), targets]
        # The floor keeps a few wrong labels from softening every answer. The prior keeps a few
        # rows that are all right from making every answer certain.
        return 2 * log_ratio**2 - np.logaddexp(own, floor).sum(dtype=np.float64)

    found = minimize_scalar(loss, bounds=(-4, 4), method="bounded", options={"xatol": 0.01})
    return guess * float(np.exp(found.x))
