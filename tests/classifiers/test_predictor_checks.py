import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwise.classifiers import predictors as p
from glyphwise.ensembles.predictors import ConfusionVote, Rejection, Vote
from glyphwise.errors import ModelFileError


def ints(*values):
    return np.array(values, np.int32)


def ones(*shape):
    return np.ones(shape, np.float32)


STUMP_AND_LEAF = p.Trees(
    2,
    sizes=ints(3, 1),
    feature=ints(1, 0, 0, 0),
    threshold=ones(4),
    children=ints([1, 2], [-1, 0], [-1, 1], [-1, 1]),
    values=np.eye(2, dtype=np.float32),
)
NEIGHBOURS = p.Neighbours(ones(3, 2), ints(1, 2), 2, False)
DUELS = p.Duels(ints(1, 2), ones(3, 2), ones(2, 2))
VOTE = Vote("mean", ones(2), 3)


def test_trees_give_the_mean_of_their_leaves():
    assert STUMP_AND_LEAF(np.array([[9, 1], [0, 1.5]])).tolist() == [[0.5, 0.5], [0, 1]]


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        (STUMP_AND_LEAF, {"children": ints([0, 2], [-1, 0], [-1, 1], [-1, 1])}),
        (STUMP_AND_LEAF, {"children": ints([1, 3], [-1, 0], [-1, 1], [-1, 1])}),
        (STUMP_AND_LEAF, {"children": ints([1, 2], [-1, 2], [-1, 1], [-1, 1])}),
        (STUMP_AND_LEAF, {"feature": ints(2, 0, 0, 0)}),
        (STUMP_AND_LEAF, {"sizes": ints(5, -1)}),
        (NEIGHBOURS, {"k": 4}),
        (NEIGHBOURS, {"counts": ints(0, 3)}),
        (NEIGHBOURS, {"points": ones(3, 0)}),
        (DUELS, {"counts": ints(4, -1)}),
        (DUELS, {"bias": ones(2, 3)}),
        (p.DuelCount(2), {"n_classes": -1}),
        (p.KernelValues(p.Kernel("rbf", 1.0), ones(2, 2)), {"centres": ones(10**9, 0)}),
        (p.Columns(3, ints(0, 2)), {"width": 2}),
        (p.Rescale(ones(2), ones(2), ones(2)), {"factor": ones(2) * np.nan}),
        (p.Activation("relu", 2), {"name": "swish"}),
        (p.SideBySide((DUELS,)), {"members": (DUELS, NEIGHBOURS)}),
        (p.SideBySide((DUELS,)), {"members": ()}),
        (VOTE, {"weights": 0 * ones(2)}),
        (VOTE, {"rule": "dice"}),
        (ConfusionVote(ones(2, 3, 3), ones(3)), {"evidence": ones(2, 2, 3)}),
        (Rejection(0.5, 3), {"threshold": 2.0}),
    ],
)
def test_a_damaged_part_is_refused(part, damage):
    with pytest.raises(ModelFileError):
        replace(part, **damage)


@given(st.integers(0, 7), st.integers(-3, 5))
def test_trees_with_a_changed_link_are_refused_or_end_at_leaves(place, link):
    children = STUMP_AND_LEAF.children.copy()
    children.flat[place] = link
    try:
        trees = replace(STUMP_AND_LEAF, children=children)
    except ModelFileError:
        return
    assert trees(np.array([[0, 0], [2, 2]])).sum(axis=1).tolist() == [1, 1]


def test_predictors_load_without_the_slow_libraries():
    script = (
        "import sys, glyphwise.ensembles.predictors, glyphwise.classifiers.predictors;"
        "print({'sklearn', 'scipy', 'numba'} & set(sys.modules))"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert loaded.stdout == "set()\n"
