import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError, SkipTestWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import SVC
from sklearn.utils import estimator_checks

import glyphwise as gw
from glyphwise import features
from glyphwise.errors import InputError
from glyphwise.features import FAMILIES, HOG, LBP, Eigenglyphs, Euler, GlyphFeatures, Hotspot


class OnAnyTable(GlyphFeatures):
    """scikit-learn's checks use tables of a few columns, which this repeats to fill an image."""

    def fit(self, X, y=None):
        return super().fit(as_images(X), y)

    def fit_transform(self, X, y=None):
        return super().fit_transform(as_images(X), y)

    def transform(self, X):
        return super().transform(as_images(X))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags


def as_images(table):
    table = table.toarray() if hasattr(table, "toarray") else np.asarray(table)
    if table.ndim != 2 or not table.size:
        return table
    return np.tile(table, math.ceil(81 / table.shape[1]))[:, :81]


ANY_SIZE = "images may have any size, so no number of input features is fixed"
OWN_WORDS = "the input is refused, with an InputError that speaks of images"
NOT_FOR_IMAGES = {
    "check_n_features_in": ANY_SIZE,
    "check_n_features_in_after_fitting": ANY_SIZE,
    "check_transformer_general": ANY_SIZE,
    "check_complex_data": OWN_WORDS,
    "check_dtype_object": OWN_WORDS,
    "check_estimators_empty_data_messages": OWN_WORDS,
    "check_fit2d_predict1d": OWN_WORDS,
}


@estimator_checks.parametrize_with_checks(
    [OnAnyTable("hog+eigenglyphs(components=1)")], expected_failed_checks=lambda _: NOT_FOR_IMAGES
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("make", [HOG, gw.GlyphRecognizer, gw.LineRecognizer, gw.WriterIdentifier])
def test_estimators_declare_that_they_take_images(make):
    with pytest.warns(SkipTestWarning, match="requires input"):
        estimator_checks.check_estimator(make())


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_each_family_has_a_class(family, digits):
    images, transformer = digits[0][:60], getattr(features, family.class_name)(cleanup="smooth")
    for check in ("no_attributes_set_in_init", "parameters_default_constructible", "set_params"):
        getattr(estimator_checks, f"check_{check}")(family.class_name, transformer)

    restored = pickle.loads(pickle.dumps(clone(transformer).fit(images)))

    expected = GlyphFeatures(family.name, cleanup="smooth").fit_transform(images)
    assert_array_equal(restored.transform(images), expected)


def test_stacks_rows_and_lists_give_the_same(digits):
    images = digits[0][:600]
    transformer = GlyphFeatures("hog+lbp").fit(images)

    expected = transformer.transform(images)

    ragged = [np.pad(image, at % 5) for at, image in enumerate(images)]
    for batch in (images.reshape(600, -1), images.reshape(600, -1) / 255, ragged):
        assert_array_equal(transformer.transform(batch), expected)
    assert transformer.transform([]).shape == (0, 460)


@pytest.mark.parametrize("as_list", [False, True])
def test_a_grid_search_sets_a_familys_options(digits, as_list):
    images, labels = digits[0][:400], digits[1][:400]
    batch = [np.pad(image, at % 3) for at, image in enumerate(images)] if as_list else images
    pipeline = make_pipeline(Hotspot(directions=8), SVC())

    search = GridSearchCV(pipeline, {"hotspot__grid": np.array([1, 6])}, cv=2).fit(batch, labels)

    assert search.best_params_ == {"hotspot__grid": 6}
    assert search.best_score_ > 0.75


def test_a_union_names_its_columns(digits):
    union = make_union(Euler(), LBP()).set_output(transform="pandas")

    table = union.fit_transform(digits[0][:5])

    assert table.columns[1:3].tolist() == ["euler__euler_8", "lbp__lbp_row0_col0_pattern0"]


def test_eigenglyphs_learn_from_the_training_images_alone(digits):
    transformer = Eigenglyphs(components=5).fit(digits[0][:100])

    assert np.abs(transformer.transform(digits[0][:100]).mean(axis=0)).max() < 1e-4
    assert np.abs(transformer.transform(digits[0][100:110]).mean(axis=0)).max() > 0.1


def test_images_as_given_may_differ_in_size_only_where_the_values_do_not():
    images = [np.eye(side, dtype=np.uint8) for side in (12, 30, 12)]

    assert Euler(as_given=True).fit_transform(images)[:, 0].tolist() == [12, 30, 12]
    with pytest.raises(InputError, match="30 x 30 pixels has other values"):
        HOG(as_given=True).fit_transform(images)


def test_misuse_is_named(digits):
    with pytest.raises(NotFittedError):
        HOG().transform(digits[0][:2])
    with pytest.raises(TypeError, match="cells"):
        HOG(cells=3)
    with pytest.raises(InputError, match="cannot also be cleaned"):
        HOG(as_given=True, cleanup="thin").fit(digits[0][:2])
    with pytest.raises(InputError, match="no images"):
        HOG().fit([])
    assert not hasattr(features, "Sift")
