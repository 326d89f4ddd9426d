"""Find the columns of a table that give the label away."""

from typing import NamedTuple

import numpy as np

from glyphwise.datasets.feature_tables import FeatureSet

# In the order of a telltale, labels change at most this share as often as in a random order.
_TOLERANCE = 0.04
# With fewer changes than this in a random order, a column can sort the labels by luck.
_LEAST_CHANGES = 8
_FEWEST_SHUFFLED = 50


class Telltale(NamedTuple):
    """A column, what is wrong with it, and whether that rules out its being a real measurement."""

    place: int
    reason: str
    is_certain: bool


def find_telltales(table: FeatureSet) -> list[Telltale]:
    """Find row numbers, the label in another spelling or one-hot, and columns that sort it."""
    _, targets, sizes = np.unique(table.labels, return_inverse=True, return_counts=True)
    by_chance = len(targets) - np.square(sizes).sum() / len(targets) - (len(sizes) - 1)
    if by_chance < _LEAST_CHANGES:
        return []
    # Ties must not keep the file's order, which is often that of the labels.
    shuffle = np.random.default_rng(0).permutation(len(targets))
    found, flags = [], {}
    for place, column in enumerate(table.values.T):
        values = np.nan_to_num(column, nan=np.inf)
        order = shuffle[np.argsort(values[shuffle], kind="stable")]
        distinct = len(np.unique(values))
        # The levels of a nominal column have no order, so the label may change at each.
        is_coded = distinct <= 2 * len(sizes) or bool(table.columns[place].levels)
        runs = max(distinct, len(sizes)) if is_coded and 4 * distinct < len(order) else len(sizes)
        changes = np.count_nonzero(np.diff(targets[order])) - (runs - 1)
        # Sorting or thinning a table leaves its row numbers different, whole and close together.
        is_count = distinct == len(order) >= _FEWEST_SHUFFLED and not np.any(column % 1)
        if (np.diff(column) == 1).all() or (is_count and np.ptp(column) < 3 * distinct):
            found.append(Telltale(place, "numbers the rows", True))
        elif changes <= _TOLERANCE * by_chance and distinct > 1:
            is_certain = is_coded or bool((np.diff(column) > 0).all())
            reason = "gives the label away" if is_certain else "sorts the labels all by itself"
            found.append(Telltale(place, reason, is_certain))
        elif distinct == 2 and (target := _flagged(values == values.max(), targets)) is not None:
            flags[place] = target
    # One class may well have a trait of its own. Nearly all of them having one is a code.
    if len(set(flags.values())) >= max(2, 0.6 * len(sizes)):
        found += [Telltale(place, "is part of the label's one-hot code", True) for place in flags]
    return found


def _flagged(is_set: np.ndarray, targets: np.ndarray) -> int | None:
    """Give the class that a two-valued column marks, if it does."""
    for marked in (is_set, ~is_set):
        target = int(np.bincount(targets[marked]).argmax())
        if np.count_nonzero(marked != (targets == target)) <= _TOLERANCE * marked.sum():
            return target
    return None
