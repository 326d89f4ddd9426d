"""What stands between the linear layers of a network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glyphwise.classifiers.predictors.chain import Predictor
from glyphwise.classifiers.predictors.scores import log_softmax, softmax
from glyphwise.modelfile import require

# Without it, a class that no tree voted for could never be calibrated or outvoted.
_SMOOTHING = 1e-3

_FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "identity": lambda rows: rows,
    "relu": lambda rows: np.maximum(rows, 0),
    "tanh": np.tanh,
    "logistic": lambda rows: 0.5 + 0.5 * np.tanh(0.5 * rows),
    "softmax": softmax,
    "log-softmax": log_softmax,
    "smoothed-log": lambda shares: np.log(np.maximum(shares, 0) + _SMOOTHING),
}


@dataclass(frozen=True)
class Activation(Predictor, kind="activation"):
    """A fixed function that keeps the width of its rows."""

    name: str
    width: int

    def __post_init__(self) -> None:
        require(self.name in _FUNCTIONS, f"the activation {self.name!r} is unknown")
        require(self.width > 0, "an activation has no width")

    @property
    def n_inputs(self) -> int:
        return self.width

    @property
    def n_outputs(self) -> int:
        return self.width

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return _FUNCTIONS[self.name](rows)
