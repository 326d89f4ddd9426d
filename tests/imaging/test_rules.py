"""Rules are taken out of the ink, and strokes are not."""

import cv2
import numpy as np
import pytest
from composing import photograph, write
from hypothesis import given
from hypothesis import strategies as st
from ruling import boxes, on_ruled_paper, put, table

from glyphwise.imaging.crossings import Crossings, by_direction
from glyphwise.imaging.page import find_ink
from glyphwise.imaging.tracing import Trace

TEXT = "4011 7235\n1986 3170\n5521 8409"


def inked(page):
    ink = find_ink(photograph(page, np.random.default_rng(0), noise=2, blur=0.6))
    mask = np.zeros(page.shape, np.uint8)
    mask[ink.pieces.ys, ink.pieces.xs] = 1
    return mask, ink.rules


def share_near(mask, other):
    return cv2.dilate(other, np.ones((7, 7), np.uint8))[mask > 0].mean()


@pytest.mark.parametrize(
    "paper",
    [
        {"pitch": 76, "offset": 22, "grey": 110},
        {"pitch": 76, "offset": 3, "grey": 110},
        {"pitch": 30, "squared": True, "grey": 150, "width": 1},
    ],
    ids=["under the writing", "through the writing", "squares"],
)
def test_ruled_paper_leaves_the_ink_of_plain_paper(digits, paper):
    page = write(TEXT, digits, np.random.default_rng(1), height=40, thinning=0.02)

    plain, _ = inked(page)
    ruled, rules = inked(on_ruled_paper(page, **paper))

    assert rules
    assert share_near(plain, ruled) > 0.99
    assert share_near(ruled, plain) > 0.98


def test_a_table_has_each_of_its_rules_once(digits):
    values = [["11", "1", ""], ["1", "71", "1"], ["", "1", "14"]]

    _, rules = inked(table(values, digits, np.random.default_rng(0)))

    rows, columns = (sorted(each.across.mean() for each in some) for some in by_direction(rules))
    assert rows == pytest.approx([70, 130, 190, 250], abs=1)
    assert columns == pytest.approx([70, 180, 290, 400], abs=1)


@pytest.mark.parametrize("ticks", [False, True])
def test_the_walls_of_empty_boxes_are_no_ink(digits, ticks):
    mask, _ = inked(boxes("5      ", digits, np.random.default_rng(0), ticks=ticks))

    assert mask[:, :120].any()
    assert not mask[:, 125:].any()


@pytest.mark.parametrize("text", ["111111", "1\n1\n1\n1", "7171\n1717"])
def test_straight_strokes_are_no_rules(digits, text):
    _, rules = inked(write(text, digits, np.random.default_rng(0), leading=1.3))

    assert rules == ()


def test_a_bar_with_letters_hanging_from_it_is_no_rule():
    page = np.full((200, 520), 255, np.uint8)
    cv2.line(page, (60, 70), (460, 70), 0, 3)
    for x in range(100, 461, 50):
        cv2.line(page, (x, 70), (x, 125), 0, 3)
        cv2.circle(page, (x - 16, 98), 14, 0, 3)

    mask, _ = inked(page)

    assert mask[70, 60:460].all()


@given(*[st.floats(-0.2, 0.2)] * 2, *[st.floats(-80, 180)] * 2)
def test_straight_lines_cross_where_geometry_says(slope, lean, x, y):
    along = np.linspace(0, 100, 7)
    row = Trace(False, along, y + slope * (along - x), 2, 200, 1)
    column = Trace(True, along, x + lean * (along - y), 2, 200, 1)

    crossings = Crossings.of([row], [column])

    assert np.ravel(crossings) == pytest.approx([x, y, max(-x, x - 100), max(-y, y - 100)], abs=0.1)


def test_a_pencil_point_on_a_rule_is_kept(digits):
    rng = np.random.default_rng(0)
    page = table([["12", "47", "3"], ["85", "", "6"], ["9", "26", "54"]], digits, rng, width=1)
    pencil = np.full_like(page, 255)
    for text, x in (("2", 212), ("5", 258)):
        put(pencil, text, (x, 165), digits, rng)
    cv2.circle(pencil, (235, 187), 3, 0, -1)

    mask, _ = inked(np.minimum(page, 255 - 0.4 * ~pencil).astype(np.uint8))

    assert mask[184:190, 232:238].sum() > 12


def test_stems_one_above_another_are_no_wall(digits):
    rng = np.random.default_rng(0)
    values = [["12", "", "3"], ["85", "", "6"], *[["9", "26", "54"]] * 5]
    page = table(values, digits, rng, width=1, grey=110)
    cv2.line(page, (235, 72), (235, 188), 0, 4)

    _, rules = inked(page)

    assert len(by_direction(rules)[1]) == 4


def test_a_bold_box_under_a_fine_table_keeps_its_walls(digits):
    rng = np.random.default_rng(0)
    page = table([["9", "26", "54"]] * 7, digits, rng, width=1, grey=110)
    page = np.pad(page, ((0, 120), (0, 0)), constant_values=255)
    cv2.rectangle(page, (130, 540), (330, 600), 0, 3)
    put(page, "365", (230, 570), digits, rng)

    mask, _ = inked(page)

    assert mask[545:595, 180:280].any()
    assert not mask[545:595, 125:136].any() and not mask[545:595, 325:336].any()
