"""The one search through a lattice: the best path, and how sure each of its steps is."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from heapq import nlargest
from math import exp, inf, log1p
from typing import Any, NamedTuple, Protocol

from glyphwise.document import Box
from glyphwise.recognition.lattice import Arc, Lattice

# The most states that go on from one node, and how far behind the best they may be.
_WIDTH, _BEAM = 48, 25.0


class Language(Protocol):
    """Weighs texts, a label or a space at a time. All weights are logarithms."""

    start: Hashable

    def extend(self, state: Any, text: str) -> tuple[Hashable, float]:
        """Give the next state and the weight of the step, which is -inf if it is barred."""

    def finish(self, state: Any) -> float:
        """Give the weight of ending here."""


class Step(NamedTuple):
    """An arc of the best path, how sure it is, and whether a space comes before it."""

    arc: Arc
    confidence: float
    spaced: bool = False


@dataclass(slots=True)
class _Point:
    """A state at a node: the best way there, all ways there, and all ways on."""

    best: float = -inf
    forward: float = -inf
    backward: float = -inf
    arrival: tuple[_Point, Arc | None] | None = None


class Search:
    """Viterbi's algorithm finds the path, and forward-backward gives each arc's share of all.

    Parameters
    ----------
    language : Language, optional
        Without it, any text is as likely as any other.
    spaces : mapping, optional
        The log-odds of a space at each node where there may be one.

    Attributes
    ----------
    path : list of Step
        Empty if there is no way through.
    """

    def __init__(
        self,
        lattice: Lattice,
        language: Language | None = None,
        spaces: Mapping[int, float] | None = None,
    ) -> None:
        self._language, self._end = language, _Point(backward=0.0)
        self._sharpness = lattice.sharpness
        self._edges: list[tuple[_Point, _Point, Arc | None, float]] = []
        self._go_forward(lattice, spaces or {})
        self._shares: dict[int, list[tuple[Arc, float]]] = defaultdict(list)
        self.path: list[Step] = []
        if self._end.arrival:
            self._go_backward()
            self._trace()

    def share(self, arc: Arc) -> float:
        """Give the share of all paths that read the same glyph as `arc`, give or take a crumb."""
        return self._weigh(arc)[0]

    def _go_forward(self, lattice: Lattice, spaces: Mapping[int, float]) -> None:
        leaving = defaultdict(list)
        for arc in lattice.arcs:
            leaving[arc.start].append(arc)
        reached: dict[int, dict[Hashable, _Point]] = defaultdict(lambda: defaultdict(_Point))
        reached[0][self._language.start if self._language else None] = _Point(0.0, 0.0)
        for node in sorted(leaving):
            points = reached.pop(node, {})
            if node in spaces:
                before, points = _likeliest(points), defaultdict(_Point)
                for state, point in before:
                    self._follow(state, point, points, None, min(-spaces[node], 0))
                    self._follow(state, point, points, _SPACE, min(spaces[node], 0))
            for state, point in _likeliest(points):
                for arc in leaving[node]:
                    self._follow(state, point, reached[arc.end], arc, arc.log_probability)
        for state, point in reached[lattice.length].items():
            if (weight := self._language.finish(state) if self._language else 0.0) > -inf:
                self._link(point, self._end, None, 0.0, weight)

    def _follow(
        self,
        state: Hashable,
        point: _Point,
        to: dict[Hashable, _Point],
        arc: Arc | None,
        weight: float,
    ) -> None:
        more = 0.0
        if self._language and arc and arc.label:
            state, more = self._language.extend(state, arc.label)
        if weight + more > -inf:
            self._link(point, to[state], arc, weight, more)

    def _link(
        self, source: _Point, target: _Point, arc: Arc | None, of_ink: float, of_text: float
    ) -> None:
        weight, softened = of_ink + of_text, self._sharpness * of_ink + of_text
        self._edges.append((source, target, arc, softened))
        target.forward = _log_sum(target.forward, source.forward + softened)
        if source.best + weight > target.best:
            target.best, target.arrival = source.best + weight, (source, arc)

    def _go_backward(self) -> None:
        for source, target, arc, weight in reversed(self._edges):
            if (onward := weight + target.backward) > -inf:
                source.backward = _log_sum(source.backward, onward)
                if arc and arc.label and arc is not _SPACE:
                    share = exp(source.forward + onward - self._end.forward)
                    self._shares[arc.anchor].append((arc, share))

    def _trace(self) -> None:
        point = self._end
        while point.arrival:
            point, arc = point.arrival
            if arc is _SPACE:
                self.path[-1] = self.path[-1]._replace(spaced=True)
            elif arc:
                self.path.append(Step(arc, self._weigh(arc)[1]))
        self.path.reverse()

    def _weigh(self, arc: Arc) -> tuple[float, float]:
        """Give an arc's share and its confidence.

        That falls when another label fits the same ink, when the ink could be divided in another
        way, and when it could hold a further glyph.
        """
        same = trusted = further = 0.0
        for anchor in range(arc.start, arc.end):
            for other, share in self._shares.get(anchor, ()):
                if arc.label is None or not other.start <= arc.anchor < other.end:
                    further += share
                elif other.label == arc.label:
                    same += share
                    trusted += share * other.trust
        alone = max(1 - further, 0.0)
        return (alone, alone * arc.trust) if arc.label is None else (same, min(trusted, alone))


_SPACE = Arc(0, 0, " ", 0.0, Box(0, 0, 0, 0), 0)


def _likeliest(points: Mapping[Hashable, _Point]) -> list[tuple[Hashable, _Point]]:
    if len(points) < 2:
        return list(points.items())
    kept = nlargest(_WIDTH, points.items(), key=lambda item: item[1].best)
    return [item for item in kept if item[1].best > kept[0][1].best - _BEAM]


def _log_sum(a: float, b: float) -> float:
    low, high = (a, b) if a < b else (b, a)
    return high if low == -inf else high + log1p(exp(low - high))
