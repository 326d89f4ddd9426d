"""Name the writer of words, lines or pages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwise.modelfile import Part, expect_array, require
from glyphwise.writers.answers import Evidence
from glyphwise.writers.background import LEAST_LENGTH, MOST_RATIO, Background, signatures
from glyphwise.writers.codebook import Tally

_RIDGE = 0.5
SHORTLIST = 3
# The spread of wrong writers' scores that is assumed until there are several.
_USUAL_SPREAD = 0.03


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
    def fit(cls, background: Background, tallies: list[Tally]) -> StrokeMatcher:
        stacked = Tally(*map(np.array, zip(*tallies, strict=True)))
        rows = signatures(stacked)
        return cls(background, *stacked, mixer_for(rows @ rows.T))

    def tally(self, writers: int | np.ndarray) -> Tally:
        return Tally(self.lengths[writers], self.sums[writers])

    def weigh(self, query: Tally) -> Evidence:
        scores = self.mixer @ (self._signatures @ signatures(query))
        ratios = self.background.log_ratios(query, self.tally(np.argsort(-scores)[:SHORTLIST]))
        enrolled = presence_clues(scores, ratios, float(query.length)) @ self.background.presence
        most = np.log(MOST_RATIO)
        return Evidence(self.background.sharpness * scores, float(np.clip(enrolled, -most, most)))

    @cached_property
    def _signatures(self) -> np.ndarray:
        return signatures(Tally(self.lengths, self.sums))


def mixer_for(agreements: np.ndarray) -> np.ndarray:
    """Solve the ridge regression, from the agreement of each enrolled writer with each."""
    gram = agreements.astype(np.float64)
    inverse = np.linalg.inv(gram + _RIDGE * np.eye(len(gram)))
    norms = np.sqrt(((inverse @ gram) * inverse).sum(axis=1, keepdims=True))
    return (inverse / (norms + 1e-9)).astype(np.float32)


def presence_clues(scores: np.ndarray, ratios: np.ndarray, length: float) -> np.ndarray:
    """Measure whether the best writer is like the query, and stands out from the others.

    Among many writers, one is like any stranger by chance, so both must grow with their number.
    """
    count, (best, *others) = len(scores), np.sort(scores)[::-1]
    rest = np.array(others or [best])
    spread = np.sqrt((len(rest) * rest.var() + 2 * _USUAL_SPREAD**2) / count)
    height = np.log1p((best - rest.mean()) / spread) - np.log1p(np.sqrt(2 * np.log(count)))
    crowd = np.array([1, height, best - rest[0], np.sqrt(LEAST_LENGTH / length)])
    likeness = np.logaddexp.reduce(ratios) - np.log(count)
    return np.array([likeness, 1, *crowd * (count - 1) / (count + 3)])
