"""Names for samples, spelled out only when a report asks for one."""

from collections.abc import Iterable, Sequence
from typing import overload

import numpy as np


class SampleNames(Sequence[str]):
    """Each name is one of a few patterns, with the sample's number in it if it has one."""

    def __init__(
        self, patterns: Sequence[tuple[str, str]], which: np.ndarray, numbers: np.ndarray
    ) -> None:
        self._patterns, self._which, self._numbers = patterns, which, numbers

    @classmethod
    def numbered(cls, before: str, numbers: np.ndarray, after: str = "") -> SampleNames:
        return cls([(before, after)], np.zeros(len(numbers), np.int32), numbers)

    @classmethod
    def of(cls, names: Sequence[str]) -> SampleNames:
        if isinstance(names, SampleNames):
            return names
        return cls([(name, "") for name in names], np.arange(len(names)), np.full(len(names), -1))

    @classmethod
    def joined(cls, parts: Iterable[Sequence[str]]) -> SampleNames:
        patterns: list[tuple[str, str]] = []
        which, numbers = [], []
        for part in map(cls.of, parts):
            which.append(part._which + len(patterns))
            numbers.append(part._numbers)
            patterns += part._patterns
        return cls(patterns, np.concatenate(which), np.concatenate(numbers))

    def take(self, indices: np.ndarray | slice) -> SampleNames:
        return SampleNames(self._patterns, self._which[indices], self._numbers[indices])

    def __len__(self) -> int:
        return len(self._which)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> SampleNames: ...
    def __getitem__(self, index: int | slice) -> str | SampleNames:
        if isinstance(index, slice):
            return self.take(index)
        (before, after), number = self._patterns[self._which[index]], self._numbers[index]
        return before if number < 0 else f"{before}{number}{after}"
