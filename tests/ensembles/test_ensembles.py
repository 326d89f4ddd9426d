from typing import ClassVar

import numpy as np
import pytest
from digit_rows import digit_rows, reloaded
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from glyphwise import ensembles as e
from glyphwise.classifiers import KNN, SVM
from glyphwise.classifiers.conversion import to_predictor
from glyphwise.classifiers.predictors import KernelValues
from glyphwise.classifiers.predictors.scores import is_rejection
from glyphwise.errors import InputError

HALVES = [(0, 21), (21, 49)]
NUMBERED = np.arange(41.0)[:, None], np.repeat([0, 1, 2], [20, 20, 1])


class Spy(ClassifierMixin, BaseEstimator):
    """Notes the rows that it is taught, and always answers class 0."""

    taught: ClassVar[list] = []

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.taught.append(X[:, 0].astype(int))
        return self

    def predict(self, X):
        return np.zeros(len(X), int)


def lessons_of(ensemble):
    Spy.taught.clear()
    ensemble.fit(*NUMBERED)
    return Spy.taught


@pytest.mark.parametrize("name", sorted(set(e.__all__) - {"ENSEMBLES"}))
def test_the_checks_of_scikit_learn_pass(name):
    estimator = getattr(e, name)()
    if estimator.get_params().get("n", 0) > 3:
        estimator.set_params(n=3)

    check_estimator(estimator, on_skip=None)


def test_bootstrap_samples_hold_about_two_thirds_of_the_rows_and_every_class():
    samples = lessons_of(e.Bagging(Spy(), n=30))

    assert np.mean([len(set(sample)) / 41 for sample in samples]) == pytest.approx(0.64, abs=0.03)
    assert all(40 in sample for sample in samples)


def test_a_member_weighs_its_accuracy_in_or_out_of_its_bag(digits):
    rows, targets, *_ = digit_rows(digits, 300)

    own = e.Bagging(KNN(1), n=2).fit(rows, targets)
    unseen = e.Bagging(KNN(1), n=2, weights="out-of-bag").fit(rows, targets)

    assert own.weights_.tolist() == [1, 1]
    assert ((unseen.weights_ > 0.6) & (unseen.weights_ < 0.95)).all()


def test_arc_x4_turns_to_the_rows_that_were_missed():
    arcing = e.ArcX4(Spy(), n=4)

    last = lessons_of(arcing)[-1]

    assert arcing.misses_.tolist() == [0] * 20 + [4] * 21
    assert np.mean(last >= 20) > 0.9  # The odds are 1 + 3^4 to 1.


def test_dagging_parts_are_disjoint_and_stratified_but_share_a_lone_sample():
    parts = lessons_of(e.Dagging(Spy(), n=5))

    assert np.bincount(np.concatenate(parts)).tolist() == [1] * 40 + [5]
    assert all(np.bincount(NUMBERED[1][part]).tolist() == [4, 4, 1] for part in parts)


def test_copies_of_an_svm_keep_each_support_vector_once(digits):
    rows, targets, *_ = digit_rows(digits, 200)

    shared = e.Bagging(SVM(), n=5).fit(rows, targets).predictor_.steps[0].steps[0]

    assert isinstance(shared, KernelValues)
    assert len(shared.centres) == len(np.unique(shared.centres, axis=0)) <= 200


def test_copies_share_the_gram_matrix_of_a_very_sharp_kernel(digits):
    rows, targets, *_ = digit_rows(digits, 100)

    bag = e.Bagging(SVM(gamma=1e4, C=10), n=15).fit(rows, targets)

    assert bag.score(rows, targets) > 0.9


def test_one_against_the_rest_agrees_with_scikit_learn(digits):
    rows, targets, unseen, _ = digit_rows(digits, 300)

    ours = e.OutputCodes(SVM(C=5), code="one-vs-rest").fit(rows, targets)
    theirs = OneVsRestClassifier(SVC(C=5)).fit(rows, targets)

    assert np.array_equal(ours.predict(unseen), theirs.predict(unseen))


@pytest.mark.parametrize(
    ("code", "n_columns", "gap"),
    [("exhaustive", 15, 8), ("one-vs-rest", 5, 2), ("one-vs-one", 10, 1), ("random", 10, 4)],
)
def test_codes_have_their_textbook_sizes_and_distances(code, n_columns, gap):
    rows, labels = np.eye(5), list("abcde")

    fitted = e.OutputCodes(KNN(1), code=code).fit(rows, labels)

    opposed = (fitted.code_[:, None] * fitted.code_ < 0).sum(axis=2)
    assert fitted.code_.shape == (5, n_columns)
    assert opposed[np.triu_indices(5, 1)].min() >= gap
    assert fitted.predict(rows).tolist() == labels


@pytest.mark.parametrize(
    ("options", "fault"), [({"code": "exhaustive"}, "shorter"), ({"size": 0.1}, "raise size")]
)
def test_an_impossible_code_is_refused(options, fault):
    with pytest.raises(InputError, match=fault):
        e.OutputCodes(**options).fit(np.eye(20), range(20))


def test_a_soft_vote_of_any_classifiers_agrees_with_scikit_learn(digits, tmp_path):
    rows, targets, unseen, _ = digit_rows(digits, 300)
    members = {"logistic": LogisticRegression(), "bayes": GaussianNB()}

    ours = e.Voting(list(members.values()), weights=[2, 1]).fit(rows, targets)
    theirs = VotingClassifier(list(members.items()), voting="soft", weights=[2, 1])

    expected = theirs.fit(rows, targets).predict_proba(unseen)
    assert ours.predict_proba(unseen) == pytest.approx(expected, abs=1e-4)
    with pytest.raises(InputError, match="GaussianNB cannot be saved"):
        reloaded(ours.predictor_, tmp_path)


def test_weighted_majority_halves_a_weight_at_each_mistake_and_learns_online():
    experts = [DummyClassifier(strategy="constant", constant=target) for target in (0, 1)]

    vote = e.WeightedMajority(experts, eta=0.5).fit(np.zeros((8, 1)), list("aaaaabbb"))

    assert (vote.weights_.tolist(), vote.predict([[0]])[0]) == ([1, 0.25], "a")
    vote.update(np.zeros((3, 1)), list("bbb"))
    assert (vote.weights_.tolist(), vote.predict([[0]])[0]) == ([0.5, 1], "b")


def test_stacking_sees_through_a_member_that_only_memorises():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(900, 30)) * ([1] + [30] * 29)
    labels = rows[:, 0] + rng.normal(0, 0.3, 900) > 0

    stack = e.Stacking([KNN(1), LogisticRegression()]).fit(rows[:400], labels[:400])

    assert KNN(1).fit(rows[:400], labels[:400]).score(rows[400:], labels[400:]) < 0.6
    assert stack.score(rows[400:], labels[400:]) > 0.85


def test_fusion_by_agreement_rejects_just_where_the_families_differ(digits):
    rows, targets, unseen, truth = digit_rows(digits, 400)
    upper, lower = (SVC(C=10).fit(rows[:, a:b], targets).predict(unseen[:, a:b]) for a, b in HALVES)

    fusion = e.Fusion(families=HALVES, rule="agree").fit(rows, targets)

    outcomes = fusion.outcomes(unseen, truth)
    assert np.array_equal(fusion.rejects(unseen), upper != lower)
    assert np.array_equal(is_rejection(fusion.predictor_(unseen)), upper != lower)
    assert outcomes.recognised == np.mean((upper == truth) & (lower == truth))
    assert sum(outcomes) == pytest.approx(1)
    assert outcomes.reliability > fusion.score(unseen, truth) > outcomes.recognised


@pytest.mark.parametrize("regressor", [e.BaggedRegressor(n=3), e.HybridRegressor()])
def test_regressors_follow_a_curve_and_can_be_saved(regressor, tmp_path):
    rows = np.random.default_rng(0).uniform(0, 6, (300, 1))
    regressor.fit(rows[:200], np.sin(rows[:200, 0]))

    values = reloaded(to_predictor(regressor), tmp_path)(rows[200:])[:, 0]

    assert values == pytest.approx(np.sin(rows[200:, 0]), abs=0.15)
    assert values == pytest.approx(regressor.predict(rows[200:]), abs=1e-4)
