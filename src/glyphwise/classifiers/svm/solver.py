"""Share out the duels of a one-against-one SVM, and gather them into a predictor."""

from itertools import combinations

import numpy as np

from glyphwise.classifiers.predictors import (
    Chain,
    DuelCount,
    Duels,
    Kernel,
    KernelValues,
    Predictor,
)
from glyphwise.classifiers.predictors.linear import affine
from glyphwise.classifiers.svm import libsvm
from glyphwise.classifiers.svm.libsvm import Solution
from glyphwise.classifiers.svm.shared_grams import shared_gram
from glyphwise.classifiers.svm.working_set import solve_duel
from glyphwise.parallel import map_threads

# Up to this many rows, one Gram matrix for all duels is the quickest way.
WHOLE_GRAM_ROWS = 4000
# Small classes are solved in bundles of this many rows, since each call of libsvm has a cost.
_BUNDLE_ROWS = 750


def fit_svm(
    kernel: Kernel, rows: np.ndarray, targets: np.ndarray, C: float, gram: np.ndarray | None
) -> tuple[Predictor, np.ndarray]:
    """Give the predictor, and the indices of its support vectors."""
    counts = np.bincount(targets)
    by_class = np.split(np.argsort(targets, kind="stable"), np.cumsum(counts)[:-1])

    def solve(classes: list[int]) -> tuple[np.ndarray, Solution]:
        chosen = np.concatenate([by_class[target] for target in classes])
        if len(classes) == 2 and len(chosen) > 2 * _BUNDLE_ROWS:
            return chosen, solve_duel(kernel, rows[chosen], targets[chosen], C)
        return chosen, libsvm.solve(libsvm.gram_matrix(kernel, rows[chosen]), targets[chosen], C)

    if gram is None and len(rows) > WHOLE_GRAM_ROWS:
        contests = _contests(counts)
        solved = map_threads(solve, contests, "Fitting an SVM")
    else:
        gram = shared_gram(kernel, rows) if gram is None else gram
        contests = [list(range(len(counts)))]
        solved = [(np.arange(len(rows)), libsvm.solve(gram, targets, C))]

    alphas = np.zeros((len(rows), len(counts)), np.float32)
    bias = np.zeros((len(counts), len(counts)), np.float32)
    for classes, (chosen, solution) in zip(contests, solved, strict=True):
        # A duel within a bundle is solved more than once; the last solution replaces the others.
        alphas[chosen[:, None], classes] = 0
        alphas[chosen[solution.support, None], classes] = solution.alphas
        bias[np.ix_(classes, classes)] = solution.bias
    support = np.concatenate([members[alphas[members].any(axis=1)] for members in by_class])
    vectors_of = np.bincount(targets[support], minlength=len(counts)).astype(np.int32)
    return _predictor(kernel, rows[support], Duels(vectors_of, alphas[support], bias)), support


def _contests(counts: np.ndarray) -> list[list[int]]:
    """Give sorted sets of classes, such that every two classes meet in one of them."""
    bundles: list[list[int]] = [[]]
    for target, count in enumerate(counts):
        if count <= _BUNDLE_ROWS:
            if counts[bundles[-1]].sum() + count > _BUNDLE_ROWS:
                bundles.append([])
            bundles[-1].append(target)
    contests = [first + second for first, second in combinations(bundles, 2)] or bundles
    large = counts > _BUNDLE_ROWS
    lone_duels = np.argwhere(np.triu(large | large[:, None], 1)).tolist()
    return lone_duels + [classes for classes in contests if len(classes) > 1]


def _predictor(kernel: Kernel, vectors: np.ndarray, duels: Duels) -> Predictor:
    count = DuelCount(duels.n_outputs)
    if kernel.name == "linear" and count.n_inputs <= len(vectors):
        planes = duels.margins(vectors.T.astype(np.float64))
        return Chain((affine(planes, duels.bias[np.triu_indices(duels.n_outputs, 1)]), count))
    return Chain((KernelValues(kernel, vectors), duels))
