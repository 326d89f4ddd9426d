"""Choose the samples that trial fits are tested on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

_FOLDS = 5
# Trials go on until so many samples were tested. A large set holds out little more.
_ENOUGH, _PLENTY = 1000, 3000


class Trial(NamedTuple):
    """Indices of the samples to fit on, and of those to test on."""

    training: np.ndarray
    testing: np.ndarray


def plan_trials(
    targets: np.ndarray,
    marks: np.ndarray,
    groups: np.ndarray | None,
    testable: np.ndarray,
    random: np.random.Generator,
) -> Iterator[Trial]:
    """Give folds in which no group and no image, known by its mark, is on both sides.

    A class that a fold would take whole stays in training, and is not tested in that fold.
    """
    candidates = random.permutation(np.flatnonzero(testable))
    if not len(candidates):
        return
    units = (marks if groups is None else groups)[candidates]
    _, first, which = np.unique(units, return_index=True, return_inverse=True)
    count = min(len(first), max(_FOLDS, len(candidates) // _PLENTY))
    # Dealing the units out class by class spreads each class over the folds.
    dealt = np.empty(len(first), int)
    dealt[np.lexsort((first, targets[candidates[first]]))] = np.arange(len(first)) % count

    tested = 0
    for fold in range(count):
        testing = candidates[dealt[which] == fold]
        held = np.isin(marks, marks[testing])
        lost = ~np.isin(targets, targets[~held])
        testing = testing[~np.isin(marks[testing], marks[lost])]
        if len(testing):
            yield Trial(np.flatnonzero(~held | lost), testing[: 2 * _PLENTY])
        tested += len(testing)
        if tested >= _ENOUGH:
            return
