"""The affine map."""

from dataclasses import dataclass

import numpy as np

from glyphwise.classifiers.predictors.chain import Predictor
from glyphwise.modelfile import expect_array


@dataclass(frozen=True, eq=False)
class Linear(Predictor, kind="linear"):
    """`rows @ weights + bias`."""

    weights: np.ndarray
    bias: np.ndarray

    def __post_init__(self) -> None:
        expect_array("weights", self.weights, np.float32, None, None)
        expect_array("bias", self.bias, np.float32, self.n_outputs)

    @property
    def n_inputs(self) -> int:
        return self.weights.shape[0]

    @property
    def n_outputs(self) -> int:
        return self.weights.shape[1]

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        mapped = rows @ self.weights
        mapped += self.bias
        return mapped


def affine(weights: np.ndarray, bias: np.ndarray | float = 0.0) -> Linear:
    """Make a `Linear` from values of any precision."""
    weights = np.array(weights, np.float32, order="C")
    return Linear(weights, np.full(weights.shape[1], bias, np.float32))
