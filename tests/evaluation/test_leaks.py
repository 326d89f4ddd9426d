"""What a comparison must never do: score higher than it would on new samples."""

import numpy as np
import openpyxl
import pytest

import glyphwise as gw
from glyphwise.datasets import Dataset
from glyphwise.ensembles.specs import METHODS
from glyphwise.evaluation.comparison import fitting


def accuracies(comparison):
    assert not comparison.failures
    return np.array([result.accuracy for result in comparison.results])


def checks(comparison):
    return {finding.check: finding for finding in comparison.experiment.findings}


def test_with_shuffled_labels_every_method_scores_chance(digits):
    images, labels = digits[0][:300], np.random.default_rng(0).permutation(np.arange(300) % 3)
    features = "projections+primitives"

    every = gw.compare(
        images, labels, features=features, classifiers=[*METHODS, "default"], folds=2
    )
    tuned = gw.compare(images, labels, features=features, classifiers="svm,knn", pca=9, tune=True)

    assert len(every.results) == len(METHODS) + 1
    # Three standard errors.
    assert np.abs(np.append(accuracies(every), accuracies(tuned)) - 1 / 3).max() < 0.082


def test_copies_raise_neither_accuracy_nor_certainty(digits):
    images, labels = digits[0][:300], digits[1][:300]
    twice = np.concatenate([images, 255 - images]), np.tile(labels, 2)
    grid = {"features": "pixels", "classifiers": "knn"}

    single, double = gw.compare(images, labels, **grid), gw.compare(*twice, **grid)
    mixed = gw.compare(*twice, mix_duplicates=True, **grid)

    assert accuracies(double) == pytest.approx(accuracies(single), abs=0.025)
    widths = [np.ptp(each.results[0].interval) for each in (single, double)]
    assert widths[1] == pytest.approx(widths[0], rel=0.15)
    assert checks(double)["duplicates"].count == 300
    assert accuracies(mixed)[0] > accuracies(single)[0] + 0.1
    assert "INVALID" in str(mixed)
    assert "INVALID" not in str(double)


def test_knowing_the_writer_does_not_help():
    random, writers = np.random.default_rng(0), np.arange(400) // 4
    rows = random.normal(size=(100, 8))[writers] + random.normal(0, 0.01, (400, 8))

    apart, mixed = (
        gw.compare(rows, writers % 2, writers=writers, classifiers="knn", mix_writers=mix)
        for mix in (False, True)
    )

    assert accuracies(apart)[0] < 0.65 < 0.95 < accuracies(mixed)[0]
    assert checks(mixed)["writers-across"].leaks


def test_a_fit_is_given_its_training_rows_alone(blobs, monkeypatch):
    given, fit_method = [], fitting.fit_method

    def spy(rows, targets, **options):
        given.append(rows.tobytes())
        return fit_method(rows, targets, **options)

    monkeypatch.setattr(fitting, "fit_method", spy)
    found = gw.compare(*blobs, classifiers="knn", pca=2, tune=True, folds=3)

    parts = [blobs[0][trial.training].astype(np.float32) for trial in found.experiment.plan.trials]
    assert sorted(given) == sorted(part.tobytes() for part in parts)


@pytest.mark.parametrize(
    "telltale",
    [
        lambda targets: 7.5 - 2 * targets,
        lambda targets: np.eye(3)[targets],
        lambda targets: np.eye(3)[targets, 1:],
        lambda targets: np.where(targets == 0, np.nan, targets),
        lambda targets: np.arange(len(targets)),
        lambda targets: np.arange(len(targets)) ** 1.5,
    ],
    ids=["recoded", "one-hot", "dummies", "missing", "row number", "time stamp"],
)
def test_a_column_that_gives_the_label_away_is_left_out(blobs, telltale):
    targets = np.arange(150) // 50
    rows = np.column_stack([blobs[0], telltale(targets)])

    honest = gw.compare(rows, targets, classifiers="tree")
    leaking = gw.compare(rows, targets, classifiers="tree", keep_telltales=True)

    assert honest.experiment.study.samples.values.shape == blobs[0].shape
    assert accuracies(honest)[0] < 0.5 < 0.95 < accuracies(leaking)[0]
    assert leaking.experiment.leaks
    assert not honest.experiment.leaks


def test_a_measurement_that_separates_the_classes_is_named_but_kept(blobs):
    targets = np.arange(150) % 3
    rows = np.column_stack([blobs[0], 20 * targets + blobs[0][::-1, 5], targets == 0])

    found = gw.compare(rows, targets, classifiers="tree")

    assert found.experiment.study.samples.values.shape == rows.shape
    assert "'column7' sorts the labels" in checks(found)["telltales"].message


def test_the_own_split_loses_the_copies_of_its_test_images(digits):
    order = np.append(np.arange(100), [0, 1])
    labels, splits = digits[1][order], np.array(["train"] * 70 + ["test"] * 32)
    labels[-1] = "x"

    found = gw.compare(Dataset("set", digits[0][order], labels, None, splits), classifiers="knn")

    (trial,) = found.experiment.plan.trials
    assert trial.training.tolist() == list(range(2, 70))
    assert checks(found)["duplicates-across"].count == 2
    assert "set[1]" in checks(found)["conflicts"].message
    assert "'x'" in checks(found)["untaught"].message
    assert not found.experiment.leaks


def test_an_own_split_that_shares_its_writers_gives_way_to_folds(digits):
    writers, splits = (np.arange(100) % 10).astype(str), np.array(["train"] * 70 + ["test"] * 30)
    dataset = Dataset("set", digits[0][:100], digits[1][:100], writers, splits)

    found = gw.compare(dataset, features="pixels", classifiers="knn")

    assert found.experiment.plan.summary == "5 stratified folds, writers kept apart"
    assert checks(found)["writers-across"].count == 30
    with pytest.raises(gw.InputError, match="100% of its training part shares a writer"):
        gw.compare(dataset, own_split=True)


def test_equal_rows_of_a_coarse_table_are_not_taken_for_copies():
    random = np.random.default_rng(0)
    rows = random.integers(2, size=(400, 2))
    labels = (rows.sum(axis=1) + (random.random(400) < 0.1)) % 2

    found = gw.compare(rows, labels, classifiers="tree")

    assert accuracies(found)[0] > 0.85
    assert not checks(found)


def test_one_writer_and_uneven_folds_are_named(blobs):
    one = gw.compare(*blobs, writers=["ann"] * 150, classifiers="knn")
    uneven = gw.compare(*blobs, writers=np.minimum(np.arange(150) // 10, 4), classifiers="knn")

    assert list(checks(one)) == ["one-writer"]
    assert "from 10 to 110 samples" in checks(uneven)["uneven"].message


@pytest.mark.parametrize(("heading", "step"), [("Sample ID", 1000), ("record", 2)])
def test_a_column_of_identifiers_hides_no_copies(tmp_path, heading, step):
    random = np.random.default_rng(0)
    rows = np.column_stack([random.normal(size=(150, 4)), random.integers(0, 3, 150)]).repeat(2, 0)
    rows = random.permutation(np.column_stack([step * np.arange(300), rows]))
    np.savetxt(tmp_path / "t.csv", rows, "%g", ",", header=f"{heading},a,b,c,d,label", comments="")

    found = gw.compare(tmp_path / "t.csv", classifiers="knn(k=1),tree")

    assert accuracies(found).max() < 0.45
    assert checks(found)["duplicates"].count == 150


def test_worksheets_named_train_and_test_are_one_table_with_that_split(tmp_path):
    book, random = openpyxl.Workbook(), np.random.default_rng(0)
    for title, count in (("train", 30), ("test", 12)):
        sheet = book.create_sheet(title)
        for row in [["a", "b", "label"], *([*random.random(2), at % 2] for at in range(count))]:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")

    found = gw.compare(tmp_path / "t.xlsx", classifiers="knn").to_dict()

    assert (found["n"], found["n_tested"]) == (42, 12)


def test_blank_images_do_not_link_their_writers(digits):
    images = digits[0][:60] * (np.arange(60) >= 6)[:, None, None]

    found = gw.compare(images, np.arange(60) // 30, writers=np.arange(60) % 6, classifiers="knn")

    assert "writers kept apart" in found.experiment.plan.summary
