"""Choose the options that a spec leaves open, by cross-validation inside the training data."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import clone

from glyphwise import progress
from glyphwise.classifiers.folds import deal_groups, inseparable, ranks_in_class
from glyphwise.classifiers.preparation import Preparation
from glyphwise.ensembles.members import takes_groups
from glyphwise.ensembles.specs import members_of, method_of
from glyphwise.grammar import Spec, parse_one
from glyphwise.parallel import map_threads

FOLDS = 3
MOST_ROWS = 4500
# With hundreds of classes, MOST_ROWS alone would leave too few of each to learn from.
_LEAST_OF_A_CLASS = 6

Score = Callable[[Spec], float]


def tuned(
    spec: Spec,
    rows: np.ndarray,
    targets: np.ndarray,
    groups: np.ndarray | None,
    *,
    preparation: Preparation,
    build: Callable[[Spec], Any],
    seed: int,
) -> Spec:
    """Give `spec` with the best values found. If nothing can be held out, it is unchanged."""
    folds, groups = [], inseparable(rows, groups)
    for train, test in split(targets, groups, np.random.default_rng(seed)):
        fitted = clone(preparation)
        folds.append((train, fitted.fit_transform(rows[train]), test, fitted.transform(rows[test])))
    if not folds:
        return spec

    with progress.task(f"Tuning {spec}") as advance:

        @cache
        def count_right(text: str) -> int:
            def right(fold: tuple[np.ndarray, ...]) -> int:
                (train, learnt, test, held), estimator = fold, build(parse_one(text))
                grouping = {"groups": groups[train]} if takes_groups(estimator) else {}
                estimator.fit(learnt, targets[train], **grouping)
                return np.sum(estimator.predict(held) == targets[test])

            advance(1)
            return sum(map_threads(right, folds))

        return _search(spec, lambda candidate: count_right(str(candidate)))


def split(
    targets: np.ndarray, groups: np.ndarray | None, random: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Give the training and test rows of each fold of a subsample. No group is on both sides."""
    counts = np.bincount(targets)
    quota = np.maximum(counts * MOST_ROWS / len(targets), _LEAST_OF_A_CLASS)
    chosen = np.flatnonzero(ranks_in_class(targets, random) < quota[targets])
    names = chosen if groups is None else np.asarray(groups)[chosen]
    parts = deal_groups(targets[chosen], names, FOLDS, random)
    found = []
    for part in range(FOLDS):
        train, test = chosen[parts != part], chosen[parts == part]
        test = test[np.isin(targets[test], targets[train])]
        if len(test) and len(np.unique(targets[train])) > 1:
            found.append((train, test))
    return found


def _search(spec: Spec, score: Score, in_place: bool = False) -> Spec:
    """Tune the members, then the spec's own options, one option at a time.

    A member is judged alone, which is quicker, unless it is to see a single feature family.
    """
    spec = replace(spec, members=members_of(spec))
    in_place = in_place or spec.name == "fusion"
    for index, member in enumerate(spec.members):
        judge = _as_member(spec, index, score) if in_place else score
        spec = _with_member(spec, index, _search(member, judge, in_place))

    method = method_of(spec)
    given = set(spec.options) | ({"gamma_factor"} if "gamma" in spec.options else set())
    search = {option: values for option, values in method.search.items() if option not in given}
    spec = spec.with_options(**{option: method.options[option] for option in search})
    for option, values in search.items():
        # The default comes first, and so stands unless another value beats it.
        spec = max([spec, *(spec.with_options(**{option: value}) for value in values)], key=score)
    return spec


def _with_member(spec: Spec, index: int, member: Spec) -> Spec:
    return replace(spec, members=(*spec.members[:index], member, *spec.members[index + 1 :]))


def _as_member(spec: Spec, index: int, score: Score) -> Score:
    return lambda member: score(_with_member(spec, index, member))
