import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwise import InputError
from glyphwise.evaluation.comparison.splitting import Protocol, plan
from glyphwise.evaluation.comparison.study import Study, gather, subsample


def study_of(values, labels, writers=None):
    return Study.of(gather(np.reshape(values, (-1, 1)), labels, writers))


@given(st.integers(0, 10**6), st.integers(2, 12), st.integers(2, 30))
def test_folds_test_each_sample_once_and_part_no_writer_or_copy(seed, folds, n_writers):
    random = np.random.default_rng(seed)
    values, writers = random.integers(10**4, size=80), random.integers(n_writers, size=80)
    values[:2], writers[-2:] = -1, (-1, -2)
    study = study_of(values, random.integers(4, size=80), writers)

    found = plan(study, Protocol(folds, seed=seed))

    assert sorted(found.tested) == list(range(80))
    for training, testing in found.trials:
        assert len(training) + len(testing) == 80
        assert not set(values[training]) & set(values[testing])
        assert not set(writers[training]) & set(writers[testing])


@pytest.mark.parametrize("protocol", [Protocol(5, repeats=2), Protocol(holdout=0.2, repeats=3)])
def test_parts_are_stratified_and_each_repeat_differs(protocol):
    labels = np.repeat([0, 1, 2], [100, 25, 5])

    trials = plan(study_of(np.arange(130), labels), protocol).trials

    assert {tuple(np.bincount(labels[trial.testing])) for trial in trials} == {(20, 5, 1)}
    assert len({trial.testing.tobytes() for trial in trials}) == len(trials)


def test_a_single_writer_is_split():
    found = plan(study_of(np.arange(20), np.arange(20) % 2, ["ann"] * 20), Protocol())

    assert found.summary == "5 stratified folds"


def test_a_subsample_keeps_the_shares_of_the_classes():
    samples = study_of(np.arange(130), np.repeat([0, 1, 2], [100, 20, 10])).samples

    assert np.unique(subsample(samples, 26, 0).labels, return_counts=True)[1].tolist() == [20, 4, 2]


@pytest.mark.parametrize(
    "options",
    [{"folds": 1}, {"holdout": 20}, {"folds": 3, "holdout": 0.2}, {"repeats": 0}, {"seed": -1}],
)
def test_impossible_protocols_are_refused(options):
    with pytest.raises(InputError):
        Protocol(**options)


def test_copies_of_one_sample_cannot_be_split():
    with pytest.raises(InputError, match="too few different samples"):
        plan(study_of(np.zeros(10), np.arange(10) % 2), Protocol())
