"""Turn class scores into probabilities."""

from dataclasses import dataclass

import numpy as np

from glyphwise.modelfile import Part, require

# The log-odds that a usual lead of the best score over the next is expected to stand for.
_USUAL_ODDS, _GUESSED_ODDS = 9.0, 4.0
_GUESSED_TAIL = 1.5
# With one sample a class, a new glyph leads by about this share of what the sample does.
_UNSEEN_LEAD = 0.4
# For the logarithms of the sharpness (over the usual), the bend and the tail: how far each may
# go, and how firmly it is held to zero. So a few rows, all right, make no answer certain.
_REACH, _FIRMNESS = np.array([4.0, 3.0, 2.0]), np.array([2.0, 0.5, 4.0])
_MOST_FITTED_SCORES = 1_500_000
# Hard writing alone gets about this share of good labels contradicted.
_HARD_WRITING = 0.01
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
    bend : float
        How much less a difference counts among high scores than among low ones; 0 for no less.
    tail : float
        How much more a difference counts below the second score. Among many classes, a wrong
        answer's rival is far more often the second than a plain softmax allows.
    """

    sharpness: float
    winner: float
    runner_up: float
    bend: float = 0.0
    tail: float = 1.0

    def __post_init__(self) -> None:
        require(0 < self.sharpness < 1e18, "the calibration's sharpness is out of range")
        require(self.bend == 0 or 0.01 < self.bend < 100, "the calibration's bend is out of range")
        require(0.01 < self.tail < 100, "the calibration's tail is out of range")
        require(-1e18 < self.runner_up < self.winner < 1e18, "the calibration is out of order")
        require(self.winner - self.runner_up > 1e-9, "the calibration has no range")

    @classmethod
    def fit(cls, scores: np.ndarray, targets: np.ndarray, contradicted: float = 0.0) -> Calibration:
        """Fit to held-out scores, in data whose share `contradicted` looks mislabelled."""
        from scipy.optimize import minimize

        runner_up, lead = _levels(scores)
        # The floor keeps wrong labels from softening every answer.
        floor = np.log(1e-5 + 3 * max(contradicted - _HARD_WRITING, 0) / scores.shape[1])
        step = 1 + scores.size // _MOST_FITTED_SCORES
        scores, targets = scores[::step], targets[::step]

        def candidate(logs: np.ndarray) -> Calibration:
            ratio, bend, tail = np.exp(logs).tolist()
            return cls(_USUAL_ODDS / lead * ratio, runner_up + lead, runner_up, bend, tail)

        def loss(logs: np.ndarray) -> float:
            own = candidate(logs).log_probabilities(scores)[np.arange(len(scores)), targets]
            return _FIRMNESS @ logs**2 - np.logaddexp(own, floor).sum(dtype=np.float64)

        start = np.zeros(3)
        options = {"xatol": 0.03, "fatol": 0.1, "initial_simplex": [start, *(0.4 * np.eye(3))]}
        bounds = np.column_stack([-_REACH, _REACH])
        return candidate(
            minimize(loss, start, method="Nelder-Mead", bounds=bounds, options=options).x
        )

    @classmethod
    def guess(cls, training_scores: np.ndarray) -> Calibration:
        """Go by a rule of thumb, for want of held-out scores."""
        runner_up, lead = _levels(training_scores)
        lead *= _UNSEEN_LEAD
        return cls(_GUESSED_ODDS / lead, runner_up + lead, runner_up, tail=_GUESSED_TAIL)

    def log_probabilities(self, scores: np.ndarray) -> np.ndarray:
        if self.bend:
            unit = (self.winner - self.runner_up) / self.bend
            scores = unit * np.arcsinh((scores - self.runner_up) / unit)
        logits = (scores - scores.max(axis=1, keepdims=True)) * self.sharpness
        if self.tail != 1:
            second = np.partition(logits, -2, axis=1)[:, -2:-1]
            logits += (self.tail - 1) * np.minimum(logits - second, 0)
        return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))

    def log_known(self, scores: np.ndarray) -> np.ndarray:
        """Give the log-probability that each row is of any class at all."""
        rise = (scores.max(axis=1) - self.runner_up) / (self.winner - self.runner_up)
        return -np.logaddexp(0, _KNOWN_STEEPNESS * (_KNOWN_FROM - rise))


def _levels(scores: np.ndarray) -> tuple[float, float]:
    """Give the usual second score, and the lead over it of a modest best score."""
    ranked = np.partition(scores, -2, axis=1)[:, -2:].astype(np.float64)
    runner_up, winner = float(np.median(ranked[:, 0])), float(np.quantile(ranked[:, 1], 0.25))
    return runner_up, max(winner - runner_up, 1e-6 * max(abs(runner_up), 1))
