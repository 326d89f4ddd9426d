"""Teach a fitted kernel expansion a few more rows, by adding centres to it."""

import numpy as np

from glyphwise.classifiers.predictors import KernelExpansion
from glyphwise.classifiers.ridge.solver import Solver, hinge_errors
from glyphwise.classifiers.ridge.training import RIDGE

_NEW_CENTRES, _OLD_CENTRES = 600, 300
MOST_ADDED_CENTRES = _NEW_CENTRES + _OLD_CENTRES
_STEPS = 8


def corrected(
    expansion: KernelExpansion,
    rows: np.ndarray,
    scores: np.ndarray,
    targets: np.ndarray,
    is_old: np.ndarray,
    random: np.random.Generator,
) -> KernelExpansion:
    """Give an expansion that learns the new rows, and does no worse on the old ones.

    `scores` are those of `expansion` on `rows`. The first new rows become centres.
    """
    new, old = rows[~is_old][:_NEW_CENTRES], rows[is_old]
    if not len(new):
        return expansion
    # The old rows that lie nearest are where the correction has to fall off.
    nearness = expansion.kernel.against(new)(old).max(axis=1)
    centres = np.concatenate([new, old[np.argsort(-nearness, kind="stable")[:_OLD_CENTRES]]])
    prior = scores - hinge_errors(scores, targets) * is_old[:, None]
    order = random.permutation(len(rows))
    solver = Solver(
        *(expansion.kernel, centres, rows[order], targets[order]),
        *(expansion.n_outputs, RIDGE, len(rows), prior[order]),
    )
    solver.refine(_STEPS)
    added = solver.expansion
    return KernelExpansion(
        expansion.kernel,
        np.concatenate([expansion.centres, added.centres]),
        np.concatenate([expansion.weights, added.weights]),
        expansion.bias + added.bias,
    )
