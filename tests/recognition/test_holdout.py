import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from glyphwise.recognition.holdout import plan_trials


def trials(targets, marks, groups=None):
    everything = np.ones(len(targets), bool)
    return list(plan_trials(targets, marks, groups, everything, np.random.default_rng(0)))


def test_five_samples_a_class_give_one_to_each_fold():
    targets = np.repeat(np.arange(7), 5)

    folds = trials(targets, np.arange(35))

    assert [sorted(targets[testing]) for _, testing in folds] == [list(range(7))] * 5
    assert sorted(np.concatenate([testing for _, testing in folds])) == list(range(35))


def test_writers_are_held_out_whole():
    targets, writers = np.arange(240) % 4, np.arange(240) // 20

    folds = trials(targets, np.arange(240), writers)

    assert len(folds) == 5
    assert not any(set(writers[training]) & set(writers[testing]) for training, testing in folds)


@given(
    st.lists(st.tuples(*[st.integers(0, limit) for limit in (3, 15, 4)]), min_size=1), st.booleans()
)
def test_no_image_is_on_both_sides_and_no_class_is_lost(samples, by_writer):
    targets, marks, writers = np.array(samples).T

    for training, testing in trials(targets, marks, writers if by_writer else None):
        assert not set(marks[training]) & set(marks[testing])
        assert set(targets[training]) == set(targets)
