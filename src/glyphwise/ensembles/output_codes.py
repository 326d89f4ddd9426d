"""Error-correcting output codes: many two-class problems in place of one with many classes."""

from itertools import combinations
from typing import Any

import numpy as np

from glyphwise.classifiers.options import check_choice, check_number
from glyphwise.classifiers.predictors import Activation, Chain, Predictor
from glyphwise.classifiers.predictors.linear import affine
from glyphwise.ensembles.base import Ensemble
from glyphwise.ensembles.members import Lesson, Teacher, side_by_side
from glyphwise.errors import InputError

CODES = ("random", "exhaustive", "one-vs-rest", "one-vs-one")
MOST_COLUMNS = 5000
_DRAWS = 20


class OutputCodes(Ensemble):
    """One two-class member for each column of a code (Dietterich and Bakiri).

    A class's score is the sum of the log-probabilities that the members give to its bits.

    Parameters
    ----------
    estimator : classifier, default `svm`
    code : {"random", "exhaustive", "one-vs-rest", "one-vs-one"}
    size : float
        The columns of a random code for each class. Of several draws, the one whose closest two
        words differ most is kept.
    random_state : int, RandomState or None

    Attributes
    ----------
    code_ : ndarray of shape (n_classes, n_columns)
        1 and -1 are the two sides; 0 leaves the class out.
    """

    default_members = ("svm",)

    def __init__(
        self,
        estimator: Any = None,
        *,
        code: str = "random",
        size: float = 2.0,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.code = code
        self.size = size
        self.random_state = random_state

    def check_options(self) -> None:
        check_choice("code", self.code, CODES)
        check_number("size", self.size, most=MOST_COLUMNS)

    def _combine(self, teacher: Teacher, targets: np.ndarray) -> Predictor:
        (estimator,) = self.members()
        self.code_ = self._make_code(len(self.classes_), teacher.random)
        lessons = []
        for column in self.code_.T:
            chosen = np.flatnonzero(column[targets])
            lessons.append(Lesson(estimator, chosen, (column[targets[chosen]] > 0).astype(np.int8)))
        normalise = Activation("log-softmax", 2)
        bits = [Chain((member, normalise)) for member in teacher.teach(lessons, "Fitting members")]
        sides = np.stack([self.code_.T < 0, self.code_.T > 0], axis=1)
        # Columns err together, so the plain sum would be too sure in a vote beside others.
        damping = np.sqrt(_gaps(self.code_).mean())
        return Chain((side_by_side(bits), affine(sides.reshape(2 * len(bits), -1) / damping)))

    def _make_code(self, n_classes: int, random: np.random.Generator) -> np.ndarray:
        all_splits = 2 ** (n_classes - 1) - 1
        n_columns = {
            "random": min(max(1, round(self.size * n_classes)), all_splits),
            "exhaustive": all_splits,
            "one-vs-rest": n_classes,
            "one-vs-one": n_classes * (n_classes - 1) // 2,
        }[self.code]
        if n_columns > MOST_COLUMNS:
            raise InputError(
                f"the {self.code} code for {n_classes} classes needs more than {MOST_COLUMNS} "
                "members; use a shorter one"
            )
        identity = np.eye(n_classes, dtype=np.int8)
        if self.code == "one-vs-rest":
            return 2 * identity - 1
        if self.code == "one-vs-one":
            return np.column_stack([first - second for first, second in combinations(identity, 2)])
        if n_columns == all_splits:
            bits = np.arange(1, all_splits + 1) >> np.arange(n_classes)[:, None] & 1
            return (2 * bits - 1).astype(np.int8)
        code = max((_draw(n_classes, n_columns, random) for _ in range(_DRAWS)), key=_least_gap)
        if not _least_gap(code):
            raise InputError(
                f"{n_columns} columns do not tell {n_classes} classes apart; raise size"
            )
        return code


def _draw(n_classes: int, n_columns: int, random: np.random.Generator) -> np.ndarray:
    """Draw distinct splits of the classes into two sides."""
    columns: dict[bytes, np.ndarray] = {}
    while len(columns) < n_columns:
        column = random.choice(np.array([-1, 1], np.int8), n_classes)
        if column.min() < column.max():
            columns[(column * column[0]).tobytes()] = column
    return np.column_stack(list(columns.values()))


def _least_gap(code: np.ndarray) -> float:
    return _gaps(code).min()


def _gaps(code: np.ndarray) -> np.ndarray:
    """Count, for every two classes, the columns that set them on opposite sides."""
    opposed = (code > 0).astype(np.float32) @ (code < 0).T
    return (opposed + opposed.T)[np.triu_indices(len(code), 1)]
