"""Ensembles whose members learn from different samples of the rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from glyphwise import progress
from glyphwise.classifiers.base import apply
from glyphwise.classifiers.folds import copies_among, deal, ranks_in_class
from glyphwise.classifiers.options import check_choice, check_count
from glyphwise.classifiers.predictors import Predictor
from glyphwise.ensembles.base import MOST_MEMBERS, Ensemble
from glyphwise.ensembles.members import Lesson, Teacher, side_by_side
from glyphwise.ensembles.predictors.votes import RULES


class _Resampling(Ensemble):
    n: int
    rule: str

    def check_options(self) -> None:
        check_count("n", self.n, MOST_MEMBERS)
        check_choice("rule", self.rule, RULES)


class _Bootstrapped(_Resampling):
    weights: str

    def check_options(self) -> None:
        super().check_options()
        check_choice("weights", self.weights, ("accuracy", "out-of-bag", "equal"))

    def _combine(self, teacher: Teacher, targets: np.ndarray) -> Predictor:
        lessons = [
            _bootstrap(member, targets, teacher.random) for member in self.members() * self.n
        ]
        members = teacher.teach(lessons, "Fitting members")
        self.weights_ = np.ones(len(members))
        if self.weights != "equal":
            scores = apply(side_by_side(members), teacher.rows)
            right = targets == scores.reshape(len(targets), len(members), -1).argmax(axis=2).T
            judged = [lesson.chosen for lesson in lessons]
            if self.weights == "out-of-bag":
                # Copies count as seen. Writers cannot, since a bag holds nearly all of them.
                copies = copies_among(teacher.rows)
                unseen = [np.flatnonzero(~np.isin(copies, copies[bag])) for bag in judged]
                judged = [out if len(out) else bag for out, bag in zip(unseen, judged, strict=True)]
            self.weights_[:] = [right[index, rows].mean() for index, rows in enumerate(judged)]
        return self._vote(members, self.rule, self.weights_)


class Bagging(_Bootstrapped):
    """Copies of one classifier on bootstrap samples, in a weighted vote.

    Parameters
    ----------
    estimator : classifier, default `svm`
    n : int
        The number of copies.
    weights : {"accuracy", "out-of-bag", "equal"}
        A member weighs its accuracy on its own sample, as Govindarajan has it, or on the rest.
    rule : str
        As in `Voting`. A weighted majority of two is merely the better member, hence "mean".
    random_state : int, RandomState or None
    """

    default_members = ("svm",)

    def __init__(
        self,
        estimator: Any = None,
        *,
        n: int = 10,
        weights: str = "accuracy",
        rule: str = "mean",
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.n = n
        self.weights = weights
        self.rule = rule
        self.random_state = random_state


class Hybrid(_Bootstrapped):
    """Govindarajan's "arcing": `Bagging` with `n` copies of each of several classifiers.

    By default they are one RBF network and one SVM. Unlike `ArcX4` it never reweights samples.
    """

    default_members = ("rbf-network", "svm")

    def __init__(
        self,
        estimators: Sequence[Any] | None = None,
        *,
        n: int = 1,
        weights: str = "accuracy",
        rule: str = "mean",
        random_state: int | None = 0,
    ) -> None:
        self.estimators = estimators
        self.n = n
        self.weights = weights
        self.rule = rule
        self.random_state = random_state


class _Copies(_Resampling):
    def __init__(
        self,
        estimator: Any = None,
        *,
        n: int = 10,
        rule: str = "majority",
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.n = n
        self.rule = rule
        self.random_state = random_state


class ArcX4(_Copies):
    """Breiman's arc-x4: `n` copies in turn, each drawing a row in proportion to 1 + misses^4.

    The `estimator` is `tree` by default, and the `rule` is as in `Voting`.
    """

    default_members = ("tree",)

    def _combine(self, teacher: Teacher, targets: np.ndarray) -> Predictor:
        (estimator,), members = self.members(), []
        self.misses_ = np.zeros(len(targets))
        with progress.task("Fitting members", self.n) as advance:
            for _ in range(self.n):
                odds = 1 + self.misses_**4
                lesson = _bootstrap(estimator, targets, teacher.random, odds / odds.sum())
                members += teacher.teach([lesson])
                self.misses_ += apply(members[-1], teacher.rows).argmax(axis=1) != targets
                advance(1)
        return self._vote(members, self.rule)


class Dagging(_Copies):
    """`n` copies on disjoint stratified parts of the rows.

    A class with fewer samples than there are parts could never win the vote, so its samples go
    round the parts again. The `estimator` is `svm` by default, and the `rule` is as in `Voting`.
    """

    default_members = ("svm",)

    def _combine(self, teacher: Teacher, targets: np.ndarray) -> Predictor:
        (estimator,) = self.members()
        parts = deal(targets, self.n, teacher.random)
        ranks, counts = ranks_in_class(targets, teacher.random), np.bincount(targets)[targets]
        samples = [
            np.flatnonzero(np.where(counts < self.n, ranks == part % counts, parts == part))
            for part in range(self.n)
        ]
        lessons = [Lesson(estimator, chosen, targets[chosen]) for chosen in samples]
        return self._vote(teacher.teach(lessons, "Fitting members"), self.rule)


def _bootstrap(
    estimator: Any, targets: np.ndarray, random: np.random.Generator, odds: np.ndarray | None = None
) -> Lesson:
    """Draw with replacement, and add one sample of each class that the draw missed."""
    drawn = random.choice(len(targets), len(targets), p=odds)
    spare = (ranks_in_class(targets, random) == 0) & ~np.isin(targets, targets[drawn])
    chosen = np.concatenate([drawn, np.flatnonzero(spare)])
    return Lesson(estimator, chosen, targets[chosen])
