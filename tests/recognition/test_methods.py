import warnings

import numpy as np
import pytest
from digit_rows import digit_rows, reloaded
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from glyphwise.classifiers import KNN, SVM
from glyphwise.classifiers.base import quietly
from glyphwise.ensembles import Bagging, Stacking, tuning
from glyphwise.ensembles.specs import METHODS
from glyphwise.errors import InputError
from glyphwise.features.recipe import Recipe
from glyphwise.recognition.methods import build_pipeline, families_of, fit_method

HALVES = [(0, 21), (21, 49)]
NESTED = [
    "bagging(svm(kernel='poly'), n=2)",
    "bagging(fusion(knn, tree, rule='bayes'), n=2, weights='out-of-bag')",
    "dagging(ecoc(logistic, code='one-vs-one'), n=2)",
    "ecoc(bagging(svm, n=2), size=1.5)",
    "fusion(stacking(knn, svm(kernel='linear'), final=svm()), reject=0.2)",
    "voting(arc-x4(n=3), hybrid, mlp(max_iter=30), rule='borda')",
]


@pytest.mark.parametrize("spec", [*METHODS, *NESTED])
def test_every_method_learns_quietly_and_its_saved_form_agrees_with_its_pipeline(
    digits, tmp_path, spec
):
    rows, targets, unseen, truth = digit_rows(digits, 400)
    with quietly():
        pipeline = build_pipeline(spec, families=HALVES).fit(rows, targets)

    with warnings.catch_warnings(action="error"):
        predictor, canonical = fit_method(rows, targets, classifier=spec, families=HALVES)

    scores = reloaded(predictor, tmp_path)(unseen)
    accepted = np.ptp(scores, axis=1) > 0
    assert canonical == spec
    assert np.array_equal(scores.argmax(axis=1)[accepted], pipeline.predict(unseen)[accepted])
    assert np.mean(scores.argmax(axis=1) == truth) > 0.55


@pytest.mark.parametrize("spec", [*METHODS, "fusion(rule='bayes')"])
@pytest.mark.parametrize("counts", [(30, 30, 2, 1), (1, 1, 1), (1, 1), (4,)])
def test_rare_classes_are_learnt(spec, counts):
    targets = np.repeat(np.arange(len(counts)), counts)
    rows = np.tile(np.eye(4)[targets], 2)
    noise = np.random.default_rng(0).normal(0, 0.02, rows.shape) * rows

    predictor, _ = fit_method(rows + noise, targets, classifier=spec, families=[(0, 4), (4, 8)])

    assert np.array_equal(predictor(rows).argmax(axis=1), targets)


@pytest.mark.parametrize("spec", METHODS)
def test_rows_that_are_all_the_same_give_finite_scores(spec):
    rows = np.ones((6, 2))

    predictor, _ = fit_method(rows, np.arange(6) % 3, classifier=spec, families=[(0, 1), (1, 2)])

    assert np.isfinite(predictor(rows)).all()


def test_kernel_ridge_is_sure_enough_to_count_in_a_vote(digits):
    rows, targets, unseen, truth = digit_rows(digits, 400)

    vote, tree = (
        np.mean(fit_method(rows, targets, classifier=spec)[0](unseen).argmax(axis=1) == truth)
        for spec in ("voting(kernel-ridge, tree, weights=(3, 2))", "tree")
    )

    assert vote > tree + 0.1


def test_the_seed_alone_decides_the_samples(digits):
    rows, targets, unseen, _ = digit_rows(digits, 200)

    first, again, other = (
        fit_method(rows, targets, classifier="bagging(rbf-network, n=3)", seed=seed)[0](unseen)
        for seed in (1, 1, 2)
    )

    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_units_of_families_and_missing_values_do_no_harm(digits):
    rows, targets, unseen, truth = digit_rows(digits, 400)
    units = np.repeat([1e-3, 1e4], [21, 28])
    holed = np.where(np.random.default_rng(0).random(unseen.shape) < 0.02, np.nan, unseen)

    plain, _ = fit_method(rows, targets, classifier="svm", families=HALVES)
    skewed, _ = fit_method(rows * units, targets, classifier="svm", families=HALVES)

    assert skewed(unseen * units) == pytest.approx(plain(unseen), abs=0.05)
    assert np.mean(plain(holed).argmax(axis=1) == truth) > 0.8


def test_a_recipe_tells_its_families_and_their_components():
    recipe = Recipe("euler+eigenglyphs(components=7)")

    assert families_of(recipe) == [(0, 2, None), (2, 1026, 7)]


@pytest.mark.parametrize(
    ("instance", "spec"),
    [
        (SVM(C=10), "svm"),
        (SVM(kernel="linear"), "svm(C=1.0, kernel='linear')"),
        (Bagging(KNN(np.int64(3)), n=2), "bagging(knn(k=3), n=2)"),
        (
            Stacking([KNN()], final=LogisticRegression(max_iter=200)),
            "stacking(knn, final=logistic())",
        ),
    ],
)
def test_an_instance_is_fitted_as_it_is_and_left_alone(digits, instance, spec):
    rows, targets, unseen, _ = digit_rows(digits, 150)

    predictor, canonical = fit_method(rows, targets, classifier=instance, scale="none")

    assert canonical == spec
    assert not hasattr(instance, "classes_")
    expected = instance.fit(rows, targets).predict(unseen)
    assert np.array_equal(predictor(unseen).argmax(axis=1), expected)


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        ("baging(svm)", "did you mean 'bagging'"),
        ("bagging(svm(gama=1))", "svm has no option 'gama'; did you mean 'gamma'"),
        ("bagging(svm, knn)", "takes one member"),
        ("svm(poly)", "there is no classifier 'poly'|has no members"),
        ("bagging(knn(k=0))", "knn: k should be a whole number"),
        ("bagging(n=100000)", "from 1 to 1000"),
        ("svm(C=high)", "C should be a number above 0"),
        ("voting(knn, svm, weights=(1))", "weights should be 2 numbers"),
        ("tree(max_depth=-1)", "max_depth"),
        ("mlp(hidden_layer_sizes=(a, b))", "cannot fit mlp"),
        ("fusion", "two or more feature families"),
        (SVC(), "cannot be made of a SVC"),
    ],
)
def test_a_faulty_spec_gets_one_line(spec, fault):
    with pytest.raises(InputError, match=fault) as refusal:
        fit_method(np.eye(4), np.arange(4) % 2, classifier=spec)

    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("spec", ["svm(C=2)", "hybrid", "fusion(knn)"])
def test_the_tuned_spec_repeats_the_fit_and_keeps_what_was_given(digits, spec):
    rows, targets, unseen, _ = digit_rows(digits, 200)
    options = {"families": HALVES, "pca": 12}

    predictor, found = fit_method(rows, targets, classifier=spec, tune=True, **options)
    again, _ = fit_method(rows, targets, classifier=found, **options)

    assert len(found) > len(spec)
    assert found.startswith(spec.rstrip(")"))
    assert np.array_equal(predictor(unseen), again(unseen))


def test_tuning_is_not_fooled_by_copies_within_a_group():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(1200, 1))
    labels = ((points[:, 0] > 0) ^ (rng.random(1200) < 0.25)).astype(int)
    groups = np.repeat(np.arange(1200), 3)
    task = {"classifier": "tree(criterion='gini')", "tune": True}

    near_copies = points[groups] + rng.normal(0, 1e-5, (3600, 1))

    _, leaky = fit_method(near_copies, labels[groups], **task)
    _, honest = fit_method(near_copies, labels[groups], groups=groups, **task)
    _, of_exact_copies = fit_method(points[groups], labels[groups], **task)

    assert of_exact_copies.endswith("min_samples_leaf=10)")
    assert leaky.endswith("min_samples_leaf=1)")
    assert honest.endswith("min_samples_leaf=10)")


def test_tuning_subsamples_large_sets_and_keeps_groups_apart():
    rng = np.random.default_rng(0)
    targets, groups = rng.integers(10, size=60_000), rng.integers(500, size=60_000)

    folds = tuning.split(targets, groups, rng)

    assert len(folds) == tuning.FOLDS
    for train, test in folds:
        assert len(train) + len(test) <= tuning.MOST_ROWS + 10
        assert not set(groups[train]) & set(groups[test])


def test_nothing_is_tuned_when_nothing_can_be_held_out():
    assert fit_method(np.eye(3), np.arange(3), classifier="svm", tune=True)[1] == "svm"
