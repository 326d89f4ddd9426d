import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.metrics.pairwise import rbf_kernel

from glyphwise.classifiers.calibration import Calibration
from glyphwise.classifiers.predictors import Kernel
from glyphwise.classifiers.ridge import solver
from glyphwise.classifiers.ridge.projection import fit_projection
from glyphwise.classifiers.ridge.training import RidgeFit

RIDGE = 0.1


def blobs(count, spread, seed=0):
    random = np.random.default_rng(seed)
    targets = random.integers(0, 3, count)
    return np.float32(np.eye(3, 6)[targets] + random.normal(0, spread, (count, 6))), targets


@pytest.fixture
def problem():
    rows, targets = blobs(700, 0.4)
    values = rbf_kernel(rows.astype(float), rows[:25], gamma=0.5)
    penalty = RIDGE * (values[:25] + 0.02 * np.eye(25))
    return rows, targets, values, penalty


def solved(rows, targets):
    return solver.Solver(Kernel("rbf", 0.5), rows[:25], rows, targets, 3, RIDGE, len(rows))


def test_the_ridge_equals_the_normal_equations(problem):
    rows, targets, values, penalty = problem
    centred, wanted = values - values.mean(axis=0), np.eye(3)[targets]
    weights = np.linalg.solve(centred.T @ centred + penalty, centred.T @ wanted)

    scores = solved(rows, targets).expansion(rows)

    np.testing.assert_allclose(scores, centred @ weights + wanted.mean(axis=0), atol=1e-3)


@pytest.mark.parametrize("kept_values", [10**6, 25 * 300])
def test_refining_reaches_the_hinge_that_scipy_finds(problem, monkeypatch, kept_values):
    rows, targets, values, penalty = problem
    monkeypatch.setattr(solver, "_MOST_KEPT_VALUES", kept_values)

    def loss(unknowns):
        scores = values @ unknowns[1:] + unknowns[0]
        errors = np.where(targets == 0, np.minimum(scores - 1, 0), np.maximum(scores, 0))
        return errors @ errors + unknowns[1:] @ penalty @ unknowns[1:]

    best = minimize(loss, np.zeros(26)).x
    fitted = solved(rows, targets)
    fitted.refine(40)

    np.testing.assert_allclose(fitted.expansion(rows)[:, 0], values @ best[1:] + best[0], atol=0.02)


def test_wrong_labels_are_left_out_but_a_rare_class_is_not():
    rows, targets = blobs(4000, 0.15)
    targets[:40] = (targets[:40] + 1) % 3
    rows[-2:], targets[-2:] = np.float32([1, 0, 0, 0.7, 0, 0]), 3

    fit = RidgeFit(rows, targets, np.arange(4000), np.random.default_rng(0), Kernel("rbf", 1), 0.05)

    assert len(fit.contradicted) >= 38 and max(fit.contradicted) < 40
    assert fit.expansion(rows[-1:]).argmax() == 3


def test_the_projection_favours_what_parts_the_classes():
    rows, targets = blobs(3000, 0.1)
    rows[:, 5] *= 20

    projection = fit_projection(rows, targets)

    gains = np.linalg.norm(projection.weights, axis=1)
    assert gains[0] > 2 * gains[5]
    assert projection(rows).var(axis=0).sum() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("tail", [1, 3])
def test_calibration_recovers_known_probabilities(tail):
    random = np.random.default_rng(0)
    scores = random.normal(0, 1, (20_000, 5))
    second = np.sort(scores, axis=1)[:, [-2]]
    logits = 1.7 * np.where(scores < second, second + tail * (scores - second), scores)
    truth = softmax(logits, axis=1)

    calibration = Calibration.fit(scores, random.multinomial(1, truth).argmax(axis=1))

    assert calibration.tail == pytest.approx(tail, rel=0.15)
    assert np.abs(np.exp(calibration.log_probabilities(scores)) - truth).mean() < 0.005
