"""What every paper's experiment takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glyphwise.datasets import Dataset
from glyphwise.evaluation.comparison.comparing import Comparison, Experiment, Folder
from glyphwise.evaluation.comparison.grid import DEFAULT_RECOGNISER, Method
from glyphwise.evaluation.comparison.splitting import Protocol
from glyphwise.evaluation.reports.tables import Cell, Table, interval

OURS = "Our default recogniser"
LEAKING = "leaking (INVALID)"


@dataclass
class Bench:
    """Runs a paper's methods under the caller's settings, and keeps every comparison.

    `most` replaces the paper's own number of samples.
    """

    most: int | None = None
    seed: int = 0
    cache: Folder | None = None
    cluster: str | None = None
    comparisons: list[Comparison] = field(default_factory=list)

    def test(
        self, samples: Dataset, methods: Sequence[Method], most: int, **protocol: Any
    ) -> Comparison:
        """Test `methods` and the default recogniser honestly, on at `most` so many samples."""
        rules = Protocol(seed=self.seed, **protocol)
        experiment = Experiment.design(samples, rules, self.most or most)
        return self.run(experiment, [*methods, DEFAULT_RECOGNISER])

    def run(self, experiment: Experiment, methods: Sequence[Method]) -> Comparison:
        self.comparisons.append(experiment.run(methods, self.cache, self.cluster))
        return self.comparisons[-1]


class Paper(NamedTuple):
    """A paper, how our experiment departs from it, and that experiment."""

    citation: str
    differences: tuple[str, ...]
    experiment: Callable[[Dataset, Bench], list[Table]]


def percent(comparison: Comparison, method: Method) -> float | None:
    """Give the accuracy of `method`, or None if it failed."""
    result = comparison.result_of(method)
    return 100 * result.accuracy if result else None


def interval_of(comparison: Comparison, method: Method) -> Cell:
    result = comparison.result_of(method)
    return interval(result) if result else None
