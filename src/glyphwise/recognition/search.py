"""The one search through a lattice: the best path, and how sure each of its steps is."""

from collections import defaultdict
from math import exp, inf, log1p
from typing import NamedTuple

from glyphwise.recognition.lattice import Arc, Lattice


class Step(NamedTuple):
    """An arc of the best path, and the probability that its ink is read rightly."""

    arc: Arc
    confidence: float


def best_path(lattice: Lattice) -> list[Step]:
    """Find the likeliest path by Viterbi's algorithm, and its confidences by forward-backward.

    A confidence is a share of all paths, so it falls when another label fits the same ink and
    also when the ink could be divided in another way. The path is empty if there is none.
    """
    arcs = sorted(lattice.arcs, key=lambda arc: arc.start)
    forward = [0.0] + [-inf] * lattice.length
    best, backward = forward.copy(), forward[::-1]
    arrivals: dict[int, Arc] = {}
    for arc in arcs:
        forward[arc.end] = _log_sum(forward[arc.end], forward[arc.start] + arc.log_probability)
        if best[arc.start] + arc.log_probability > best[arc.end]:
            best[arc.end], arrivals[arc.end] = best[arc.start] + arc.log_probability, arc
    if lattice.length not in arrivals:
        return []

    shares: dict[tuple[int, str | None], float] = defaultdict(float)
    labelled: dict[int, float] = defaultdict(float)
    for arc in reversed(arcs):
        onward = arc.log_probability + backward[arc.end]
        backward[arc.start] = _log_sum(backward[arc.start], onward)
        share = exp(forward[arc.start] + onward - forward[-1])
        if arc.label is not None:
            shares[arc.anchor, arc.label] += share * arc.trust
            labelled[arc.anchor] += share

    path, node = [], lattice.length
    while node:
        arc = arrivals[node]
        if arc.label is None:
            # Passing over ink is right unless it is the bulk of some glyph.
            confidence = (1 - labelled[arc.anchor]) * arc.trust
        else:
            confidence = shares[arc.anchor, arc.label]
        path.append(Step(arc, min(max(confidence, 0.0), 1.0)))
        node = arc.start
    return path[::-1]


def _log_sum(a: float, b: float) -> float:
    low, high = (a, b) if a < b else (b, a)
    return high if low == -inf else high + log1p(exp(low - high))
