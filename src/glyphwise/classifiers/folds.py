"""Stratified parts that, unlike scikit-learn's, put up with classes of one or two samples."""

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
