"""A judge in a model file must open for ever, and be given the rows that it was trained on."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from glyphwise.errors import ModelFileError
from glyphwise.imaging.pieces import Pieces
from glyphwise.layout.candidates import Hand
from glyphwise.layout.parts import Parts
from glyphwise.layout.placement import describe_placement
from glyphwise.recognition.loading import as_model

FROZEN = Path(__file__).parent / "frozen" / "1-judge.gw"


def verdicts(judge):
    """Judge every run of four made-up parts: a glyph in two slices, a point and a glyph."""
    boxes = np.array([[0, 0, 8, 30], [8, 2, 20, 28], [26, 26, 30, 30], [36, 4, 52, 34]])
    owners = np.zeros((40, 60), np.uint8)
    for part, (x0, y0, x1, y1) in enumerate(boxes):
        owners[y0:y1, x0:x1] = part + 1
    whole = Pieces.of(owners > 0, owners * 50)
    pieces = whole.regrouped(np.arange(len(whole.xs)), owners[whole.ys, whole.xs].astype(int) - 1)
    parts = Parts(
        *(pieces, boxes.astype(float), np.full(4, 15.0), np.full(4, 30.0)),
        *(np.array([0, 0.2, 0.2]), np.array([1.5, 0, 0]), np.array([0, 0, 1, 2]), -0.1),
    )
    spans = np.column_stack(np.triu_indices(5, 1))
    shapes = np.linspace(0, 1, 800 * len(spans), dtype=np.float32).reshape(len(spans), -1)
    return judge(shapes, describe_placement(parts, spans, Hand(0.8, 0.2)))


def test_a_frozen_judge_gives_the_verdicts_that_it_gave_when_saved():
    expected = json.loads(FROZEN.with_suffix(".json").read_text())

    np.testing.assert_allclose(verdicts(as_model(FROZEN).judge), expected, rtol=1e-3)


@pytest.mark.parametrize(
    ("labels", "cause"), [("02", "do not fit"), ("002", "repeated"), ("abc", "knows none")]
)
def test_a_judge_that_does_not_fit_is_refused(labels, cause):
    model = as_model(FROZEN)

    with pytest.raises(ModelFileError, match=cause):
        replace(model, judge=replace(model.judge, labels=tuple(labels)))
