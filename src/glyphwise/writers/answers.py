"""What identification and verification answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, overload

import numpy as np

# Before any writing is seen, one query in four is taken to be by someone who is not enrolled.
_STRANGERS = 0.25
_SURE_ENOUGH = 0.75
_DECISIVE_RATIO = 10.0


class Verdict(StrEnum):
    NAMED = "named"
    UNKNOWN = "unknown writer"
    TOO_LITTLE = "too little writing"
    SAME = "same writer"
    DIFFERENT = "different writers"
    INCONCLUSIVE = "inconclusive"


class Evidence(NamedTuple):
    """What a query says about the enrolled writers.

    Attributes
    ----------
    scores : ndarray of shape (writers,)
        Log-odds among them.
    enrolled : float or None
        The log likelihood ratio for its being by one of them at all, if the method has one.
    """

    scores: np.ndarray
    enrolled: float | None


@dataclass(frozen=True, slots=True)
class Candidate:
    """An enrolled writer. A `score` orders the candidates of one query, and says no more."""

    writer: str
    score: float
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class Identification(Sequence[Candidate]):
    """All enrolled writers, the likeliest first. It is empty if no writing was found.

    Attributes
    ----------
    unknown : float
        The probability of "none of these". It and the candidates' add up to 1.
    calibrated : bool
        False for the paper's methods, which always name their best candidate.
    """

    names: tuple[str, ...] = ()
    # Candidates are made when they are asked for, since there may be thousands.
    order: tuple[int, ...] = ()
    scores: tuple[float, ...] = ()
    probabilities: tuple[float, ...] = ()
    unknown: float = _STRANGERS
    calibrated: bool = True

    @classmethod
    def of(cls, names: tuple[str, ...], evidence: Evidence) -> Identification:
        scores = evidence.scores.astype(np.float64)
        calibrated, unknown = evidence.enrolled is not None, 0.0
        if evidence.enrolled is not None:
            odds = evidence.enrolled + np.log((1 - _STRANGERS) / _STRANGERS)
            unknown = float(np.exp(-np.logaddexp(0, odds)))
        shares = np.exp(scores - scores.max())
        columns = np.argsort(-scores, kind="stable"), scores, shares * (1 - unknown) / shares.sum()
        order, *values = (tuple(column.tolist()) for column in columns)
        return cls(names, order, values[0], values[1], unknown, calibrated)

    @property
    def verdict(self) -> Verdict:
        """Named, unknown writer, or too little writing to say either."""
        if self and (self[0].probability >= _SURE_ENOUGH or not self.calibrated):
            return Verdict.NAMED
        return Verdict.UNKNOWN if self.unknown >= 0.5 else Verdict.TOO_LITTLE

    @property
    def writer(self) -> str | None:
        """The writer who is named, if one is."""
        return self[0].writer if self.verdict == Verdict.NAMED else None

    def summary(self) -> str:
        """Give the answer in a few words."""
        if not (self and self.calibrated):
            return self.writer or self.verdict.value
        if self.writer:
            return f"{self.writer} ({self[0].probability:.1%})"
        return f"{self.verdict} (none of these: {self.unknown:.1%})"

    def to_dict(self, top: int | None = None) -> dict[str, Any]:
        candidates = [
            {"writer": each.writer, "score": each.score, "probability": each.probability}
            for each in self[:top]
        ]
        answer = {"verdict": self.verdict.value, "writer": self.writer, "unknown": self.unknown}
        return answer | {"calibrated": self.calibrated, "candidates": candidates}

    def __len__(self) -> int:
        return len(self.order)

    @overload
    def __getitem__(self, rank: int) -> Candidate: ...
    @overload
    def __getitem__(self, rank: slice) -> list[Candidate]: ...
    def __getitem__(self, rank: int | slice) -> Candidate | list[Candidate]:
        if isinstance(rank, slice):
            return list(map(self._candidate, self.order[rank]))
        return self._candidate(self.order[rank])

    def __iter__(self) -> Iterator[Candidate]:
        return map(self._candidate, self.order)

    def __repr__(self) -> str:
        best = ", ".join(f"{each.writer} {each.probability:.1%}" for each in self[:3])
        return f"<Identification: {self.verdict}; {best or 'no candidates'}>"

    def _candidate(self, at: int) -> Candidate:
        return Candidate(self.names[at], self.scores[at], self.probabilities[at])


@dataclass(frozen=True, slots=True)
class Verification:
    """Whether two samples share a hand.

    Attributes
    ----------
    likelihood_ratio : float
        How many times likelier the samples are from one hand than from two: 0.001 to 1,000.
    score : float or None
        Its logarithm, without those limits. None for too little writing, where the ratio is 1.
    """

    likelihood_ratio: float = 1.0
    score: float | None = None

    @property
    def verdict(self) -> Verdict:
        if self.score is None:
            return Verdict.TOO_LITTLE
        if 1 / _DECISIVE_RATIO < self.likelihood_ratio < _DECISIVE_RATIO:
            return Verdict.INCONCLUSIVE
        return Verdict.SAME if self.likelihood_ratio > 1 else Verdict.DIFFERENT

    def summary(self) -> str:
        """Give the answer in a sentence."""
        if self.score is None:
            return f"{self.verdict}: each sample needs a few words, or about ten glyphs"
        ratio = self.likelihood_ratio
        times = max(ratio, 1 / ratio)
        hands = "one hand than from two" if ratio >= 1 else "two hands than from one"
        return f"{self.verdict}: {times:,.{int(times < 10)}f} times likelier from {hands}"

    def to_dict(self) -> dict[str, Any]:
        ratio = self.likelihood_ratio
        return {"verdict": self.verdict.value, "likelihood_ratio": ratio, "score": self.score}
