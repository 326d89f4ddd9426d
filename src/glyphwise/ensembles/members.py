"""Fit an ensemble's members, and set them side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from glyphwise.classifiers.conversion import NotConvertible, to_predictor
from glyphwise.classifiers.folds import inseparable
from glyphwise.classifiers.predictors import Chain, Columns, KernelValues, Predictor, SideBySide
from glyphwise.classifiers.predictors.columns import on_columns
from glyphwise.classifiers.svm.estimator import SVM
from glyphwise.classifiers.svm.solver import WHOLE_GRAM_ROWS
from glyphwise.parallel import map_threads


class Lesson(NamedTuple):
    """What one member learns from: some rows, their targets, and maybe only some columns."""

    estimator: Any
    chosen: np.ndarray
    targets: np.ndarray
    columns: range | None = None


def seeded(estimator: Any, seed: int) -> Any:
    """Give an unfitted copy, in which every `random_state` is `seed`."""
    copy = clone(estimator)
    names = [name for name in copy.get_params() if name.split("__")[-1] == "random_state"]
    return copy.set_params(**dict.fromkeys(names, seed))


def takes_groups(estimator: Any) -> bool:
    """Tell whether `estimator` has folds of its own, or members that may have."""
    return has_fit_parameter(estimator, "groups")


class Teacher:
    """Fits members on parts of one set of rows.

    The copies of an SVM all get the gamma of the whole set. They can then share one Gram matrix
    while they learn, and their support vectors when they predict.
    """

    def __init__(
        self, rows: np.ndarray, random: np.random.Generator, groups: np.ndarray | None = None
    ) -> None:
        self.rows, self.random, self._groups = rows, random, groups
        self._shared: dict[SVM, tuple[SVM, np.ndarray | None]] = {}

    @cached_property
    def groups(self) -> np.ndarray:
        """Rows with one name stay on one side of every fold, also inside the members."""
        return inseparable(self.rows, self._groups)

    def teach(self, lessons: Sequence[Lesson], description: str | None = None) -> list[Predictor]:
        """Give the fitted member of each lesson, as a predictor from whole rows."""
        jobs = [self._job(lesson) for lesson in lessons]
        return map_threads(lambda job: job(), jobs, description)

    def _job(self, lesson: Lesson) -> Callable[[], Predictor]:
        estimator, chosen, targets, columns = lesson
        gram, width = None, self.rows.shape[1]
        if type(estimator) is SVM and columns is None:
            estimator, gram = self._share(estimator)
        member = seeded(estimator, int(self.random.integers(2**31)))
        grouping = {"groups": self.groups[chosen]} if takes_groups(member) else {}

        def fit() -> Predictor:
            rows = self.rows[chosen] if columns is None else self.rows[:, columns][chosen]
            extras = grouping if gram is None else {"gram": gram[np.ix_(chosen, chosen)]}
            predictor = _as_member(member.fit(rows, targets, **extras), rows.shape[1])
            return predictor if columns is None else on_columns(predictor, columns, width)

        return fit

    def _share(self, svm: SVM) -> tuple[SVM, np.ndarray | None]:
        if svm not in self._shared:
            pinned = clone(svm).set_params(gamma=svm.kernel_for(self.rows).gamma, gamma_factor=1.0)
            is_small = len(self.rows) <= WHOLE_GRAM_ROWS
            self._shared[svm] = pinned, pinned.gram_matrix(self.rows) if is_small else None
        return self._shared[svm]


def side_by_side(members: Sequence[Predictor]) -> Predictor:
    """Join members. If all start with the same kernel, each support vector is kept once."""
    steps = [_steps(member) for member in members]
    starts = [first for first, *_ in steps if isinstance(first, KernelValues)]
    if len(starts) < len(members) or len({start.kernel for start in starts}) > 1:
        return SideBySide(tuple(members))
    places: dict[bytes, int] = {}
    picks = [
        np.array([places.setdefault(row.tobytes(), len(places)) for row in start.centres], np.int32)
        for start in starts
    ]
    centres = np.frombuffer(bytearray().join(places), np.float32).reshape(len(places), -1)
    ends = [
        Chain((Columns(len(centres), pick), *rest))
        for pick, (_, *rest) in zip(picks, steps, strict=True)
    ]
    return Chain((KernelValues(starts[0].kernel, centres), SideBySide(tuple(ends))))


def _steps(predictor: Predictor) -> list[Predictor]:
    if not isinstance(predictor, Chain):
        return [predictor]
    return [inner for step in predictor.steps for inner in _steps(step)]


def _as_member(estimator: Any, width: int) -> Predictor:
    try:
        return to_predictor(estimator)
    except NotConvertible:
        return _Foreign(estimator, width)


@dataclass(frozen=True, eq=False)
class _Foreign(Predictor):
    """Any other scikit-learn classifier. It can be a member, but cannot be saved."""

    estimator: Any
    width: int

    @property
    def kind(self) -> str:  # type: ignore[override]
        raise NotConvertible(self.estimator)

    @property
    def n_inputs(self) -> int:
        return self.width

    @property
    def n_outputs(self) -> int:
        return len(self.estimator.classes_)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        if hasattr(self.estimator, "predict_proba"):
            return np.log(self.estimator.predict_proba(rows) + 1e-6)
        if not hasattr(self.estimator, "decision_function"):
            return np.log(np.eye(self.n_outputs)[self.estimator.predict(rows)] + 1e-3)
        margins = self.estimator.decision_function(rows)
        return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
