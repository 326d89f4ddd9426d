import numpy as np
import pytest
from digit_rows import digit_rows, reloaded
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier

from glyphwise.classifiers.base import quietly
from glyphwise.classifiers.conversion import to_predictor
from glyphwise.classifiers.predictors.scores import softmax
from glyphwise.errors import InputError


@pytest.mark.parametrize("n_classes", [2, 10])
@pytest.mark.parametrize(
    ("model", "tolerance"),
    [
        (LogisticRegression(), 1e-5),
        *(
            (MLPClassifier((16, 8), activation=name, max_iter=20, random_state=0), 1e-5)
            for name in ("relu", "tanh", "logistic", "identity")
        ),
        # The shares of trees are smoothed.
        (DecisionTreeClassifier(min_samples_leaf=3, random_state=0), 0.01),
        (RandomForestClassifier(7, random_state=0), 0.01),
    ],
)
def test_a_saved_classifier_gives_the_same_probabilities(
    digits, tmp_path, model, tolerance, n_classes
):
    rows, targets, unseen, _ = digit_rows(digits, 300)
    with quietly():
        model.fit(rows, targets % n_classes)

    scores = reloaded(to_predictor(model), tmp_path)(unseen)

    assert softmax(scores) == pytest.approx(model.predict_proba(unseen), abs=tolerance)
    assert np.array_equal(scores.argmax(axis=1), model.predict(unseen))


@pytest.mark.parametrize(
    "model",
    [Ridge(), SVR(), SVR(kernel="poly"), SVR(epsilon=99), RandomForestRegressor(3, random_state=0)],
)
def test_a_saved_regressor_gives_the_same_values(digits, tmp_path, model):
    rows, targets, unseen, _ = digit_rows(digits, 200)

    predictor = reloaded(to_predictor(model.fit(rows, targets)), tmp_path)

    assert predictor(unseen)[:, 0] == pytest.approx(model.predict(unseen), abs=1e-4)


def test_a_split_between_neighbouring_floats_survives():
    low = np.nextafter(np.float32(1000), np.float32(2000))
    rows = np.array([[low], [np.nextafter(low, np.float32(2000))]])

    predictor = to_predictor(DecisionTreeClassifier().fit(rows, [0, 1]))

    assert predictor(rows).argmax(axis=1).tolist() == [0, 1]


def test_an_unknown_estimator_is_named():
    with pytest.raises(InputError, match="GaussianNB cannot be saved"):
        to_predictor(GaussianNB().fit([[0], [1]], [0, 1]))
