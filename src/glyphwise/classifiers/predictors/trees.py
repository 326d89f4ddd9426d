"""Decision trees, as flat arrays."""

from dataclasses import dataclass

import numpy as np

from glyphwise.classifiers.predictors.chain import Predictor
from glyphwise.modelfile import expect_array, expect_indices, require

LEAF = -1


@dataclass(frozen=True, eq=False)
class Trees(Predictor, kind="trees"):
    """The mean of the leaves that a row reaches, one in each tree.

    The trees lie end to end, with `sizes` nodes each. `children` are positions in the whole
    array; a row takes the first child if its `feature` is at most the `threshold`. At a leaf the
    first child is LEAF, and the second is a row of `values`.
    """

    width: int
    sizes: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    values: np.ndarray

    def __post_init__(self) -> None:
        require(0 < self.width < 2**31, "the width of some trees is out of range")
        expect_array("sizes", self.sizes, np.int32, None)
        require(len(self.sizes) and self.sizes.min() > 0, "a tree has no nodes")
        n_nodes = int(self.sizes.sum())
        expect_indices("feature", self.feature, self.width, n_nodes)
        expect_array("threshold", self.threshold, np.float32, n_nodes)
        expect_array("children", self.children, np.int32, n_nodes, 2)
        expect_array("values", self.values, np.float32, None, None)
        leaves = self.children[:, 0] == LEAF
        expect_indices("a leaf", self.children[leaves, 1], len(self.values), None)
        # Each step goes forward within one tree, so a row visits no node twice.
        forks = np.flatnonzero(~leaves)[:, None]
        ends = np.repeat(np.cumsum(self.sizes), self.sizes)[forks]
        children = self.children[~leaves]
        require(((forks < children) & (children < ends)).all(), "a branch leads back or away")

    @property
    def n_inputs(self) -> int:
        return self.width

    @property
    def n_outputs(self) -> int:
        return self.values.shape[1]

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        # Only models with trees should pay for loading a compiled kernel.
        from glyphwise.classifiers.predictors.tree_walk import add_leaves

        require(rows.shape[1:] == (self.width,), f"the trees need rows of {self.width} values")
        sums = np.zeros((len(rows), self.n_outputs))
        rows = np.require(rows, np.float32, ["C", "W"])
        add_leaves(rows, self.sizes, self.feature, self.threshold, self.children, self.values, sums)
        return (sums / len(self.sizes)).astype(np.float32)
