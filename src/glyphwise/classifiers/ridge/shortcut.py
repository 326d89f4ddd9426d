"""A linear first stage, which answers for the kernel classifier where the two are sure to agree."""

import numpy as np

from glyphwise.classifiers.predictors import Kernel, Linear, Predictor
from glyphwise.classifiers.predictors.linear import affine
from glyphwise.classifiers.ridge.solver import Solver
from glyphwise.classifiers.scores import margins

# Fewer rows cannot show that a disagreement is rare, nor that a class is safe.
_FEWEST_ROWS, _FEWEST_A_CLASS = 20_000, 500
_FITTED_ROWS, _EXACT_ROWS, _STEPS, _RIDGE = 24_000, 4000, 5, 0.02
_DISAGREEMENT = 1 / 20_000
_LEAST_LEAD, _LEAST_SETTLED = 0.5, 0.5


def fit_shortcut(
    rows: np.ndarray, targets: np.ndarray, full: Predictor, random: np.random.Generator
) -> Linear | None:
    """Give scores in which a lead of 1 settles a row, or None if they would settle too few."""
    if len(rows) < _FEWEST_ROWS or targets.min() < 0:
        return None
    if np.bincount(targets).min() < _FEWEST_A_CLASS:
        return None
    chosen, axes = random.permutation(len(rows))[:_FITTED_ROWS], np.eye(rows.shape[1], dtype="f4")
    solver = Solver(
        Kernel("linear", 1.0),
        axes,
        rows[chosen],
        targets[chosen],
        full.n_outputs,
        _RIDGE,
        _EXACT_ROWS,
    )
    solver.refine(_STEPS)
    quick = affine(solver.expansion.weights, solver.expansion.bias)

    # Where the linear scores clearly agree with the label, so does the kernel that learnt it.
    leads, rivals = margins(quick, rows, targets)
    odd = np.flatnonzero(leads < -_LEAST_LEAD)
    needed = _LEAST_LEAD
    if len(odd):
        differ = margins(full, rows[odd], rivals[odd])[0] < 0
        wrong = np.sort(margins(quick, rows[odd], rivals[odd])[0][differ])[::-1]
        needed = wrong[int(_DISAGREEMENT * len(rows)) :].max(initial=needed)
    if np.mean(leads > needed) < _LEAST_SETTLED:
        return None
    return affine(quick.weights / needed, quick.bias / needed)
