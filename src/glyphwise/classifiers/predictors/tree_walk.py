"""The compiled walk down the arrays of `Trees`, which has checked every index."""

import numpy as np

from glyphwise.parallel import kernel


@kernel
def add_leaves(
    rows: np.ndarray,
    sizes: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    children: np.ndarray,
    values: np.ndarray,
    sums: np.ndarray,
) -> None:
    root = 0
    for size in sizes:  # Tree by tree, so that its upper nodes stay in cache.
        for row in range(rows.shape[0]):
            node = root
            while children[node, 0] >= 0:
                node = children[node, int(rows[row, feature[node]] > threshold[node])]
            for column in range(values.shape[1]):
                sums[row, column] += values[children[node, 1], column]
        root += size
