"""Name the writer of words, lines or pages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwise.modelfile import Part, expect_array, require
from glyphwise.writers.answers import Evidence
from glyphwise.writers.background import MOST_RATIO, Background, signatures
from glyphwise.writers.codebook import Tally

_RIDGE = 0.5
_SHORTLIST = 3


@dataclass(frozen=True, eq=False)
class StrokeMatcher(Part, kind="stroke-matcher"):
    """A tally for each writer, and a ridge regression that plays down what they share.

    Attributes
    ----------
    background : Background
        A copy, so that the tallies keep their meaning whatever is bundled later.
    lengths, sums : ndarray of float32
        The writers' tallies.
    mixer : ndarray of float32, shape (writers, writers)
        It turns a query's agreement with each writer into scores.
    """

    background: Background
    lengths: np.ndarray
    sums: np.ndarray
    mixer: np.ndarray

    def __post_init__(self) -> None:
        centres, size = self.background.codebook.centres.shape
        expect_array("lengths", self.lengths, np.float32, None, 2, centres)
        expect_array("sums", self.sums, np.float32, len(self.lengths), 2, centres, size)
        expect_array("mixer", self.mixer, np.float32, len(self.lengths), len(self.lengths))
        require((self.lengths >= 0).all(), "a length of stroke is negative")

    @classmethod
    def fit(cls, background: Background, tallies: list[Tally]) -> "StrokeMatcher":
        stacked = Tally(*map(np.array, zip(*tallies, strict=True)))
        rows = signatures(stacked)
        gram = (rows @ rows.T).astype(np.float64)
        inverse = np.linalg.inv(gram + _RIDGE * np.eye(len(gram)))
        norms = np.sqrt(((inverse @ gram) * inverse).sum(axis=1, keepdims=True))
        return cls(background, *stacked, (inverse / (norms + 1e-9)).astype(np.float32))

    def tally(self, writers: int | np.ndarray) -> Tally:
        return Tally(self.lengths[writers], self.sums[writers])

    def weigh(self, query: Tally) -> Evidence:
        scores = self.mixer @ (self._signatures @ signatures(query))
        ratios = self.background.log_ratios(query, self.tally(np.argsort(-scores)[:_SHORTLIST]))
        # Among many writers, one is like any stranger by chance.
        enrolled = np.logaddexp.reduce(ratios) - np.log(len(scores))
        most = np.log(MOST_RATIO)
        return Evidence(self.background.sharpness * scores, float(np.clip(enrolled, -most, most)))

    @cached_property
    def _signatures(self) -> np.ndarray:
        return signatures(Tally(self.lengths, self.sums))
