"""The line model that `digits` asks where glyphs touch."""

from dataclasses import replace
from itertools import groupby, product

import numpy as np
import pytest
from composing import photograph, write

import glyphwise as gw
from glyphwise.errors import ModelFileError
from glyphwise.recognition.glyphs.second_opinion import chances_between
from glyphwise.recognition.loading import as_model


def test_chances_are_the_sums_over_every_alignment():
    frames = np.random.default_rng(0).dirichlet(np.ones(3), 6)
    spans = np.array([(0, 6), (2, 5), (3, 4), (4, 4)])
    expected = np.zeros((len(spans), 3))
    for row, (start, end) in zip(expected, spans, strict=True):
        for path in product(range(3), repeat=end - start):
            spelt = [output for output, _ in groupby(path) if output]
            if len(spelt) < 2:
                row[spelt[0] - 1 if spelt else -1] += frames[range(start, end), path].prod()

    np.testing.assert_allclose(chances_between(frames[:, 0], frames[:, 1:], *spans.T), expected)


def test_fewer_strings_of_touching_digits_are_misread(digits):
    rng, model = np.random.default_rng(0), as_model("digits")
    texts = [f"{rng.integers(100_000):05}" for _ in range(160)]
    pages = [photograph(write(text, digits, rng, gap=None), rng, noise=4) for text in texts]
    alone = replace(model, judge=replace(model.judge, reader=None))

    with_it, without = (
        sum(gw.read(page, each).text != text for page, text in zip(pages, texts, strict=True))
        for each in (model, alone)
    )

    assert with_it < 0.8 * without


def test_a_line_model_must_know_every_label():
    model = as_model("digits")

    with pytest.raises(ModelFileError, match="unknown to the line model"):
        replace(model, labels=("x", *model.labels[1:]))
