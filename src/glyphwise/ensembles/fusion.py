"""One classifier for each feature family, and the fusion of their decisions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from glyphwise.classifiers.options import check_choice, check_number
from glyphwise.classifiers.predictors import Chain, Predictor
from glyphwise.classifiers.predictors.scores import is_rejection
from glyphwise.classifiers.preparation import as_spans
from glyphwise.ensembles.base import Ensemble, out_of_fold_scores
from glyphwise.ensembles.members import Lesson, Teacher, side_by_side
from glyphwise.ensembles.predictors import ConfusionVote, Rejection
from glyphwise.ensembles.predictors.votes import REJECTING_RULES, RULES
from glyphwise.errors import InputError

_CONFUSION_FOLDS = 3


class Outcomes(NamedTuple):
    """The shares of all samples that were recognised, wrong and rejected."""

    recognised: float
    wrong: float
    rejected: float

    @classmethod
    def of(cls, right: np.ndarray, rejected: np.ndarray) -> Outcomes:
        """Count up two masks over the samples."""
        masks = right & ~rejected, ~right & ~rejected, rejected
        return cls(*(float(mask.mean()) for mask in masks))

    @property
    def reliability(self) -> float:
        """The share of the accepted samples that are right; NaN if none was accepted."""
        accepted = self.recognised + self.wrong
        return self.recognised / accepted if accepted else float("nan")


class Fusion(Ensemble):
    """Statistical or rule-based fusion, reconstructed after Shubhangi and Hiremath.

    `predictor_` gives equal scores to a rejected row. `predict` and `predict_proba` always give
    the best guess, as scikit-learn expects; `rejects` tells which of those not to use.

    Parameters
    ----------
    estimators : list of classifiers, default `svm`
        One for each family, or one that is copied for all.
    families : sequence of (start, stop), optional
        The columns of each family. By default all columns are one family.
    rule : str
        Statistical: a rule of `Voting`, or "bayes" for naive Bayes on out-of-fold confusions.
        Rule-based: "agree" rejects unless all first choices are the same, and "top-two" unless
        some first choice is among the first two of every member.
    reject : float, optional
        Also reject where the fused probability of the answer is under this.
    random_state : int, RandomState or None
    """

    default_members = ("svm",)

    def __init__(
        self,
        estimators: Sequence[Any] | None = None,
        *,
        families: Sequence[tuple[int, int]] | None = None,
        rule: str = "product",
        reject: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.estimators = estimators
        self.families = families
        self.rule = rule
        self.reject = reject
        self.random_state = random_state

    def check_options(self) -> None:
        check_choice("rule", self.rule, (*RULES, "bayes", *REJECTING_RULES))
        if self.reject is not None:
            check_number("reject", self.reject, most=1)
        n_members, n_families = len(self.members()), len(self.families or [None])
        if n_members not in (1, n_families):
            raise InputError(f"fusion has {n_members} members for {n_families} feature families")

    def _combine(self, teacher: Teacher, targets: np.ndarray) -> Predictor:
        spans, estimators = as_spans(self.families, teacher.rows.shape[1]), self.members()
        every_row = np.arange(len(targets))
        lessons = [
            Lesson(estimators[index % len(estimators)], every_row, targets, range(start, stop))
            for index, (start, stop, _) in enumerate(spans)
        ]
        members = teacher.teach(lessons, "Fitting members")
        if self.rule == "bayes":
            said = out_of_fold_scores(teacher, lessons, _CONFUSION_FOLDS).argmax(axis=2)
            fused = Chain((side_by_side(members), _confusion_vote(said, targets)))
        else:
            fused = self._vote(members, self.rule)
        if self.reject is None:
            return fused
        return Chain((fused, Rejection(float(self.reject), len(self.classes_))))

    def rejects(self, X: ArrayLike) -> np.ndarray:
        """Tell which rows are rejected."""
        return is_rejection(self._scores(X))

    def outcomes(self, X: ArrayLike, y: ArrayLike) -> Outcomes:
        """Give the shares of recognised, wrong and rejected rows, and the reliability."""
        return Outcomes.of(self.predict(X) == np.asarray(y), self.rejects(X))


def _confusion_vote(said: np.ndarray, targets: np.ndarray) -> ConfusionVote:
    sizes = np.bincount(targets)
    # One imagined sample of each class, spread over all answers, keeps zero from being a veto.
    counts = np.full((said.shape[1], len(sizes), len(sizes)), 1 / len(sizes))
    np.add.at(counts, (np.arange(said.shape[1]), said, targets[:, None]), 1)
    evidence, prior = np.log(counts / (sizes + 1)), np.log(sizes / len(targets))
    return ConfusionVote(evidence.astype(np.float32), prior.astype(np.float32))
