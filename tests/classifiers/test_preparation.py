import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from glyphwise.classifiers import Preparation
from glyphwise.errors import InputError

ROWS = np.random.default_rng(0).normal(3, [1, 2, 4, 800, 0.001], (60, 5))


@pytest.mark.parametrize(("fill", "value"), [("mean", 3.25), ("median", 2), ("mode", 1)])
def test_missing_values_are_filled_from_the_training_rows(fill, value):
    rows = np.column_stack([[1, 1, 3, 8, np.nan], np.full(5, np.nan)])

    prepared = Preparation(fill=fill, scale="none").fit(rows).transform([[np.nan] * 2, [99, 0]])

    assert prepared.tolist() == [[value, 0], [99, 0]]


@pytest.mark.parametrize(
    ("scale", "reference"), [("standard", StandardScaler()), ("range", MinMaxScaler())]
)
def test_scales_agree_with_scikit_learn(scale, reference):
    prepared = Preparation(scale=scale).fit_transform(ROWS)

    assert prepared == pytest.approx(reference.fit_transform(ROWS), abs=1e-3)


def test_pca_follows_scaling():
    expected = PCA(2).fit_transform(StandardScaler().fit_transform(ROWS))

    prepared = Preparation(scale="standard", pca=2).fit_transform(ROWS)

    assert prepared == pytest.approx(expected, abs=1e-3)


def test_balanced_families_share_the_variance_by_the_root_of_their_lengths():
    variances = Preparation([(0, 4), (4, 5)]).fit_transform(ROWS).var(axis=0)

    assert variances[:4].sum() == pytest.approx(2 * variances[4], 1e-3)


def test_a_family_keeps_the_proportions_of_its_own_components():
    expected = PCA(2).fit_transform(ROWS[:, :3])

    prepared = Preparation([(0, 3, 2), (3, 5)]).fit_transform(ROWS)

    assert prepared.shape == (60, 4)
    assert prepared[:, :2] / prepared[:, 0].std() == pytest.approx(
        expected / expected[:, 0].std(), abs=1e-3
    )


def test_families_kept_apart_have_known_widths_even_with_few_rows():
    preparation = Preparation([(0, 4), (4, 5)], pca=3, keep_apart=True)

    assert preparation.families_out() == [(0, 3), (3, 4)]
    assert preparation.fit_transform(ROWS[:2]).shape == (2, 4)


def test_components_of_no_variance_are_not_blown_up():
    rows = np.column_stack([ROWS[:, 0], ROWS[:, 0], np.full(60, 0.1)])

    prepared = Preparation([(0, 3, 3)], scale="standard").fit_transform(rows)

    assert prepared.std(axis=0) == pytest.approx([1, 0, 0], abs=1e-4)


@pytest.mark.parametrize("families", [[(0, 4)], [(0, 3), (2, 5)], [(0, 5), (5, 5)]])
def test_families_must_cover_the_columns(families):
    with pytest.raises(InputError, match="cover the 5 columns"):
        Preparation(families).fit(ROWS)
