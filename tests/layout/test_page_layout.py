"""Lines, columns and words, as `segment` finds them on pages of known content."""

import cv2
import numpy as np
import pytest
from composing import photograph, write

from glyphwise import segment


def block(digits, rng, lines, length, leading=1.6):
    text = "\n".join("".join(map(str, rng.integers(0, 10, length))) for _ in range(lines))
    return write(text, digits, rng, height=26, gap=0.25, leading=leading)


def side_by_side(*blocks):
    height = max(map(len, blocks))
    return np.hstack([np.pad(b, ((0, height - len(b)), (0, 0)), "maximum") for b in blocks])


def lines_of(page):
    return segment(page).pages[0].lines


def joined_up(lines, words, pitch):
    """Draw words of loops, each with one stroke that rises and one that falls."""
    rng, page = np.random.default_rng(0), np.full((pitch * lines + 120, 1000), 255, np.uint8)
    for row in range(lines):
        x, y = 40 + rng.integers(30), 70 + pitch * row
        for _ in range(words):
            turns = np.arange(0, 2 * np.pi * rng.integers(4, 8), 0.2)
            path = np.column_stack([x + 3 * turns - 8 * np.sin(turns), y + 10 * np.cos(turns)])
            cv2.polylines(page, [path.astype(np.int32)], False, 0, 2, cv2.LINE_AA)
            for way in (-1, 1):
                left, top = path[rng.integers(len(path))].astype(int)
                end = left - 4 * way, y + way * rng.choice([17, 17, 17, 34])
                cv2.line(page, (left, top), end, 0, 2, cv2.LINE_AA)
            x = path[-1, 0] + 40
    return page


@pytest.mark.parametrize("degrees", [0, -9])
def test_close_lines_keep_their_glyphs(digits, degrees):
    rng = np.random.default_rng(1)
    page = photograph(block(digits, rng, 8, 20, leading=1.15), rng, degrees=degrees, noise=3)

    assert [len(line.glyphs) for line in lines_of(page)] == pytest.approx([20] * 8, abs=1)


def test_lines_that_touch_are_cut_apart():
    page = joined_up(6, 5, pitch=40)
    assert cv2.connectedComponents((page < 128).view(np.uint8))[0] < 26

    lines = lines_of(page)

    assert [len(line.words) for line in lines] == [5] * 6
    middles = [(line.box[1] + line.box[3]) / 2 for line in lines]
    assert middles == pytest.approx(70 + 40 * np.arange(6), abs=10)


@pytest.mark.parametrize("curve", [lambda x: 90 * x**4, lambda x: 60 * np.sin(np.pi * x)])
def test_lines_that_bend_by_more_than_their_distance(digits, curve):
    page = np.pad(block(digits, np.random.default_rng(2), 7, 30), ((0, 100), (0, 0)), "maximum")
    ys, xs = np.indices(page.shape, np.float32)
    bent = cv2.remap(page, xs, ys - curve(xs / xs.max()), cv2.INTER_LINEAR, borderValue=255)

    assert [len(line.glyphs) for line in lines_of(bent)] == pytest.approx([30] * 7, abs=1)


def test_columns_are_read_one_after_another_below_their_heading(digits):
    rng = np.random.default_rng(3)
    columns = side_by_side(*(block(digits, rng, 6, length) for length in (15, 19, 23)))
    heading = block(digits, rng, 1, 50)[:, : columns.shape[1]]
    heading = np.pad(heading, ((0, 0), (0, columns.shape[1] - heading.shape[1])), "maximum")

    lengths = [len(line.glyphs) for line in lines_of(np.vstack([heading, columns]))]

    assert lengths == pytest.approx([50] + [15] * 6 + [19] * 6 + [23] * 6, abs=1)


def test_a_spread_is_read_page_by_page_without_its_fold(digits):
    rng = np.random.default_rng(4)
    left, right = block(digits, rng, 9, 18), block(digits, rng, 6, 22, leading=2.1)
    spread = side_by_side(left, right)
    fold = np.exp(-np.abs(np.arange(spread.shape[1]) - left.shape[1]) / 12)
    photo = photograph(spread * (1 - 0.6 * fold), rng, degrees=2, desk=50, noise=3)

    assert [len(line.glyphs) for line in lines_of(photo)] == pytest.approx(
        [18] * 9 + [22] * 6, abs=1
    )


def test_short_entries_side_by_side_are_rows_and_not_columns(digits):
    rng = np.random.default_rng(5)
    page = write("\n".join(["20358      47      96"] * 8), digits, rng, height=26)

    assert [len(line.words) for line in lines_of(page)] == [3] * 8


def test_marks_stay_with_their_letter_and_a_full_stop_stands_alone():
    page = np.full((200, 420), 255, np.uint8)
    for x in (60, 120, 180, 240):
        cv2.ellipse(page, (x, 100), (18, 25), 0, 0, 360, 0, 4)
    for dot in [(60, 60), (120, 140), (172, 60), (188, 60), (278, 122)]:
        cv2.circle(page, dot, 4, 0, -1)

    (line,) = lines_of(page)

    spans = [(glyph.box[1], glyph.box[3]) for glyph in line.glyphs]
    expected = [(56, 128), (73, 145), (56, 128), (73, 128), (118, 127)]
    assert np.abs(np.subtract(spans, expected)).max() <= 2
