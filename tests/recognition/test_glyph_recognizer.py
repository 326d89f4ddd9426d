import pickle
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

import glyphwise as gw
from glyphwise.classifiers import SVM
from glyphwise.datasets import Dataset
from glyphwise.evaluation.evaluating import evaluate
from glyphwise.evaluation.scores import calibration_error

FLIPPED = 25


@pytest.fixture(scope="module")
def model(digits):
    """Fitted on 3,000 digits, of which the first few have a wrong label."""
    labels = digits[1][:3000].copy()
    labels[:FLIPPED] = (labels[:FLIPPED].astype(int) + 3) % 10
    return gw.GlyphRecognizer().fit(digits[0][:3000], labels)


@pytest.fixture(scope="module")
def unseen(digits):
    return digits[0][3000:], digits[1][3000:]


def first_of_each(digits, count, classes="0123456789"):
    chosen = np.concatenate([np.flatnonzero(digits[1] == c)[:count] for c in classes])
    return digits[0][chosen], digits[1][chosen]


def crosses(count, seed):
    ends = np.random.default_rng(seed).integers(-4, 5, (count, 2, 2, 2))
    ends += [[[10, 10], [50, 50]], [[50, 10], [10, 50]]]
    return [cv2.polylines(np.zeros((60, 60), np.uint8), np.int32(e), False, 255, 4) for e in ends]


def test_it_is_accurate_and_calibrated_despite_wrong_labels(model, unseen):
    probabilities = model.predict_proba(unseen[0])
    right = model.classes_[probabilities.argmax(axis=1)] == unseen[1]

    assert right.mean() > 0.985
    assert calibration_error(probabilities.max(axis=1), right) < 0.02
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(model.predict(unseen[0]) == unseen[1], right)


def test_it_names_the_mislabelled_samples(model, digits):
    found = {suspect.position: suspect.looks_like for suspect in model.report_.suspects}
    caught = [position for position in range(FLIPPED) if found.get(position) == digits[1][position]]

    assert len(caught) >= 0.8 * FLIPPED
    assert len(found) <= FLIPPED + 5


def test_the_confusions_add_up_to_the_estimate(model):
    estimate = model.report_.estimate

    errors = sum(confusion.times for confusion in model.report_.confusions)
    assert 1 - errors / estimate.n == pytest.approx(estimate.accuracy)
    assert 0.96 < estimate.accuracy < 0.995


def test_size_polarity_and_form_of_the_input_do_not_matter(model, unseen):
    images = unseen[0][:300]
    large = [255 - cv2.resize(np.pad(image, 9), None, fx=3.3, fy=3.3) for image in images]
    answers = model.predict(images)

    assert np.mean(model.predict(large) == answers) >= 0.99
    np.testing.assert_array_equal(model.predict(images.reshape(300, -1) / 255), answers)
    assert model.predict([]).shape == (0,) and model.predict_proba([]).shape == (0, 10)


def test_saving_pickling_and_threads_change_no_probability(model, unseen, tmp_path):
    model.save(tmp_path / "model.gw")
    copies = [gw.load(tmp_path / "model.gw"), pickle.loads(pickle.dumps(model)), model, model]

    with ThreadPoolExecutor(4) as pool:
        for result in list(pool.map(lambda copy: copy.predict_proba(unseen[0]), copies)):
            np.testing.assert_array_equal(result, model.predict_proba(unseen[0]))


def test_five_samples_a_class_are_enough(digits, unseen):
    model = gw.GlyphRecognizer().fit(*first_of_each(digits, 5))

    assert model.score(*unseen) > 0.92
    assert model.report_.estimate.n == 50


def test_the_seed_alone_decides_the_model(digits, tmp_path):
    def saved(seed):
        gw.GlyphRecognizer(random_state=seed).fit(*first_of_each(digits, 2, "358")).save(
            tmp_path / "model.gw"
        )
        return (tmp_path / "model.gw").read_bytes()

    assert saved(1) == saved(1) != saved(2)


@pytest.mark.parametrize("leak", ["copies", "writers"])
def test_the_estimate_is_chance_when_labels_can_only_be_remembered(digits, leak):
    images, writers = np.tile(digits[0][:60], (3, 1, 1)), np.tile(np.arange(60), 3)
    if leak == "writers":
        images = images // np.repeat(np.uint8([1, 2, 3]), 60)[:, None, None]

    model = gw.GlyphRecognizer().fit(images, writers % 4, writers if leak == "writers" else None)

    assert model.report_.estimate.accuracy < 0.45
    assert model.report_.estimate.by_writer == (leak == "writers")


def test_one_sample_a_class_gives_a_model_and_no_estimate(digits, unseen):
    model = gw.GlyphRecognizer().fit(*first_of_each(digits, 1))

    assert model.score(*unseen) > 0.65
    assert model.report_.estimate is None


def test_one_sample_holds_its_own_against_hundreds(digits):
    images, labels = first_of_each(digits, 200, "47")

    model = gw.GlyphRecognizer().fit([*images, *crosses(1, 0)], [*labels, "x"])

    assert np.mean(model.predict(crosses(30, 1)) == "x") > 0.9
    assert model.report_.estimate.untested_classes == 1


def test_a_new_class_costs_the_old_ones_next_to_nothing(model, unseen, tmp_path):
    model.save(tmp_path / "base.gw")

    grown = gw.GlyphRecognizer().fit(crosses(3, 0), ["x"] * 3, base=tmp_path / "base.gw")

    assert grown.score(*unseen) > model.score(*unseen) - 0.003
    assert np.mean(grown.predict(crosses(30, 1)) == "x") > 0.9
    assert grown.model_.card.n_samples == 3003


def test_labels_keep_their_type_and_become_nfc(digits, tmp_path):
    images = first_of_each(digits, 1, "0147")[0]
    gw.GlyphRecognizer().fit(images, [10, 9, -1, 7]).save(tmp_path / "numbers.gw")
    texts = gw.GlyphRecognizer().fit(images, ["007", "e\u0301", "é", "ſ"])

    assert gw.load(tmp_path / "numbers.gw").predict(images).tolist() == [10, 9, -1, 7]
    assert texts.classes_.tolist() == ["007", "é", "ſ"]


def test_scikit_learn_can_cross_validate_it_on_its_own_tiny_digits():
    rows, targets = load_digits(return_X_y=True)

    assert cross_val_score(gw.GlyphRecognizer(), rows[:300], targets[:300], cv=2).mean() > 0.9


@pytest.mark.parametrize(
    "options",
    [
        {"features": "hog+lbp", "classifier": "bagging(svm(kernel='poly'), n=2)"},
        {"features": "eigenglyphs", "classifier": SVM(C=5), "cleanup": "deslant", "side": 40},
        {"features": "hotspot", "pca": 30, "scale": "standard"},
        {"features": "hog", "classifier": "knn", "tune": True},
    ],
)
def test_any_method_makes_a_model_that_saves_and_grows(digits, unseen, tmp_path, options):
    model = gw.GlyphRecognizer(**options).fit(digits[0][:600], digits[1][:600])
    model.save(tmp_path / "model.gw")
    loaded = gw.load(tmp_path / "model.gw")
    grown = gw.GlyphRecognizer().fit(crosses(20, 0), ["x"] * 20, base=loaded)

    np.testing.assert_array_equal(loaded.predict_proba(unseen[0]), model.predict_proba(unseen[0]))
    assert model.score(*unseen) > 0.8
    assert grown.model_.card.recipe == model.model_.card.recipe
    assert grown.predict(crosses(1, 1)) == "x"


def test_tuning_the_default_fills_in_what_was_left_open(digits):
    model = gw.GlyphRecognizer(classifier="kernel-ridge(alpha=0.1)", tune=True)

    recipe = model.fit(*first_of_each(digits, 2, "01")).model_.card.recipe

    assert recipe.classifier.startswith("kernel-ridge(alpha=0.1, gamma=")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["a", "a"], "only one class"),
        (["a"], "2 images, but labels"),
        (["a", ""], "sample 1 has an empty label"),
        (["a", None], "missing"),
        ([0.5, 1], "fractions"),
    ],
)
def test_faulty_labels_are_named(digits, labels, cause):
    with pytest.raises(gw.InputError, match=cause):
        gw.GlyphRecognizer().fit(digits[0][:2], labels)


def test_it_refuses_blank_data_and_use_before_fitting():
    with pytest.raises(gw.InputError, match="blank"):
        gw.GlyphRecognizer().fit(np.zeros((2, 20, 20)), ["a", "b"])
    with pytest.raises(NotFittedError):
        gw.GlyphRecognizer().predict(np.zeros((2, 20, 20)))


@pytest.mark.parametrize(("name", "least"), [("mnist", 0.9955), ("usps", 0.98), ("ahcd", 0.973)])
def test_accuracy_on_public_data(shared_data, name, least):
    data = gw.load_dataset(shared_data / "glyphs" / f"{name}.npz")
    training, test = data.training_part(), data.test_part()

    model = gw.GlyphRecognizer().fit(training.images, training.labels, training.groups)

    assert model.score(test.images, test.labels) >= least


def test_a_few_samples_correct_a_large_model_and_many_refit_it(model, unseen):
    def centres(recogniser):
        return recogniser.model_.scorer.steps[1].centres

    few = gw.GlyphRecognizer().fit(crosses(5, 0), ["7"] * 5, base=model)
    many = gw.GlyphRecognizer().fit(crosses(601, 0), ["x"] * 601, base=model)

    np.testing.assert_array_equal(centres(few)[: len(centres(model))], centres(model))
    assert np.mean(few.predict(crosses(30, 1)) == "7") > 0.9
    assert np.mean(many.predict(crosses(30, 1)) == "x") > 0.9
    assert min(few.score(*unseen), many.score(*unseen)) > model.score(*unseen) - 0.003


def test_a_rejected_glyph_gets_the_best_guess_and_is_counted(digits, unseen):
    rules = {"features": "projections+holes", "classifier": "fusion(svm, rule='agree')"}
    fusion = gw.GlyphRecognizer(**rules).fit(digits[0][:400], digits[1][:400])

    found = evaluate(fusion, Dataset("unseen", *unseen))

    assert found.rejected > 0.2
    assert fusion.score(*unseen) > found.accuracy + found.rejected / 4  # Chance is a tenth.
