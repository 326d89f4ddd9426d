"""Ensembles of different classifiers that all learn from the same rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from glyphwise.classifiers.base import apply
from glyphwise.classifiers.options import check_choice, check_count, check_number
from glyphwise.classifiers.predictors import Activation, Chain, Predictor
from glyphwise.classifiers.predictors.scores import softmax
from glyphwise.classifiers.registry import CLASSIFIERS
from glyphwise.ensembles.base import Ensemble, out_of_fold_scores, whole_lessons
from glyphwise.ensembles.members import Teacher, side_by_side
from glyphwise.ensembles.predictors.votes import RULES
from glyphwise.errors import InputError


class Voting(Ensemble):
    """A vote under a fixed rule. A tie goes to the class with the highest mean probability.

    Parameters
    ----------
    estimators : list of classifiers, default `rbf-network` and `svm`
    rule : {"mean", "majority", "product", "min", "max", "median", "borda"}
        "majority" counts first choices and "borda" ranks; the others combine probabilities.
    weights : sequence of float, optional
        One for each member. "min", "max" and "median" use them only to settle ties.
    random_state : int, RandomState or None
    """

    default_members = ("rbf-network", "svm")

    def __init__(
        self,
        estimators: Sequence[Any] | None = None,
        *,
        rule: str = "mean",
        weights: Sequence[float] | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.estimators = estimators
        self.rule = rule
        self.weights = weights
        self.random_state = random_state

    def check_options(self) -> None:
        check_choice("rule", self.rule, RULES)
        if self.weights is not None:
            n_members = len(self.members())
            if np.shape(np.array(self.weights, object)) != (n_members,):
                raise InputError(f"weights should be {n_members} numbers, not {self.weights!r}")
            for weight in self.weights:
                check_number("a weight", weight)

    def _combine(self, teacher: Teacher, targets: np.ndarray) -> Predictor:
        members = teacher.teach(whole_lessons(self.members(), targets), "Fitting members")
        return self._vote(members, self.rule, 1 if self.weights is None else self.weights)


class WeightedMajority(Ensemble):
    """Littlestone and Warmuth's vote: each mistake multiplies a member's weight by 1 - `eta`.

    `fit` counts the mistakes made out of fold, and `update` goes on counting them online.

    Parameters
    ----------
    estimators : list of classifiers, default `rbf-network`, `svm` and `knn`
    eta : float, at most 0.5
    folds : int
    random_state : int, RandomState or None
    """

    default_members = ("rbf-network", "svm", "knn")

    def __init__(
        self,
        estimators: Sequence[Any] | None = None,
        *,
        eta: float = 0.1,
        folds: int = 3,
        random_state: int | None = 0,
    ) -> None:
        self.estimators = estimators
        self.eta = eta
        self.folds = folds
        self.random_state = random_state

    def check_options(self) -> None:
        check_number("eta", self.eta, most=0.5)
        check_count("folds", self.folds, least=2)

    @property
    def weights_(self) -> np.ndarray:
        """The members' weights, relative to the best one's."""
        return (1 - self.eta) ** (self.mistakes_ - self.mistakes_.min())

    def _combine(self, teacher: Teacher, targets: np.ndarray) -> Predictor:
        lessons = whole_lessons(self.members(), targets)
        said = out_of_fold_scores(teacher, lessons, self.folds).argmax(axis=2)
        self.mistakes_ = (said != targets[:, None]).sum(axis=0)
        return self._vote(teacher.teach(lessons, "Fitting members"), "majority", self.weights_)

    def update(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Lower the weights of the members that get these new samples wrong."""
        rows, labels = self._rows(X), np.asarray(y)
        if labels.shape != (len(rows),):
            raise InputError(f"there are {len(rows)} rows, but labels of shape {labels.shape}")
        if isinstance(self.predictor_, Chain):  # With a single class there are no members.
            members, vote = self.predictor_.steps
            said = apply(members, rows).reshape(len(rows), -1, len(self.classes_)).argmax(axis=2)
            self.mistakes_ = self.mistakes_ + (self.classes_[said] != labels[:, None]).sum(axis=0)
            vote = replace(vote, weights=self.weights_.astype(np.float32))  # type: ignore[type-var]
            self.predictor_ = Chain((members, vote))
        return self


class Stacking(Ensemble):
    """Wolpert's stacking: a `final` classifier learns from the members' out-of-fold probabilities.

    Parameters
    ----------
    estimators : list of classifiers, default `rbf-network` and `svm`
    final : classifier, default `logistic`
    folds : int
    random_state : int, RandomState or None
    """

    default_members = ("rbf-network", "svm")

    def __init__(
        self,
        estimators: Sequence[Any] | None = None,
        *,
        final: Any = None,
        folds: int = 5,
        random_state: int | None = 0,
    ) -> None:
        self.estimators = estimators
        self.final = final
        self.folds = folds
        self.random_state = random_state

    def check_options(self) -> None:
        check_count("folds", self.folds, least=2)

    def _combine(self, teacher: Teacher, targets: np.ndarray) -> Predictor:
        lessons = whole_lessons(self.members(), targets)
        evidence = softmax(out_of_fold_scores(teacher, lessons, self.folds))
        final = self.final
        if final is None:
            # Unweighted, its penalty would keep a rare class from ever winning.
            final = CLASSIFIERS["logistic"].make(class_weight="balanced")
        upper = Teacher(evidence.reshape(len(targets), -1), teacher.random, teacher.groups)
        (top,) = upper.teach(whole_lessons([final], targets))
        normalise = Activation("softmax", len(self.classes_))
        members = teacher.teach(lessons, "Fitting members")
        return Chain((side_by_side([Chain((member, normalise)) for member in members]), top))
