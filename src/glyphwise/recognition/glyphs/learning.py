"""What every way of learning from tiles takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from glyphwise.classifiers.predictors import Linear, Predictor
from glyphwise.classifiers.scores import BLOCK
from glyphwise.features.describer import Describer
from glyphwise.parallel import map_blocks
from glyphwise.recognition.card import Recipe


class Samples(NamedTuple):
    """Everything that there is to learn from.

    Attributes
    ----------
    tiles, targets : ndarray
        A target of -1 marks a shape that is no glyph.
    marks : ndarray of int64
        The tiles' fingerprints.
    groups : ndarray of int, or None
    inherited : ndarray of bool
        The exemplars of an earlier model.
    """

    tiles: np.ndarray
    targets: np.ndarray
    marks: np.ndarray
    groups: np.ndarray | None
    inherited: np.ndarray


@dataclass(frozen=True)
class Learnt:
    """The result of one fit.

    Attributes
    ----------
    scorer : Predictor
    recipe : Recipe
        With the tuned values.
    used : ndarray of int
        The samples that a later fit needs in order to do as well.
    contradicted : mapping
        For each sample that was refused as mislabelled, its margin and the class it resembles.
    include : callable, optional
        A short cut to the fit with a few more samples.
    first_stage : callable
        Fits the model's linear shortcut, which only a final fit needs.
    """

    scorer: Predictor
    recipe: Recipe
    used: np.ndarray
    contradicted: Mapping[int, tuple[float, int]] = field(default_factory=dict)
    include: Callable[[np.ndarray], Learnt] | None = None
    first_stage: Callable[[], Linear | None] = lambda: None


class Learner(Protocol):
    @property
    def describer(self) -> Describer: ...

    @property
    def quick_up_to(self) -> float:
        """So many samples fit in a moment and in little memory, so fits may run side by side."""

    def fit(
        self,
        samples: Samples,
        among: np.ndarray,
        tune: bool,
        random: np.random.Generator,
        *,
        rough: bool = False,
    ) -> Learnt:
        """Learn from the samples at `among` alone, which hold every class.

        A `rough` fit is one of several trials, and may give up a little accuracy for time.
        """


def gather_rows(
    rows_of: Callable[[slice], np.ndarray], count: int, length: int, task: str | None = None
) -> np.ndarray:
    """Gather the rows of `count` glyphs, block by block on all cores."""
    rows = np.empty((count, length), np.float32)
    map_blocks(lambda block: np.copyto(rows[block], rows_of(block)), count, BLOCK, task)
    return rows
