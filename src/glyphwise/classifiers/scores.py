"""Class scores of many rows, reduced block by block so that no (n, classes) array is held."""

from collections.abc import Callable

import numpy as np

from glyphwise.parallel import map_blocks

BLOCK = 128


def margins(
    scorer: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give each row's own score less the best other, and the class of that other."""

    def compare(block: slice) -> tuple[np.ndarray, np.ndarray]:
        scores = np.array(scorer(rows[block]))
        own = np.arange(len(scores)), targets[block]
        lead = scores[own]
        scores[own] = -np.inf
        return lead - scores.max(axis=1), scores.argmax(axis=1)

    leads, rivals = zip(*map_blocks(compare, len(rows), BLOCK), strict=True)
    return np.concatenate(leads), np.concatenate(rivals)
