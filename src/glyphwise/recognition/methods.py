"""Fit any named classifier or ensemble on feature rows, with their filling, scaling and PCA."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from glyphwise import progress
from glyphwise.classifiers.base import only_class, quietly
from glyphwise.classifiers.conversion import to_predictor
from glyphwise.classifiers.predictors import Predictor
from glyphwise.classifiers.preparation import Preparation, Span
from glyphwise.ensembles import specs
from glyphwise.ensembles.members import takes_groups
from glyphwise.ensembles.tuning import tuned
from glyphwise.errors import InputError
from glyphwise.features.recipe import Recipe

Families = Sequence[Sequence[int | None]]


def families_of(recipe: Recipe) -> list[Span]:
    """Give the `families` of a recipe's rows, with the PCA that some of them ask for."""
    components = {reduction.name: reduction.components for reduction in recipe.reductions}
    return [
        Span(term.columns.start, term.columns.stop, components.get(term.name))
        for term in recipe.terms
    ]


def build_pipeline(
    classifier: Any,
    *,
    families: Families | None = None,
    fill: str = "mean",
    scale: str = "balanced",
    pca: int | None = None,
    seed: int = 0,
) -> Pipeline:
    """Give an unfitted pipeline with the steps "prepare" and "classify".

    It is quick, and so serves to refuse a faulty spec before any features are computed.

    Parameters
    ----------
    classifier : str, Spec or estimator
        Such as "bagging(svm(kernel='poly'), n=2)", or an instance of a class that has a name.
    families, fill, scale, pca
        As in `Preparation`. Under fusion each family gets a PCA of its own.
    seed : int
        The `random_state`, unless the classifier gives one.
    """
    spec = specs.as_spec(classifier)
    preparation = Preparation(
        families, fill=fill, scale=scale, pca=pca, keep_apart=specs.has_fusion(spec)
    )
    preparation.check_options()
    estimator = specs.build(spec, preparation.families_out(), seed)
    return Pipeline([("prepare", preparation), ("classify", estimator)])


def fit_method(
    rows: np.ndarray,
    targets: np.ndarray,
    *,
    classifier: Any,
    families: Families | None = None,
    fill: str = "mean",
    scale: str = "balanced",
    pca: int | None = None,
    tune: bool = False,
    groups: np.ndarray | None = None,
    seed: int = 0,
) -> tuple[Predictor, str]:
    """Fit the pipeline of `build_pipeline`, and give its array-only form.

    Parameters
    ----------
    rows : ndarray of shape (n, n_features)
        NaN marks a missing value.
    targets : ndarray of int, shape (n,)
        Every class from 0 to C - 1 must occur.
    tune : bool
        First choose the options that `classifier` leaves open, on a subsample of these rows.
    groups : ndarray of shape (n,), optional
        Rows that no inner fold may part, such as those of one writer. By default, equal rows.

    Returns
    -------
    predictor : Predictor
        From rows to (n, C) scores, which are log-probabilities up to a temperature and a
        constant in each row. Equal scores are a rejection.
    spec : str
        The canonical spec, with the tuned values. Given as `classifier`, it repeats this fit.
    """
    rows, targets = np.asarray(rows), np.asarray(targets)
    _check(rows, targets, groups)
    spec = specs.as_spec(classifier)
    pipeline = build_pipeline(spec, families=families, fill=fill, scale=scale, pca=pca, seed=seed)
    if not targets.any():
        return only_class(rows.shape[1]), str(spec)
    preparation = pipeline["prepare"]

    def build(candidate: Any) -> Any:
        return specs.build(candidate, preparation.families_out(), seed)

    try:
        with quietly():
            if tune:
                spec = tuned(
                    spec, rows, targets, groups, preparation=preparation, build=build, seed=seed
                )
            estimator = build(spec)
            grouping = {"classify__groups": groups} if takes_groups(estimator) else {}
            with progress.task(f"Fitting {spec}"):
                pipeline.set_params(classify=estimator).fit(rows, targets, **grouping)
        return to_predictor(pipeline), str(spec)
    except (ValueError, TypeError) as error:  # scikit-learn checks its own options only now.
        raise InputError(f"cannot fit {spec}: {str(error).strip().splitlines()[0]}") from error


def _check(rows: np.ndarray, targets: np.ndarray, groups: np.ndarray | None) -> None:
    if rows.ndim != 2 or not rows.size or targets.shape != rows.shape[:1]:
        raise InputError(f"rows of shape {rows.shape} do not go with targets of {targets.shape}")
    if groups is not None and np.shape(groups) != targets.shape:
        raise InputError(f"there are {len(rows)} rows, but groups of shape {np.shape(groups)}")
    classes = np.unique(targets)
    if targets.dtype.kind not in "iu" or not np.array_equal(classes, np.arange(len(classes))):
        raise InputError("targets should be whole numbers that run from 0 without a gap")
