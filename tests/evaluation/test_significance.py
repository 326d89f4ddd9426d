import numpy as np
import pytest
from scipy import stats

import glyphwise as gw
from glyphwise.evaluation.comparison.significance import (
    accuracy_interval,
    corrected_t_test,
    holm,
    mcnemar,
)


def disagreeing(wins, losses):
    first = np.repeat([True, False, True], [wins, losses, 50])
    return first, np.repeat([False, True, True], [wins, losses, 50])


@pytest.mark.parametrize(("wins", "losses"), [(12, 3), (0, 7), (5, 5), (40, 61)])
def test_mcnemar_is_the_exact_binomial_test_and_ignores_copies(wins, losses):
    first, second = disagreeing(wins, losses)
    each = np.arange(len(first))

    expected = pytest.approx(stats.binomtest(wins, wins + losses).pvalue)
    assert mcnemar(first, second, each) == expected
    assert mcnemar(np.tile(first, 3), np.tile(second, 3), np.tile(each, 3)) == expected
    assert mcnemar(first, first, each) == 1


def test_the_t_test_widens_the_paired_one_by_the_overlap():
    gaps = np.array([0.02, 0.01, -0.01, 0.03, 0.02])
    paired = stats.ttest_1samp(gaps, 0)

    assert corrected_t_test(gaps, 0) == pytest.approx(paired.pvalue)
    assert corrected_t_test(gaps, 1 / 4) == pytest.approx(2 * stats.t.sf(paired.statistic / 1.5, 4))
    assert corrected_t_test(np.zeros(5), 1 / 4) == 1


def test_holm_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_the_interval_is_wilsons_and_repeats_do_not_narrow_it():
    right, each = np.arange(200) < 170, np.arange(200)
    wilson = pytest.approx(tuple(stats.binomtest(170, 200).proportion_ci(method="wilson")), 1e-4)

    assert accuracy_interval(right, each, each) == wilson
    assert accuracy_interval(*(np.tile(part, 4) for part in (right, each, each))) == wilson


def test_the_interval_covers_the_truth_when_writers_differ():
    random, writers, covered = np.random.default_rng(0), np.arange(3000) // 100, 0
    for _ in range(300):
        right = random.random(3000) < random.beta(8, 2, 30)[writers]
        low, high = accuracy_interval(right, np.arange(3000), writers)
        covered += low < 0.8 < high

    assert 0.91 < covered / 300 < 0.99


def test_a_real_gap_is_found_and_a_tie_is_not(digits):
    classifiers = "svm, svm(C=11), tree(max_depth=2)"

    found = gw.compare(digits[0][:300], digits[1][:300], features="hog", classifiers=classifiers)

    assert [result.verdict for result in found.results] == ["best", "unclear", "worse"]
