import numpy as np
import pytest
from scipy.stats import binomtest

from glyphwise.evaluation.scores import calibration_error, character_error_rate
from glyphwise.recognition.card import wilson_interval


def test_errors_are_pooled_over_characters_in_nfc():
    truths, answers = ["12 345", "é"], ["1234", "e\u0301"]

    assert character_error_rate(truths, answers) == 2 / 7
    assert character_error_rate(truths, answers, spaces=False) == 1 / 6


def test_calibration_error_is_the_weighted_gap_of_each_bin():
    confidences, right = np.array([1, 1, 0.5, 0.5]), np.array([True, False, True, False])

    assert calibration_error(confidences, right) == 0.25


@pytest.mark.parametrize(("right", "n"), [(0, 7), (45, 50), (3000, 3000)])
def test_the_interval_is_scipys_wilson(right, n):
    expected = binomtest(right, n).proportion_ci(method="wilson")

    assert wilson_interval(right / n, n) == pytest.approx(expected, abs=1e-4)
