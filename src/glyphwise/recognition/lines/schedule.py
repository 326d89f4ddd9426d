"""The loop of training: what to learn from next, how fast, and when to stop."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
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


_UNBEGUN = Status(0, 0, None)
Watch = Callable[[Status], object]


class Budget(NamedTuple):
    """Training ends when either is used up."""

    seconds: float
    steps: float
    clock: Callable[[], float] = time.monotonic


@dataclass
class Outcome:
    """The best network, one from halfway, and each sample's summed losses and their count."""

    network: Network
    halfway: Network
    losses: np.ndarray
    counts: np.ndarray
    status: Status = _UNBEGUN
    stopped: bool = False
    _edits: float = field(default=np.inf, repr=False)

    def consider(self, network: Network, examine: Callable[[Network], Exam]) -> None:
        exam = examine(network)
        edits = float(exam.edits().sum())
        if edits <= self._edits * (1 + _CHANCE_SHARE) + _CHANCE_EDITS:
            self.network, self._edits = network, min(edits, self._edits)
        if self.status.share_done <= _TELLING_UNTIL:
            self.halfway = network
        if exam.lessons:
            self.status = self.status._replace(cer=exam.cer())


def steps_of_passes(samples: Sequence[Sample], passes: int) -> float:
    return passes * sum(sample.ink.shape[1] for sample in samples) / _BAND


def stream(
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
    samples: Iterator[Sample],
    size: int,
    examine: Callable[[Network], Exam],
    budget: Budget,
    watch: Watch | None,
    random: np.random.Generator,
) -> Outcome:
    """Train on `size` real samples until the budget is spent, `watch` says so, or Ctrl-C."""
    first = learner.network()
    outcome, checks, began = (
        Outcome(first, first, np.zeros(size), np.zeros(size)),
        1,
        budget.clock(),
    )
    try:
        for step, band in enumerate(bands(samples, _BAND, random), 1):
            done = outcome.status.share_done
            losses = learner.step(band, min(step / _WARM_STEPS, (1 - done) / _COOLING, 1))
            if _TELLING_FROM <= done <= _TELLING_UNTIL:
                numbers = np.array([sample.number for sample in band.samples])
                np.add.at(outcome.losses, numbers[numbers >= 0], losses[numbers >= 0])
                np.add.at(outcome.counts, numbers[numbers >= 0], 1)
            if step == 1:  # The first step and check may compile, which is no time spent learning.
                outcome.consider(first, examine)
                began = budget.clock()
            seconds = budget.clock() - began
            done = max(seconds / budget.seconds, step / budget.steps)
            outcome.status = Status(min(done, 1), seconds, outcome.status.cer)
            if done >= 1:
                break
            if done * _CHECKS >= checks:
                checks = int(done * _CHECKS) + 1
                outcome.consider(learner.network(), examine)
            if watch and watch(outcome.status):
                outcome.stopped = True
                break
    except KeyboardInterrupt:
        outcome.stopped = True
    outcome.consider(learner.network(), examine)
    return outcome
