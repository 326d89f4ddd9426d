"""What every predictor offers, and how several follow one another."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from glyphwise.modelfile import Part, require


class Predictor(Part, ABC):
    """A map from (n, n_inputs) to (n, n_outputs). It runs in the caller's thread."""

    @property
    @abstractmethod
    def n_inputs(self) -> int: ...

    @property
    @abstractmethod
    def n_outputs(self) -> int: ...

    @abstractmethod
    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """Map a block of rows, which is left unchanged."""


@dataclass(frozen=True, eq=False)
class Chain(Predictor, kind="chain"):
    """Predictors that each feed the next."""

    steps: tuple[Predictor, ...]

    def __post_init__(self) -> None:
        require(self.steps, "a chain has no steps")
        fits = all(first.n_outputs == second.n_inputs for first, second in pairwise(self.steps))
        require(fits, "the steps of a chain do not fit together")

    @property
    def n_inputs(self) -> int:
        return self.steps[0].n_inputs

    @property
    def n_outputs(self) -> int:
        return self.steps[-1].n_outputs

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        for step in self.steps:
            rows = step(rows)
        return rows
