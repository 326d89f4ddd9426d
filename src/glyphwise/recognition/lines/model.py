"""A trained line reader, as arrays alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from glyphwise.modelfile import Part, expect_array, require
from glyphwise.recognition.exemplars import fingerprints
from glyphwise.recognition.lines.network import Network
from glyphwise.recognition.lines.ngram import NGram


@dataclass(frozen=True)
class LineEstimate(Part, kind="line-estimate"):
    """The character error rate and the exact share of `n` lines that were kept out of training."""

    cer: float
    accuracy: float
    n: int
    by_writer: bool

    def __post_init__(self) -> None:
        fits = self.cer >= 0 and 0 <= self.accuracy <= 1 and self.n > 0
        require(fits, "the estimate is out of range")

    def __str__(self) -> str:
        whose = " by unseen writers" if self.by_writer else ""
        return (
            f"{self.cer:.1%} character errors and {self.accuracy:.1%} exact, "
            f"on {self.n:,} held-out lines{whose}"
        )


@dataclass(frozen=True)
class LineCard(Part, kind="line-card"):
    """The name, size and makers of a model's training data, and how well it reads."""

    data: str
    n_samples: int
    minutes: float
    seed: int
    estimate: LineEstimate | None
    credit: str = ""
    notes: str = ""


@dataclass(frozen=True, eq=False)
class LineModel(Part, kind="line-model"):
    """Strip > direction planes > network > n-gram.

    Attributes
    ----------
    labels : tuple of str
        One code point each, without the space.
    spaced : bool
        Whether any transcript had a space. If none had, a cut-out line is seldom given one.
    seen : ndarray of int64
        The `line_fingerprints` of the images that it was trained on.
    """

    labels: tuple[str, ...]
    network: Network
    ngram: NGram
    spaced: bool
    seen: np.ndarray
    card: LineCard

    def __post_init__(self) -> None:
        fits = all(len(label.strip()) == len(label) == 1 for label in self.labels)
        require(fits and len(set(self.labels)) == len(self.labels), "the labels are no alphabet")
        require(
            not any("\ud800" <= label <= "\udfff" for label in self.labels), "a label is no text"
        )
        outputs = self.network.outputs, self.ngram.outputs
        require(outputs == (len(self.labels) + 2,) * 2, "the labels do not fit the network")
        expect_array("seen", self.seen, np.int64, None)

    def has_seen(self, images: Iterable[np.ndarray]) -> np.ndarray:
        """Flag the grey images that the model was trained on."""
        return np.isin(line_fingerprints(images), self.seen)


def line_fingerprints(images: Iterable[np.ndarray]) -> np.ndarray:
    return fingerprints(map(np.ascontiguousarray, images))
