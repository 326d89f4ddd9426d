"""Predictors that rescale, pick and join columns."""

from dataclasses import dataclass

import numpy as np

from glyphwise.classifiers.predictors.chain import Chain, Predictor
from glyphwise.modelfile import expect_array, expect_indices, require


@dataclass(frozen=True, eq=False)
class Rescale(Predictor, kind="rescale"):
    """`(rows - origin) * factor`, with `fill` standing in for NaN."""

    fill: np.ndarray
    origin: np.ndarray
    factor: np.ndarray

    def __post_init__(self) -> None:
        expect_array("fill", self.fill, np.float32, None)
        expect_array("origin", self.origin, np.float32, len(self.fill))
        expect_array("factor", self.factor, np.float32, len(self.fill))

    @property
    def n_inputs(self) -> int:
        return len(self.fill)

    @property
    def n_outputs(self) -> int:
        return len(self.fill)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        rows = np.where(np.isnan(rows), self.fill, rows)
        rows -= self.origin
        rows *= self.factor
        return rows


@dataclass(frozen=True, eq=False)
class Columns(Predictor, kind="columns"):
    """`rows[:, indices]`, for rows that are `width` wide."""

    width: int
    indices: np.ndarray

    def __post_init__(self) -> None:
        require(0 < self.width < 2**31, "the width of some columns is out of range")
        expect_indices("indices", self.indices, self.width, None)
        require(len(self.indices), "no column is picked")

    @property
    def n_inputs(self) -> int:
        return self.width

    @property
    def n_outputs(self) -> int:
        return len(self.indices)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return rows.take(self.indices, axis=1)


@dataclass(frozen=True, eq=False)
class SideBySide(Predictor, kind="side-by-side"):
    """Predictors that all see the same rows; their outputs are joined from left to right."""

    members: tuple[Predictor, ...]

    def __post_init__(self) -> None:
        widths = {member.n_inputs for member in self.members}
        require(len(widths) == 1, "members are missing, or take rows of different widths")

    @property
    def n_inputs(self) -> int:
        return self.members[0].n_inputs

    @property
    def n_outputs(self) -> int:
        return sum(member.n_outputs for member in self.members)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return np.concatenate([member(rows) for member in self.members], axis=1)


def on_columns(predictor: Predictor, columns: range, width: int) -> Predictor:
    """Give `predictor` only the `columns` of rows that are `width` wide."""
    return Chain((Columns(width, np.array(columns, np.int32)), predictor))
