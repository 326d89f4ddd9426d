"""The loop of training: what to learn from next, how fast, and when to stop."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from glyphwise.recognition.lines.bands import Sample, bands
from glyphwise.recognition.lines.checking import Exam
from glyphwise.recognition.lines.network import Network

if TYPE_CHECKING:
    from glyphwise.recognition.lines.learner import Learner

_BAND = 4096
_WARM_STEPS, _COOLING = 30, 0.7
_CHECKS = 20
# Transcripts are dear, so the last of training takes in those that were held out.
_HELD_UNTIL = 0.85
# Later weights are kept unless earlier ones are better by more than chance.
_CHANCE_SHARE, _CHANCE_EDITS = 0.1, 3
# The part of training in which a line's loss tells of its transcript.
_TELLING_FROM, _TELLING_UNTIL = 0.1, 0.5
# Composing a line takes nearly as long as learning from it, so each is used a few times.
_FRESH, _POOL = 0.15, 4000


class Status(NamedTuple):
    """The share of training that is done, its seconds so far, and the latest held-out CER."""

    share_done: float
    seconds: float
    cer: float | None


Watch = Callable[[Status], object]


class Material(NamedTuple):
    """What there is to learn from. The real samples are numbered by their places."""

    real: Sequence[Sample]
    held_out: Sequence[Sample]
    composed: Iterator[Sample] | None
    composed_share: float


class Budget(NamedTuple):
    """Training ends when either is used up."""

    seconds: float
    steps: float


class Outcome:
    """What training has given so far.

    Attributes
    ----------
    network, halfway : Network
        The best one, and one that has not yet learnt wrong transcripts by heart.
    exam : Exam
        The best of those that were held before the held-out lines were learnt from.
    losses, counts : ndarray
        Each real sample's summed losses, and how many they are.
    """

    def __init__(self, exam: Exam, size: int) -> None:
        self.exam, self._edits = exam, exam.edits().sum()
        self.network = self.halfway = exam.network
        self.losses, self.counts = np.zeros(size), np.zeros(size)
        self.status, self.stopped = Status(0, 0, None), False

    def consider(self, exam: Exam) -> None:
        edits = exam.edits().sum()
        if edits <= self._edits * (1 + _CHANCE_SHARE) + _CHANCE_EDITS:
            self.exam, self.network, self._edits = exam, exam.network, min(edits, self._edits)
        if self.status.share_done <= _TELLING_UNTIL:
            self.halfway = exam.network
        if exam.lessons:
            self.status = self.status._replace(cer=exam.cer())

    def count(self, samples: Sequence[Sample], losses: np.ndarray) -> None:
        if _TELLING_FROM <= self.status.share_done <= _TELLING_UNTIL:
            numbers = np.array([sample.number for sample in samples])
            np.add.at(self.losses, numbers[numbers >= 0], losses[numbers >= 0])
            np.add.at(self.counts, numbers[numbers >= 0], 1)


def steps_of_passes(samples: Sequence[Sample], passes: int) -> float:
    return passes * sum(sample.ink.shape[1] for sample in samples) / _BAND


def _stream(
    real: Sequence[Sample],
    composed: Iterator[Sample] | None,
    share: float,
    random: np.random.Generator,
) -> Iterator[Sample]:
    """Go over the real samples in random orders, with composed ones as a share of the columns."""
    pool: list[Sample] = []
    owed, made = 0.0, count()
    while True:
        for at in random.permutation(len(real)).tolist():
            yield real[at]
            owed += real[at].ink.shape[1] * share / (1 - share)
            while composed and owed > 0:
                if len(pool) < 100 or random.random() < _FRESH:
                    place = next(made) % _POOL
                    pool[place : place + 1] = [sample := next(composed)]
                else:
                    sample = pool[random.integers(len(pool))]
                owed -= sample.ink.shape[1]
                yield sample


def run(
    learner: "Learner",
    material: Material,
    examine: Callable[[Network], Exam],
    budget: Budget,
    watch: Watch | None,
    random: np.random.Generator,
) -> Outcome:
    """Train until the budget is spent, `watch` says so, or Ctrl-C."""
    real = list(material.real)
    samples = _stream(real, material.composed, material.composed_share, random)
    outcome, checks, holds_out = Outcome(examine(learner.network()), len(real)), 1, True
    try:
        for step, band in enumerate(bands(samples, _BAND, random), 1):
            rate = min(step / _WARM_STEPS, (1 - outcome.status.share_done) / _COOLING, 1)
            outcome.count(band.samples, learner.step(band, rate))
            if step == 1:  # It may have compiled, which is no time spent learning.
                began = time.monotonic()
            seconds = time.monotonic() - began
            done = max(seconds / budget.seconds, step / budget.steps)
            outcome.status = Status(min(done, 1), seconds, outcome.status.cer)
            if done >= 1:
                break
            if holds_out and done * _CHECKS >= checks:
                checks = int(done * _CHECKS) + 1
                outcome.consider(exam := examine(learner.network()))
                if done >= _HELD_UNTIL and outcome.exam is exam:
                    real += material.held_out
                    holds_out = False
            if watch and watch(outcome.status):
                outcome.stopped = True
                break
    except KeyboardInterrupt:
        outcome.stopped = True
    if holds_out:
        outcome.consider(examine(learner.network()))
    else:
        outcome.network = learner.network()
    return outcome
