"""Score a network on held-out lines, and weigh its n-gram."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphwise.parallel import map_threads
from glyphwise.recognition.lines.alphabet import Alphabet
from glyphwise.recognition.lines.lessons import Lesson
from glyphwise.recognition.lines.network import Network
from glyphwise.recognition.lines.ngram import NGram
from glyphwise.recognition.lines.slots import find_slots

_WEIGHTS, _BONUSES = (0.2, 0.35, 0.5, 0.7, 0.9), (0.6, 1.0)
# The edits that a weight of 1 must save, since a few lines can favour any weight by chance.
_PRICE_OF_WEIGHT = 4


class Exam(NamedTuple):
    """A network's slots for some lines."""

    network: Network
    lessons: Sequence[Lesson]
    slots: list[np.ndarray]
    alphabet: Alphabet

    @classmethod
    def of(cls, network: Network, lessons: Sequence[Lesson], alphabet: Alphabet) -> Exam:
        slots = map_threads(
            lambda lesson: find_slots(network(lesson.ink), alphabet.least_space)[0], lessons
        )
        return cls(network, lessons, slots, alphabet)

    def answers(
        self, ngram: NGram | None = None, tuning: tuple[float, float] | None = None
    ) -> list[str]:
        weighed = (ngram.reweigh(slots, tuning) if ngram else slots for slots in self.slots)
        return list(map(self.alphabet.spell, weighed))

    def edits(
        self, ngram: NGram | None = None, tuning: tuple[float, float] | None = None
    ) -> np.ndarray:
        pairs = zip(self.lessons, self.answers(ngram, tuning), strict=True)
        return np.array([Levenshtein.distance(each.written, answer) for each, answer in pairs])

    def cer(self, ngram: NGram | None = None) -> float:
        return float(self.edits(ngram).sum() / sum(len(each.written) for each in self.lessons))

    def tuned(self, ngram: NGram) -> NGram:
        """Give the n-gram the weight and bonus that read these lines best."""
        text = self.alphabet.number_all(each.written for each in self.lessons)
        surprise = -ngram.log_probability(text) / len(text)
        tunings = [(w, min(w * share * surprise, 10)) for w in _WEIGHTS for share in _BONUSES]
        weight, bonus = min(
            [(0.0, 0.0), *tunings],
            key=lambda tuning: self.edits(ngram, tuning).sum() + _PRICE_OF_WEIGHT * tuning[0],
        )
        return replace(ngram, weight=weight, bonus=bonus)
