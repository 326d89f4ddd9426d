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


def test_digits_apart_from_those_that_touch_are_read_as_without_it(digits):
    rng, model = np.random.default_rng(0), as_model("digits")
    alone = replace(model, judge=replace(model.judge, reader=None))
    for _ in range(12):
        apart = write(" ".join(map(str, rng.choice([412, 817, 751, 171], 4))), digits, rng, gap=0.4)
        page = photograph(np.hstack([write("2035", digits, rng, gap=None), apart]), rng, noise=4)

        with_it, without = (gw.read(page, each).text.split()[-4:] for each in (model, alone))

        assert with_it == without


def test_teaching_more_samples_of_its_digits_keeps_it(digits):
    taught = gw.GlyphRecognizer().fit(digits[0][:20], digits[1][:20], base="digits")

    assert taught.model_.judge.reader


def test_a_line_model_must_know_every_label():
    model = as_model("digits")

    with pytest.raises(ModelFileError, match="unknown to the line model"):
        replace(model, labels=("x", *model.labels[1:]))
