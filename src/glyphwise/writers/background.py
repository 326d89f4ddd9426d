"""What handwriting in general is like, and so how much it means that two samples are alike."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from glyphwise.modelfile import Part, expect_array, load_part, require
from glyphwise.writers.codebook import Codebook, Tally

BUNDLED = Path(__file__).with_name("background.gw")
CLUES, PRESENCE_CLUES = 9, 6
# In units: about two words.
LEAST_LENGTH = 50.0
# The calibration rests on too few writers to support a stronger claim.
MOST_RATIO = 1000.0


@dataclass(frozen=True, eq=False)
class Background(Part, kind="writer-background"):
    """A codebook and its calibration.

    Attributes
    ----------
    codebook : Codebook
    weights : ndarray of float32, shape (9,)
        They turn the `clues` of two samples into a log likelihood ratio.
    presence : ndarray of float32, shape (6,)
        They turn `presence_clues` into the log likelihood ratio of "enrolled" to "a stranger".
    sharpness : float
        It turns the scores of enrolled writers into log-odds among them.
    credit : str
    writers : tuple of str
        The data's names for those whose pages it learned from, so that a trial on them can say so.
    """

    codebook: Codebook
    weights: np.ndarray
    presence: np.ndarray
    sharpness: float
    credit: str
    writers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        expect_array("weights", self.weights, np.float32, CLUES)
        expect_array("presence", self.presence, np.float32, PRESENCE_CLUES)
        require(0 < self.sharpness < 1e6, "the background's sharpness is out of range")

    def log_ratios(self, query: Tally, others: Tally) -> np.ndarray:
        """Say for each of `others` how much likelier one hand is than two, as a logarithm."""
        return clues(query, others) @ self.weights


@cache
def bundled_background() -> Background:
    return load_part(BUNDLED, Background)


def signature(lengths: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Give a vector of unit length, in which no one frequent letter has much say."""
    usual = lengths.mean(axis=-1, keepdims=True)
    offsets = sums / ((lengths + 0.05 * usual + 1e-9) ** 0.4)[..., None]
    vector = np.copysign(np.abs(offsets) ** 0.7, offsets).reshape(*lengths.shape[:-1], -1)
    return vector / (np.linalg.norm(vector, axis=-1, keepdims=True) + 1e-9)


def signatures(tally: Tally) -> np.ndarray:
    return signature(tally.lengths.sum(axis=-2), tally.sums.sum(axis=-3))


def clues(query: Tally, others: Tally) -> np.ndarray:
    """Give a row of measures for the query and each of `others`, the same in either order.

    All hands of a script that the codebook never saw depart from it alike, which looks like
    agreement. Their distance is free of that, so it is measured too.
    """
    both = query, others
    agreement = signatures(others) @ signatures(query)
    steadiness = np.sqrt(_steadiness(query) * _steadiness(others))
    (first, first_noise), (second, second_noise) = map(_offsets, both)
    gaps = ((first - second) ** 2).sum(axis=-1) - first_noise - second_noise
    distance = np.arcsinh(len(gaps[0]) * np.quantile(gaps, 0.6, axis=1))
    spread = np.arcsinh(np.sqrt((first**2).sum(axis=(-2, -1)) * (second**2).sum(axis=(-2, -1))))
    chance = np.sqrt(sum(LEAST_LENGTH / np.maximum(each.length, LEAST_LENGTH) for each in both))
    measures = np.array([agreement / steadiness, distance, spread, np.ones(len(distance))])
    return np.vstack([measures, measures * chance, agreement]).T


def _steadiness(tally: Tally) -> np.ndarray:
    """Estimate how well a sample would agree with as much other writing of its own hand."""
    halves = signature(tally.lengths, tally.sums)
    agreement = (halves[..., 0, :] * halves[..., 1, :]).sum(axis=-1).clip(0.1, 1)
    return 2 * agreement / (1 + agreement)


def _offsets(tally: Tally) -> tuple[np.ndarray, np.ndarray]:
    """Give the offsets from each centre, and how much of their squared length is chance."""
    halves = tally.lengths.sum(axis=-1) + 1e-3
    whole = halves.sum(axis=-1, keepdims=True)
    shares = tally.lengths.sum(axis=-2) / whole
    weights = 1 / np.sqrt(shares + 0.3 / shares.shape[-1])
    means = tally.sums / halves[..., None, None]
    apart = ((means[..., 0, :, :] - means[..., 1, :, :]) ** 2).sum(axis=-1)
    noise = apart * weights**2 * halves.prod(axis=-1, keepdims=True) / whole**2
    return tally.sums.sum(axis=-3) * (weights / whole)[..., None], noise
