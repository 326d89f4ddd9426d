"""What all ensembles of classifiers share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils import check_random_state

from glyphwise.classifiers.base import PredictorClassifier, apply
from glyphwise.classifiers.folds import deal_groups
from glyphwise.classifiers.predictors import Chain, Predictor
from glyphwise.classifiers.registry import CLASSIFIERS
from glyphwise.ensembles.members import Lesson, Teacher, side_by_side
from glyphwise.ensembles.predictors import Vote
from glyphwise.errors import InputError

MOST_MEMBERS = 1000


class Ensemble(PredictorClassifier):
    """Members, given as the parameter `estimator` or as the list `estimators`, and a combiner.

    Every member is taught every class, however rare. Its seed is drawn from `random_state`.
    """

    default_members: ClassVar[tuple[str, ...]]
    random_state: int | None

    @abstractmethod
    def _combine(self, teacher: Teacher, targets: np.ndarray) -> Predictor:
        """Have the members taught, and give their combination."""

    def members(self) -> list[Any]:
        """Give the unfitted members: those that were given, or else the default ones."""
        given = getattr(self, "estimators", getattr(self, "estimator", None))
        if given is None:
            return [CLASSIFIERS[name].make() for name in self.default_members]
        members = given if hasattr(self, "estimators") else [given]
        if not (isinstance(members, list | tuple) and members and all(map(_classifies, members))):
            wanted = "a list of classifiers" if hasattr(self, "estimators") else "a classifier"
            raise InputError(f"{type(self).__name__} needs {wanted}, not {type(given).__name__}")
        return list(members)

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn from rows `X` and their labels `y`.

        Inner folds never part the rows of one of the `groups`, such as a writer's. Without
        groups, they never part equal rows.
        """
        return self._fit_with(X, y, groups=None if groups is None else np.asarray(groups))

    def _fit(
        self, rows: np.ndarray, targets: np.ndarray, groups: np.ndarray | None = None
    ) -> Predictor:
        if groups is not None and groups.shape != targets.shape:
            raise InputError(f"there are {len(rows)} rows, but groups of shape {groups.shape}")
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        return self._combine(Teacher(rows, np.random.default_rng(seed), groups), targets)

    def _vote(self, members: Sequence[Predictor], rule: str, weights: Any = 1) -> Chain:
        weights = np.full(len(members), weights, np.float32)
        # Members that are never right are all as good as each other.
        vote = Vote(rule, weights if weights.any() else weights + 1, len(self.classes_))
        return Chain((side_by_side(members), vote))


def _classifies(member: Any) -> bool:
    return hasattr(member, "__sklearn_tags__") and is_classifier(member)


def whole_lessons(members: Sequence[Any], targets: np.ndarray) -> list[Lesson]:
    """Give each member all the rows."""
    return [Lesson(member, np.arange(len(targets)), targets) for member in members]


def out_of_fold_scores(teacher: Teacher, lessons: Sequence[Lesson], n_folds: int) -> np.ndarray:
    """Give (n_rows, n_members, n_classes) scores, each from a copy that never saw the row's group.

    A class that lies wholly in one fold cannot be held out, so it is scored by copies that saw it.
    """
    targets = lessons[0].targets
    folds = deal_groups(targets, teacher.groups, n_folds, teacher.random)
    scores = np.empty((len(targets), len(lessons), targets.max() + 1), np.float32)
    for fold in np.unique(folds):
        held = folds == fold
        kept = np.flatnonzero(~held | ~np.isin(targets, targets[~held]))
        parts = [lesson._replace(chosen=kept, targets=targets[kept]) for lesson in lessons]
        for index, member in enumerate(teacher.teach(parts, f"Fitting fold {fold + 1}")):
            scores[held, index] = apply(member, teacher.rows[held])
    return scores
