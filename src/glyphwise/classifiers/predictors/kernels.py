"""Kernel values as one matrix product."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwise.classifiers.predictors.chain import Predictor
from glyphwise.modelfile import Part, expect_array, require

KERNELS = ("linear", "poly", "rbf", "sigmoid")
# Smaller values would slow every later product as denormal numbers.
_LOWEST_EXPONENT = -40.0
_LARGEST = 1e15  # Its square still fits a float32.


@dataclass(frozen=True)
class Kernel(Part, kind="kernel"):
    """One of libsvm's kernels, with its parameters as libsvm defines them."""

    name: str
    gamma: float
    degree: int = 3
    coef0: float = 0.0

    def __post_init__(self) -> None:
        require(self.name in KERNELS, f"the kernel {self.name!r} is unknown")
        in_range = 0 <= self.gamma < _LARGEST and abs(self.coef0) < _LARGEST
        require(in_range and 0 <= self.degree < 2**31, "a kernel parameter is out of range")

    def against(self, centres: np.ndarray) -> Gram:
        """Prepare to compare many blocks of rows with `centres`."""
        return Gram(self, centres)


class Gram:
    """Gives the (n_rows, n_centres) kernel values of rows, in the precision of the centres."""

    def __init__(self, kernel: Kernel, centres: np.ndarray) -> None:
        self._kernel = kernel
        if kernel.name == "rbf":
            # Distances are differences of large numbers unless the origin lies among the data.
            self._origin = centres.mean(axis=0)
            centres = centres - self._origin
            ones = np.ones(len(centres), centres.dtype)
            centres = np.column_stack([-2 * centres, ones, _squared_lengths(centres)])
            centres *= -kernel.gamma
        elif kernel.name != "linear":
            centres = centres * centres.dtype.type(kernel.gamma)
        self._columns = np.ascontiguousarray(centres.T)

    def __call__(self, rows: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        kernel = self._kernel
        rows = rows.astype(self._columns.dtype, copy=False)
        if kernel.name == "rbf":
            rows = rows - self._origin
            rows = np.column_stack([rows, _squared_lengths(rows), np.ones(len(rows), rows.dtype)])
        values = np.matmul(rows, self._columns, out=out)
        if kernel.name == "rbf":
            if values.size and values.min() < _LOWEST_EXPONENT:
                np.clip(values, _LOWEST_EXPONENT, 0, out=values)
            return np.exp(values, out=values)
        if kernel.name == "linear":
            return values
        values += kernel.coef0
        if kernel.name == "sigmoid":
            return np.tanh(values, out=values)
        values **= kernel.degree
        return values


def _squared_lengths(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)


@dataclass(frozen=True, eq=False)
class KernelExpansion(Predictor, kind="kernel-expansion"):
    """`kernel(rows, centres) @ weights + bias`."""

    kernel: Kernel
    centres: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    def __post_init__(self) -> None:
        expect_array("centres", self.centres, np.float32, None, None)
        require(self.centres.size, "a kernel expansion has no centres")
        expect_array("weights", self.weights, np.float32, len(self.centres), None)
        expect_array("bias", self.bias, np.float32, self.n_outputs)

    @property
    def n_inputs(self) -> int:
        return self.centres.shape[1]

    @property
    def n_outputs(self) -> int:
        return self.weights.shape[1]

    @cached_property
    def gram(self) -> Callable[[np.ndarray], np.ndarray]:
        return self.kernel.against(self.centres)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return self.gram(rows) @ self.weights + self.bias


@dataclass(frozen=True, eq=False)
class KernelValues(Predictor, kind="kernel-values"):
    """`kernel(rows, centres)`, for later steps that weigh it sparsely or share it."""

    kernel: Kernel
    centres: np.ndarray

    def __post_init__(self) -> None:
        expect_array("centres", self.centres, np.float32, None, None)
        require(self.centres.size, "a kernel has no centres")

    @property
    def n_inputs(self) -> int:
        return self.centres.shape[1]

    @property
    def n_outputs(self) -> int:
        return len(self.centres)

    @cached_property
    def gram(self) -> Gram:
        return self.kernel.against(self.centres)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return self.gram(rows)
