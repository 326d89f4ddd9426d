import numpy as np
import pytest
from digit_rows import digit_rows
from scipy.cluster.vq import kmeans2
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import check_estimator

from glyphwise import classifiers
from glyphwise.classifiers import KNN, RBFNetwork, RBFNetworkRegressor
from glyphwise.classifiers.rbf_network import lloyd


@pytest.mark.parametrize("name", sorted(set(classifiers.__all__) - {"CLASSIFIERS"}))
def test_the_checks_of_scikit_learn_pass(name):
    check_estimator(getattr(classifiers, name)(), on_skip=None)


@pytest.mark.parametrize(("k", "weights"), [(1, "uniform"), (5, "uniform"), (5, "distance")])
def test_neighbours_agree_with_scikit_learn_where_there_is_no_tie(digits, k, weights):
    rows, targets, unseen, _ = digit_rows(digits, 500)
    theirs = KNeighborsClassifier(k, weights=weights).fit(rows, targets)
    shares = np.sort(theirs.predict_proba(unseen))
    clear = unseen[shares[:, -1] > shares[:, -2]]

    ours = KNN(k, weights=weights).fit(rows, targets)

    assert np.array_equal(ours.predict(clear), theirs.predict(clear))


def test_a_tie_of_neighbours_goes_to_the_tied_class_with_the_nearest_point():
    knn = KNN(5).fit([[0], [-2], [-3], [2.5], [2.8]], list("maazz"))

    assert knn.predict([[0], [0.4]]).tolist() == ["a", "z"]


def test_an_rbf_network_needs_two_centres_a_class_for_exclusive_or():
    corners = np.repeat([[0, 0], [1, 1], [0, 1], [1, 0]], 25, axis=0)
    rows = corners + np.random.default_rng(0).normal(0, 0.05, corners.shape)
    labels = corners[:, 0] ^ corners[:, 1]

    assert RBFNetwork(2).fit(rows, labels).score(rows, labels) == 1
    assert RBFNetwork(1).fit(rows, labels).score(rows, labels) < 0.8


def test_an_rbf_network_follows_a_sine():
    rows = np.linspace(0, 6, 200)[:, None]

    network = RBFNetworkRegressor().fit(rows[::2], np.sin(rows[::2, 0]))

    assert network.score(rows[1::2], np.sin(rows[1::2, 0])) > 0.99


def test_the_networks_centres_are_those_of_scipys_k_means():
    rows = np.random.default_rng(0).normal(size=(300, 5)).astype(np.float32)

    (centres, nearest), expected = lloyd(rows, rows[:4]), kmeans2(rows, rows[:4], minit="matrix")

    np.testing.assert_allclose(centres, expected[0], atol=1e-5)
    np.testing.assert_array_equal(nearest, expected[1])
