"""Where the horizontal and the vertical lines of a page meet."""

from typing import NamedTuple

import numpy as np

from glyphwise.imaging.tracing import Trace
from glyphwise.parallel import kernel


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
    def of(cls, lines: list[Trace], others: list[Trace]) -> Crossings:
        at, other_at = np.empty((2, len(lines), len(others)))
        if at.size:
            _cross(*_packed(lines), *_packed(others), at, other_at)
        return cls(at, other_at, _short_of(lines, at), _short_of(others, other_at.T).T)

    def meet(self, slack: float | np.ndarray) -> np.ndarray:
        return (self.short < slack) & (self.other_short < slack)


def _short_of(lines: list[Trace], places: np.ndarray) -> np.ndarray:
    ends = np.array([(line.along[0], line.along[-1]) for line in lines]).reshape(-1, 2)
    return np.maximum(ends[:, :1] - places, places - ends[:, 1:])


def _packed(lines: list[Trace]) -> tuple[np.ndarray, np.ndarray]:
    """Give all the points, along in one row and across in another, and where each line starts."""
    points = [
        np.concatenate(each) for each in zip(*((e.along, e.across) for e in lines), strict=True)
    ]
    return np.array(points, float), np.cumsum([0, *(len(line.along) for line in lines)])


@kernel
def _cross(
    points: np.ndarray,
    starts: np.ndarray,
    other_points: np.ndarray,
    other_starts: np.ndarray,
    at: np.ndarray,
    other_at: np.ndarray,
) -> None:
    """Step from each line to the other and back. They are near square, so this soon settles."""
    for other in range(at.shape[1]):
        first, last = other_starts[other], other_starts[other + 1] - 1
        for line in range(at.shape[0]):
            place = other_points[1, (first + last) // 2]
            for _ in range(3):
                other_at[line, other] = _across(points, starts[line], starts[line + 1] - 1, place)
                place = _across(other_points, first, last, other_at[line, other])
            at[line, other] = place


@kernel
def _across(points: np.ndarray, first: int, last: int, along: float) -> float:
    """Give what `Trace.at` gives, for the line between two of the points."""
    while last - first > 1 and points[0, first] <= along <= points[0, last]:
        middle = (first + last) // 2
        first, last = (first, middle) if along < points[0, middle] else (middle, last)
    share = (along - points[0, first]) / max(points[0, last] - points[0, first], 1e-9)
    return points[1, first] + share * (points[1, last] - points[1, first])
