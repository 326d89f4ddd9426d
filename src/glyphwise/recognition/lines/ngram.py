"""Which characters tend to follow which, learnt from transcripts or from any text."""

from dataclasses import dataclass
from functools import cached_property
from math import exp
from typing import NamedTuple

import numpy as np

from glyphwise.modelfile import Part, expect_array, require
from glyphwise.parallel import kernel

ORDER = 6
MOST_GRAMS = 120_000
_DISCOUNT = 0.85
# The readings of a slot that are weighed, and the contexts that go on from it.
_READINGS, _LEAST_READING = 6, 1e-4
_CONTEXTS, _LEAST_CONTEXT = 24, 1e-4


class _Tree(NamedTuple):
    """Every run of characters, shortest first and then sorted. Run 0 is the empty one."""

    keys: np.ndarray  # The run without its last character, times 2**16, plus that character.
    children: np.ndarray  # Where the runs that are one character longer begin.
    shorter: np.ndarray  # The run without its first character.
    chances: np.ndarray  # The log-probability of the last character. At 0, that of an unseen one.
    left: np.ndarray  # The log of the share that the run leaves to a shorter context.


@dataclass(frozen=True, eq=False)
class NGram(Part, kind="character-ngram"):
    """Counts of runs of characters, smoothed as by Kneser and Ney.

    Characters are numbered as the network's outputs are: 0 is nothing, and 1 the space.

    Attributes
    ----------
    outputs : int
    grams : ndarray of uint16, shape (n, order)
    counts : ndarray of int32, shape (n,)
    weight : float
        How much it counts beside the ink.
    bonus : float
        What each character earns, so that short texts are not favoured.
    """

    outputs: int
    grams: np.ndarray
    counts: np.ndarray
    weight: float = 0.0
    bonus: float = 0.0

    def __post_init__(self) -> None:
        expect_array("grams", self.grams, np.uint16, None, None)
        expect_array("counts", self.counts, np.int32, len(self.grams))
        require(1 <= self.grams.shape[1] <= 16, "the n-grams have an impossible length")
        require(2 < self.outputs <= 2**16, "the n-grams have an impossible alphabet")
        require((self.grams < self.outputs).all(), "an n-gram has an unknown character")
        require((self.counts > 0).all(), "an n-gram has no count")
        require(0 <= self.weight <= 2 and abs(self.bonus) <= 10, "the weight is out of range")

    @classmethod
    def of(
        cls, text: np.ndarray, outputs: int, earlier: NGram | None = None, most: int = MOST_GRAMS
    ) -> NGram:
        """Count a numbered text on top of earlier counts. A run with a 0 in it is passed over."""
        ring = np.resize(text.astype(np.uint16), len(text) + ORDER - 1)
        grams = np.lib.stride_tricks.sliding_window_view(ring, ORDER)
        grams = grams[grams.all(axis=1)]
        counts: np.ndarray = np.ones(len(grams))
        if earlier and earlier.grams.shape[1] == ORDER:
            grams, counts = np.vstack([grams, earlier.grams]), np.append(counts, earlier.counts)
        grams, which = _distinct(grams)
        counts = np.bincount(which, counts, len(grams))
        # Among equally rare runs, those early in the alphabet must not be favoured.
        shuffled = np.random.default_rng(0).permutation(len(grams))
        kept = np.sort(shuffled[np.argsort(-counts[shuffled], kind="stable")[:most]])
        return cls(outputs, grams[kept], counts[kept].clip(max=2**30).astype(np.int32))

    def log_probability(self, text: np.ndarray) -> float:
        """Give the log-probability of a numbered text that follows a space."""
        (run, _), total = _step(self._tree, 0, 1), 0.0
        for character in text.tolist():
            run, chance = _step(self._tree, run, character)
            total += chance
        return total

    def reweigh(self, slots: np.ndarray, tuning: tuple[float, float] | None = None) -> np.ndarray:
        """Give each slot's probabilities in the light of its neighbours, by forward-backward.

        `slots` has a row of probabilities for each place at which a character may stand.
        `tuning` is a weight and a bonus to use in place of its own.
        """
        weight, bonus = tuning or (self.weight, self.bonus)
        if not (weight and len(slots)):
            return slots
        readings = np.argsort(-slots, axis=1)[:, :_READINGS].copy()
        shares = np.zeros(slots.shape)
        start = _step(self._tree, 0, 1)[0]
        _fill_shares(self._tree, start, slots, readings, weight, bonus, shares)
        if not shares.any(axis=1).all():
            return slots
        shares /= shares.sum(axis=1, keepdims=True)
        # Readings that fell out of the beam stay possible, for a lexicon or pattern to choose.
        return 0.99 * shares + 0.01 * slots

    @cached_property
    def _tree(self) -> _Tree:
        levels, grams, counts = [], *_distinct(self.grams)
        counts = np.bincount(counts, self.counts, len(grams))
        while grams.shape[1]:
            below, which = _distinct(np.vstack([grams[:, :-1], grams[:, 1:]]))
            context, shorter = np.split(which, 2)
            levels.append((grams[:, -1], counts, context, shorter, max(len(below), 1)))
            grams, counts = below, np.bincount(shorter, counts > 0, len(below))
        keys, shorters, chances = [np.array([-1])], [np.array([0])], [np.array([1 / self.outputs])]
        lefts, start = [], 0
        for last, counts, context, shorter, size in reversed(levels):
            totals = np.bincount(context, counts, size)
            given_up = _DISCOUNT * np.bincount(context, counts > 0, size)
            lefts.append(np.where(totals > 0, given_up / totals.clip(1), 1))
            own = (counts - _DISCOUNT).clip(0) / totals.clip(1)[context]
            chances.append(own + lefts[-1][context] * chances[-1][shorter])
            keys.append((start + context) << 16 | last)
            shorters.append(start + shorter)
            start += size
        joined = np.concatenate(keys)
        return _Tree(
            joined,
            np.searchsorted(joined, np.arange(len(joined) + 1) << 16),
            np.concatenate(shorters),
            np.log(np.concatenate(chances)),
            np.log(np.concatenate([*lefts, np.ones(len(keys[-1]))])),
        )


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the sorted distinct rows and each row's place, faster than numpy's `axis=0`."""
    which, first = np.zeros(len(rows), np.int64), np.arange(min(len(rows), 1))
    for start in range(0, rows.shape[1], 2):
        for column in rows.T[start : start + 2]:
            which = which << 16 | column
        _, first, which = np.unique(which, return_index=True, return_inverse=True)
    return rows[first], which


@kernel
def _step(
    tree: _Tree,
    run: int,
    character: int,
) -> tuple[int, float]:
    """Give the context after a character, and the character's log-probability."""
    keys, children, shorter, chances, left = tree
    total = 0.0
    while True:
        found, high, key = children[run], children[run + 1], run << 16 | character
        while found < high:  # numba takes seconds to compile numpy's searches and sorts.
            middle = (found + high) // 2
            found, high = (middle + 1, high) if keys[middle] < key else (found, middle)
        if found < children[run + 1] and keys[found] == key:
            total += chances[found]
            while found and children[found] == children[found + 1]:
                found = shorter[found]
            return found, total
        total += left[run]
        if not run:
            return 0, total + chances[0]
        run = shorter[run]


@kernel
def _fill_shares(
    tree: _Tree,
    start: int,
    slots: np.ndarray,
    readings: np.ndarray,
    weight: float,
    bonus: float,
    shares: np.ndarray,
) -> None:
    """Fill in each slot's shares, up to a factor. They stay 0 if there is no way through."""
    length, room = len(slots), _CONTEXTS * _READINGS
    runs, forward = np.zeros((length + 1, room), np.int64), np.zeros((length + 1, room))
    # Each slot's steps: from which context to which, by which output, and with what weight.
    sources, targets = np.zeros((length, room), np.int64), np.zeros((length, room), np.int64)
    outputs, factors = np.zeros((length, room), np.int64), np.zeros((length, room))
    runs[0, 0], forward[0, 0], count = start, 1.0, 1
    for at in range(length):
        here, reached, made = forward[at], 0, 0
        _rescale(here)
        for source in range(count):
            better = 0
            for other in range(count):
                better += here[other] > here[source]
            if better >= _CONTEXTS or here[source] < _LEAST_CONTEXT:
                continue
            for output in readings[at]:
                factor, run = slots[at, output], runs[at, source]
                if factor < _LEAST_READING or made == room:
                    break
                if output:
                    run, chance = _step(tree, run, output)
                    factor *= exp(weight * chance + bonus)
                target = 0
                while target < reached and runs[at + 1, target] != run:
                    target += 1
                runs[at + 1, target], reached = run, max(reached, target + 1)
                forward[at + 1, target] += here[source] * factor
                sources[at, made], targets[at, made] = source, target
                outputs[at, made], factors[at, made] = output, factor
                made += 1
        count = reached
    backward = np.zeros((length + 1, room))
    for end in range(count):
        backward[length, end] = 1.0
    for at in range(length - 1, -1, -1):
        for step in range(room):
            onward = factors[at, step] * backward[at + 1, targets[at, step]]
            backward[at, sources[at, step]] += onward
            shares[at, outputs[at, step]] += forward[at, sources[at, step]] * onward
        _rescale(backward[at])


@kernel
def _rescale(weights: np.ndarray) -> None:
    most = 1e-300
    for weight in weights:
        most = max(most, weight)
    for place in range(len(weights)):
        weights[place] /= most
