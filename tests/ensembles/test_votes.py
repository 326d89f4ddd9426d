import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwise.classifiers.predictors.scores import is_rejection
from glyphwise.ensembles.predictors import ConfusionVote, Rejection, Vote
from glyphwise.ensembles.predictors.votes import REJECTING_RULES, RULES

ABSTAINS = [1 / 3] * 3


def scores_of(*members):
    return np.log(members).reshape(1, -1)


def decide(rule, *members, weights=1):
    vote = Vote(rule, np.full(len(members), weights, np.float32), len(members[0]))
    scores = vote(scores_of(*members))
    return None if is_rejection(scores)[0] else scores.argmax()


@pytest.mark.parametrize(
    ("rule", "winner"),
    {"majority": 0, "median": 0, "mean": 2, "max": 2, "product": 1, "min": 1}.items(),
)
def test_rules_on_three_opinions_worked_out_on_paper(rule, winner):
    opinions = [0.50, 0.45, 0.05], [0.45, 0.30, 0.25], [0.01, 0.14, 0.85]

    assert decide(rule, *opinions) == winner


def test_borda_prefers_the_class_that_all_put_second():
    opinions = [0.7, 0.15, 0.1, 0.05], [0.05, 0.15, 0.7, 0.1], [0.1, 0.15, 0.05, 0.7]

    assert decide("borda", *opinions) == 1


def test_a_tie_goes_to_the_surer_member_wherever_its_class_stands():
    assert decide("majority", [0.6, 0.4], [0.1, 0.9]) == 1
    assert decide("majority", [0.4, 0.6], [0.9, 0.1]) == 0


def test_a_heavy_member_outvotes_two_light_ones():
    assert decide("majority", [0.4, 0.6], [0.9, 0.1], [0.9, 0.1], weights=[3, 1, 1]) == 1


@pytest.mark.parametrize(
    ("second", "agree", "top_two"),
    [([0.5, 0.2, 0.3], 0, 0), ([0.4, 0.1, 0.5], None, 0), ([0.1, 0.3, 0.6], None, None)],
)
def test_rule_based_fusion_rejects_what_the_members_dispute(second, agree, top_two):
    first = [0.6, 0.3, 0.1]

    assert (decide("agree", first, second), decide("top-two", first, second)) == (agree, top_two)


@pytest.mark.parametrize("rule", RULES)
def test_a_member_that_rejects_casts_no_vote(rule):
    assert decide(rule, ABSTAINS, ABSTAINS, [0.3, 0.3, 0.4]) == 2
    assert decide(rule, ABSTAINS, ABSTAINS) is None


@given(st.sampled_from(RULES + REJECTING_RULES), st.integers(0, 999), st.permutations(range(4)))
def test_the_order_of_the_classes_never_decides(rule, seed, order):
    opinions = np.random.default_rng(seed).dirichlet(np.ones(4), 2)

    plain, shuffled = decide(rule, *opinions), decide(rule, *opinions[:, order])

    assert plain == (None if shuffled is None else order[shuffled])


def test_naive_bayes_learns_that_a_member_is_always_wrong():
    evidence = np.log(np.float32([[[0.1, 0.9], [0.9, 0.1]], [[0.6, 0.4], [0.4, 0.6]]]))

    scores = ConfusionVote(evidence, np.zeros(2, np.float32))(scores_of([0.8, 0.2], [0.7, 0.3]))

    assert np.exp(scores[0]) == pytest.approx([0.1 * 0.6, 0.9 * 0.4], 0.01)


def test_a_threshold_rejects_only_the_unsure():
    scores = Rejection(0.7, 2)(np.log([[0.6, 0.4], [0.2, 0.8]]))

    assert is_rejection(scores).tolist() == [True, False]
