"""Stratified parts that, unlike scikit-learn's, put up with classes of one or two samples."""

import hashlib

import numpy as np


def ranks_in_class(targets: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Number the samples of each class from 0, in a random order."""
    order = np.lexsort((random.random(len(targets)), targets))
    ranks = np.empty(len(targets), int)
    ranks[order] = np.arange(len(targets)) - np.searchsorted(targets[order], targets[order])
    return ranks


def deal(targets: np.ndarray, n_parts: int, random: np.random.Generator) -> np.ndarray:
    """Give each sample the number of a part, dealing them out class by class like cards."""
    counts = np.bincount(targets)
    return ((np.cumsum(counts) - counts)[targets] + ranks_in_class(targets, random)) % n_parts


def deal_groups(
    targets: np.ndarray, groups: np.ndarray, n_parts: int, random: np.random.Generator
) -> np.ndarray:
    """Deal whole groups, each under the class of its first sample."""
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    return deal(targets[first], n_parts, random)[group_of]


def copies_among(rows: np.ndarray) -> np.ndarray:
    """Give each row the index of the first that equals it."""
    first: dict[bytes, int] = {}
    digests = (hashlib.sha256(row.tobytes()).digest() for row in rows)
    return np.array([first.setdefault(digest, at) for at, digest in enumerate(digests)])


def inseparable(rows: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """Name what inner folds keep together: `groups` if there are two or more, or else copies."""
    return groups if groups is not None and (groups != groups[0]).any() else copies_among(rows)
