from math import exp, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwise.document import Box
from glyphwise.recognition.lattice import Arc, Lattice
from glyphwise.recognition.search import Search


def arc(start, end, label, probability, anchor=None, trust=1.0):
    anchor = start if anchor is None else anchor
    return Arc(start, end, label, log(probability), Box(start, 0, end, 1), anchor, trust)


def reading(length, *arcs):
    path = Search(Lattice(length, arcs)).path
    return [step.arc.label for step in path], [step.confidence for step in path]


def test_another_way_to_divide_the_ink_lowers_the_confidence():
    labels, confidences = reading(2, arc(0, 1, "1", 0.6), arc(1, 2, "3", 1), arc(0, 2, "B", 0.4))

    assert labels == ["1", "3"]
    assert confidences == pytest.approx([0.6, 0.6])


def test_a_glyph_with_and_without_a_crumb_is_one_reading():
    labels, confidences = reading(2, arc(0, 1, "5", 1), arc(1, 2, None, 0.6), arc(0, 2, "5", 0.4))

    assert labels == ["5", None]
    assert confidences == pytest.approx([1, 1])


def test_the_only_guess_is_no_surer_than_its_trust():
    assert reading(1, arc(0, 1, "7", 0.01, trust=0.2))[1] == pytest.approx([0.2])


def test_a_lattice_with_no_way_through_gives_no_path():
    assert reading(2, arc(0, 1, "7", 1)) == ([], [])


def every_path(arcs, node, length):
    if node == length:
        return [[]]
    onward = (each for each in arcs if each.start == node)
    return [[first, *rest] for first in onward for rest in every_path(arcs, first.end, length)]


@given(st.data(), st.integers(1, 5))
def test_the_search_agrees_with_listing_every_path(data, length):
    arcs = [
        arc(start, end, label, data.draw(st.floats(0.01, 1)))
        for start in range(length)
        for end in range(start + 1, min(start + 2, length) + 1)
        for label in "ab"
    ]
    paths = every_path(arcs, 0, length)
    weights = [exp(sum(each.log_probability for each in path)) for path in paths]

    steps = Search(Lattice(length, tuple(arcs))).path

    assert exp(sum(step.arc.log_probability for step in steps)) == pytest.approx(max(weights))
    for found, confidence, _ in steps:
        agreeing = (
            weight
            for path, weight in zip(paths, weights, strict=True)
            if any((each.anchor, each.label) == (found.anchor, found.label) for each in path)
        )
        divided = (
            weight
            for path, weight in zip(paths, weights, strict=True)
            if any(found.anchor < each.anchor < found.end for each in path)
        )
        expected = min(sum(agreeing), sum(weights) - sum(divided)) / sum(weights)
        assert confidence == pytest.approx(expected)
