"""Between text and the numbers of the network's outputs."""

from collections.abc import Iterable, Sequence

import numpy as np

_CLEAR_GAP = 0.95


class Alphabet:
    """Numbers characters as the network's outputs."""

    def __init__(self, labels: Sequence[str], *, spaced: bool) -> None:
        self.labels, self.spaced = tuple(labels), spaced
        # Where no transcript had a space, only a clear gap is one, and no gap within a number.
        is_numeric = not any(map(str.isalpha, labels))
        self.least_space = 0 if spaced else np.inf if is_numeric else _CLEAR_GAP
        self._numbers = {label: number for number, label in enumerate((" ", *labels), 1)}
        self._names = np.array(["", " ", *labels], object)

    def number(self, written: str) -> np.ndarray:
        """Give the outputs of a text and of a space after it, with 0 for unknown characters."""
        return np.array([self._numbers.get(char, 0) for char in written + " "], np.int32)

    def number_all(self, texts: Iterable[str]) -> np.ndarray:
        return self.number(" ".join(texts))

    def spell(self, slots: np.ndarray) -> str:
        """Give the likeliest text, as it lies."""
        return " ".join("".join(self._names[slots.argmax(axis=1)]).split())
