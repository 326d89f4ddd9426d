import numpy as np
import pytest
from digit_rows import digit_rows
from sklearn.svm import SVC

from glyphwise.classifiers import SVM
from glyphwise.classifiers.svm import solver, working_set
from glyphwise.errors import InputError


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kernel": "linear", "C": 0.5},
        {"kernel": "poly", "degree": 2, "coef0": 1.0, "gamma": 0.3},
        {"kernel": "sigmoid", "gamma": "auto", "coef0": -0.5, "C": 30},
    ],
)
def test_every_kernel_gives_the_answers_of_svc(digits, options):
    rows, targets, unseen, _ = digit_rows(digits, 500, 1000)

    ours, theirs = SVM(**options).fit(rows, targets), SVC(**options).fit(rows, targets)

    assert np.mean(ours.predict(unseen) == theirs.predict(unseen)) >= 0.999
    assert len(set(ours.support_) ^ set(theirs.support_)) <= 3


def test_two_points_give_the_margin_worked_out_on_paper():
    svm = SVM(kernel="linear", C=100).fit([[0, 0], [2, 0]], ["left", "right"])

    assert svm.decision_function([[0, 5], [1.5, 0], [3, -1]]) == pytest.approx([-1, 0.5, 2], 1e-3)


@pytest.mark.parametrize(
    "limits",
    [
        {},
        {"_KEPT_VALUES": 0},
        {"_LARGE": 600, "_MOST_ROWS": 1500},
        {"_LARGE": 600, "_MOST_ROWS": 700},
    ],
    ids=["cached", "uncached", "pruned", "too large for a Gram matrix"],
)
def test_a_working_set_reaches_the_optimum_of_the_whole_problem(digits, monkeypatch, limits):
    for name, value in limits.items():
        monkeypatch.setattr(working_set, name, value)
    rows, targets, unseen, _ = digit_rows(digits, solver.WHOLE_GRAM_ROWS + 100)

    ours, theirs = SVM(C=3).fit(rows, targets % 2), SVC(C=3).fit(rows, targets % 2)

    assert ours.decision_function(unseen) == pytest.approx(
        theirs.decision_function(unseen), abs=5e-3
    )


def test_large_small_and_lone_classes_together_agree_with_svc(digits):
    rows, targets, unseen, _ = digit_rows(digits, 4200, 800)
    targets = np.array([0, 5, 5, 5, 5, 1, 2, 7, 8, 9])[targets]
    targets[:90] = np.arange(90) // 3 + 10
    targets[90] = 3

    ours, theirs = SVM(C=10).fit(rows, targets), SVC(C=10).fit(rows, targets)

    assert np.array_equal(ours.predict(unseen), theirs.predict(unseen))


def test_a_shared_gram_matrix_changes_nothing_and_a_wrong_one_is_refused(digits):
    rows, targets, unseen, _ = digit_rows(digits, 200)
    gram = SVM().gram_matrix(rows)

    shared, alone = SVM(C=5).fit(rows, targets, gram), SVM(C=5).fit(rows, targets)

    assert np.array_equal(shared.predict_proba(unseen), alone.predict_proba(unseen))
    with pytest.raises(InputError, match="not the matrix of this kernel"):
        SVM(gamma_factor=2).fit(rows, targets, gram)


def test_an_overflowing_kernel_is_named():
    with pytest.raises(InputError, match="scale the features"):
        SVM(kernel="poly", gamma=1, degree=9).fit([[1e4], [-2e4]], [0, 1])
