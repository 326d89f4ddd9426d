"""Where the horizontal and the vertical lines of a page meet."""

from typing import NamedTuple

import numpy as np

from glyphwise.imaging.tracing import Trace


def by_direction(traces: list[Trace]) -> tuple[list[Trace], list[Trace]]:
    """Give the horizontal lines and the vertical ones."""
    return [each for each in traces if not each.vertical], [e for e in traces if e.vertical]


class Crossings(NamedTuple):
    """Where each of some lines would meet each of some others that run across them.

    Each array has shape (lines, others). `at` and `other_at` are places along the two, and `short`
    and `other_short` say by how much each ends before it gets there; negative if it goes past.
    """

    at: np.ndarray
    other_at: np.ndarray
    short: np.ndarray
    other_short: np.ndarray

    @classmethod
    def of(cls, lines: list[Trace], others: list[Trace]) -> "Crossings":
        shape = len(lines), len(others)
        at = np.broadcast_to([other.across.mean() for other in others], shape)
        other_at = at
        for _ in range(3 if at.size else 0):
            other_at = np.array([line.at(row) for line, row in zip(lines, at, strict=True)])
            at = np.array([other.at(row) for other, row in zip(others, other_at.T, strict=True)]).T
        return cls(at, other_at, _short_of(lines, at), _short_of(others, other_at.T).T)

    def meet(self, slack: float | np.ndarray) -> np.ndarray:
        return (self.short < slack) & (self.other_short < slack)


def _short_of(lines: list[Trace], places: np.ndarray) -> np.ndarray:
    ends = np.array([line.along[[0, -1]] for line in lines]).reshape(-1, 2)
    return np.maximum(ends[:, :1] - places, places - ends[:, 1:])
