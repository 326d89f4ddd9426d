from itertools import groupby, product

import numpy as np
import pytest

from glyphwise.features.frames import line_planes
from glyphwise.features.planes import direction_planes, gaussian_pools
from glyphwise.imaging.strips import ROWS, strip_of_image
from glyphwise.recognition.lines.lessons import hold_out
from glyphwise.recognition.lines.ngram import NGram
from glyphwise.recognition.lines.slots import find_slots
from glyphwise.recognition.spelling import as_written


def test_tiled_planes_equal_those_of_the_whole_band():
    band = np.pad(np.random.default_rng(0).random((48, 142), np.float32), ((0, 0), (4, 4)))

    whole = direction_planes(band[None], gaussian_pools(48, 12), gaussian_pools(150, 75))

    np.testing.assert_allclose(
        line_planes(band), np.sqrt(whole[..., 0].transpose(0, 2, 1)), atol=1e-3
    )


def test_a_sloping_line_comes_out_level():
    grey = np.full((120, 900), 230, np.uint8)
    for x in range(20, 880, 12):
        grey[20 + x // 20 : 50 + x // 20, x : x + 3] = 40

    ink = strip_of_image(grey).ink

    for part in np.array_split(ink, 5, axis=1):
        assert np.average(range(ROWS), weights=part.sum(axis=1)) == pytest.approx(ROWS / 2, abs=2)


def test_slots_give_the_probabilities_that_ctc_gives():
    # Outputs: nothing, space, a, b.
    frames = np.array(
        [[0.3, 0, 0.6, 0.1], [0.5, 0, 0.45, 0.05], [1, 0, 0, 0], [0.2, 0, 0.1, 0.7]], np.float32
    )
    texts = {}
    for path in product(range(4), repeat=4):
        text = tuple(output for output, _ in groupby(path) if output)
        texts[text] = texts.get(text, 0) + frames[range(4), path].prod()

    slots, _ = find_slots(frames)

    assert slots.argmax(axis=1).tolist() == [2, 3]
    assert slots[0, 2] / slots[0, 3] == pytest.approx(texts[2, 3] / texts[3, 3], rel=0.15)


def test_a_blank_parts_a_double_letter():
    frames = np.eye(3, dtype=np.float32)[[2, 2, 0, 2]]

    assert find_slots(frames)[0].argmax(axis=1).tolist() == [2, 2]


@pytest.mark.parametrize("context", [[], [2], [2, 3, 4, 2, 3], [4, 4, 4]])
def test_an_ngram_sums_to_one(context):
    ngram = NGram.of(np.random.default_rng(0).integers(1, 5, 300), 6)
    before = ngram.log_probability(np.array(context, int))

    chances = [np.exp(ngram.log_probability(np.array([*context, c])) - before) for c in range(6)]

    assert sum(chances) == pytest.approx(1)


def test_reweighing_equals_the_sum_over_all_texts():
    random = np.random.default_rng(1)
    ngram, slots = NGram.of(random.integers(1, 4, 200), 4), random.dirichlet([3] * 4, 3)
    expected = np.zeros((3, 4))
    for path in product(range(4), repeat=3):
        text = np.array([output for output in path if output], int)
        weight = np.exp(0.5 * ngram.log_probability(text) + 0.3 * len(text))
        expected[range(3), path] += slots[range(3), path].prod() * weight

    np.testing.assert_allclose(
        ngram.reweigh(slots, (0.5, 0.3)), expected / expected[0].sum(), atol=0.01
    )


def test_numbers_keep_their_order_in_a_line_that_runs_leftward():
    assert as_written("אבג 12 דה") == "הד 12 גבא"


def test_writers_and_copies_are_held_out_whole():
    writers, marks = np.arange(400) // 10, np.arange(400) % 300
    everything = np.ones(400, bool)

    held, by_writer = hold_out(
        np.full(400, 5), marks, writers, everything, np.random.default_rng(0)
    )

    assert by_writer and 30 <= held.sum() <= 80
    assert not set(marks[held]) & set(marks[~held])
    assert len(set(writers[held]) - set(writers[~held])) >= 3


def test_the_only_writer_is_not_held_out():
    lines, random = np.arange(100), np.random.default_rng(0)

    held, by_writer = hold_out(np.full(100, 5), lines, lines * 0, lines >= 0, random)

    assert (held.sum(), by_writer) == (8, False)
