"""An ensemble must not judge a member on rows whose writer, or whose copy, it has learnt."""

from typing import ClassVar

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

from glyphwise import InputError
from glyphwise import ensembles as e
from glyphwise.classifiers import KNN
from glyphwise.ensembles import tuning
from glyphwise.recognition.methods import fit_method

WRITERS = np.arange(120) // 6


class Witness(ClassifierMixin, BaseEstimator):
    """Notes how many of the rows that it is asked about have a writer that it knows."""

    known: ClassVar[list] = []

    def fit(self, X, y):
        self.classes_, self.writers_ = np.unique(y), X[:, 0].astype(int)
        return self

    def predict(self, X):
        self.known.append(np.isin(X[:, 0].astype(int), self.writers_).sum())
        return np.zeros(len(X), int)


@pytest.mark.parametrize("groups", [WRITERS, None], ids=["writers", "copies"])
@pytest.mark.parametrize(
    "ensemble",
    [
        e.Stacking([Witness()]),
        e.WeightedMajority([Witness()]),
        e.Fusion([Witness()], families=[(0, 1), (1, 2)], rule="bayes"),
        e.Bagging(e.Stacking([Witness()]), n=2, weights="equal"),
    ],
    ids=lambda ensemble: type(ensemble).__name__,
)
def test_inner_folds_part_no_group(ensemble, groups):
    values = WRITERS if groups is None else WRITERS + np.arange(120) / 200
    Witness.known.clear()

    ensemble.fit(np.column_stack([values, values]), WRITERS % 2, groups=groups)

    assert len(Witness.known) >= 3
    assert not any(Witness.known)


@pytest.mark.parametrize("name", ["stacking", "weighted-majority"])
def test_a_member_that_only_remembers_writers_is_not_trusted(name):
    random, writers = np.random.default_rng(0), np.arange(1200) // 4
    targets = writers % 2
    hands = random.normal(size=(300, 30)) + 1.6 * np.eye(1, 30) * targets[::4, None]
    rows = hands[writers] + random.normal(0, 0.01, (1200, 30))

    def accuracy(groups):
        scorer, _ = fit_method(
            rows[:600], targets[:600], classifier=f"{name}(knn, logistic(alpha=100))", groups=groups
        )
        return np.mean(scorer(rows[600:].astype(np.float32)).argmax(axis=1) == targets[600:])

    assert accuracy(writers[:600]) > accuracy(np.arange(600)) + 0.05


def test_a_copy_of_a_row_in_the_bag_is_not_out_of_it():
    random = np.random.default_rng(0)
    rows, labels = random.normal(size=(200, 4)), random.integers(2, size=200)

    bag = e.Bagging(KNN(), weights="out-of-bag").fit(np.tile(rows, (2, 1)), np.tile(labels, 2))

    assert bag.weights_.mean() == pytest.approx(0.5, abs=0.1)


def test_tuning_keeps_copies_together_where_there_is_one_writer(monkeypatch):
    found, split = [], tuning.split
    monkeypatch.setattr(tuning, "split", lambda *given: found.extend(split(*given)) or found)

    fit_method(WRITERS[:, None], WRITERS % 2, classifier="knn", tune=True, groups=0 * WRITERS)

    assert len(found) == tuning.FOLDS
    assert not any(np.isin(WRITERS[test], WRITERS[train]).any() for train, test in found)


def test_groups_must_fit_the_rows():
    with pytest.raises(InputError, match="120 rows, but groups"):
        e.Stacking().fit(WRITERS[:, None], WRITERS % 2, groups=[1, 2])
