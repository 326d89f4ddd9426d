"""Name the writer of single glyphs, whose evidence adds up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwise.classifiers.predictors.kernels import Gram, Kernel
from glyphwise.classifiers.predictors.linear import Linear
from glyphwise.modelfile import Part, expect_array, require
from glyphwise.writers.answers import Evidence
from glyphwise.writers.background import MOST_RATIO
from glyphwise.writers.glyphs import GROUPS, PLACE, Glyphs

KERNEL = Kernel("rbf", 0.7)
# How much a glyph's place across and down its box counts, and its size in the box.
_PLACE_WEIGHTS = np.array([2, 2, 0.55], np.float32)


def describe(glyphs: Glyphs, box: np.ndarray) -> np.ndarray:
    """Describe shapes, and their places if they stand in the same box as the enrolled ones.

    How a writer fills the boxes of a form is a habit. In any other crop it means nothing.
    """
    is_alike = (glyphs.places[:, :2] == box[:2]).all(axis=1, keepdims=True)
    places = (_PLACE_WEIGHTS * (glyphs.places[:, 2:] - box[2:])).clip(-0.4, 0.4)
    return np.hstack([glyphs.describe(), is_alike * places])


@dataclass(frozen=True, eq=False)
class ShapeOdds(Part, kind="shape-odds"):
    """How the two opinions on some glyphs become probabilities.

    Attributes
    ----------
    blend : ndarray of float32, shape (2,)
        The weight of each opinion.
    echo : float
        The share of a glyph's evidence that only repeats another's.
    usual : float
        The ridge's mean score for the true writer.
    presence : ndarray of float32, shape (3,)
        The weights of `clues`.
    """

    blend: np.ndarray
    echo: float
    usual: float
    presence: np.ndarray

    def __post_init__(self) -> None:
        expect_array("blend", self.blend, np.float32, 2)
        expect_array("presence", self.presence, np.float32, 3)
        require(0 <= self.echo <= 1 and abs(self.usual) < 1e6, "the odds are out of range")

    def scores(self, means: np.ndarray, counts: np.ndarray | int) -> np.ndarray:
        """Give log-odds among the writers, from (..., 2, writers) opinions averaged over glyphs."""
        worth = np.asarray(counts / (1 + self.echo * (counts - 1)))
        return worth[..., None] * (self.blend @ means)

    def clues(self, best: np.ndarray, counts: np.ndarray | int, writers: int) -> np.ndarray:
        """Say how near the ridge's best mean score comes to an enrolled writer's usual one."""
        rise = (best - 1 / writers) / max(self.usual - 1 / writers, 0.02)
        trust = np.broadcast_to(counts / (counts + 4), rise.shape)
        return np.stack([trust * np.minimum(rise, 1.5), trust, 1 - trust], axis=-1)


@dataclass(frozen=True, eq=False)
class ShapeMatcher(Part, kind="shape-matcher"):
    """Two opinions on each glyph.

    A kernel ridge regression knows how each writer forms each letter. A linear discriminant
    knows the habits that run through all of a writer's letters. `box` is the usual one of the
    enrolled glyphs' places, or zeros if they did not all come in one size of box.
    """

    box: np.ndarray
    projection: Linear
    centres: np.ndarray
    weights: np.ndarray
    habits: Linear
    odds: ShapeOdds

    def __post_init__(self) -> None:
        size, writers = self.projection.n_outputs, self.habits.n_outputs
        require(self.projection.n_inputs == sum(GROUPS) + 3, "the projection is for other features")
        expect_array("box", self.box, np.float32, PLACE)
        require(self.habits.n_inputs == size, "the habits do not fit the projection")
        expect_array("centres", self.centres, np.float32, None, size)
        expect_array("weights", self.weights, np.float32, len(self.centres), writers)
        require(len(self.centres), "there are no centres")

    def opinions(self, glyphs: Glyphs) -> np.ndarray:
        """Give (glyphs, 2, writers) scores."""
        found = np.empty((len(glyphs), 2, self.habits.n_outputs), np.float32)
        for start in range(0, len(glyphs), 512):
            block = slice(start, start + 512)
            rows = self.projection(describe(glyphs[block], self.box))
            found[block, 0], found[block, 1] = self._gram(rows) @ self.weights, self.habits(rows)
        return found

    def weigh(self, opinions: np.ndarray) -> Evidence:
        means, count = opinions.mean(axis=0), len(opinions)
        scores = self.odds.scores(means, count)
        enrolled = self.odds.clues(means[0].max(), count, len(scores)) @ self.odds.presence
        return Evidence(scores - scores.mean(), float(min(enrolled, np.log(MOST_RATIO))))

    @cached_property
    def _gram(self) -> Gram:
        return KERNEL.against(self.centres)
