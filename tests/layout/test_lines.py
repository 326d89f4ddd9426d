import cv2
import numpy as np
import pytest
from composing import photograph, random_numbers, write

from glyphwise.imaging.page import find_ink
from glyphwise.imaging.pieces import Pieces
from glyphwise.layout.lines import find_lines


def pieces_a_line(page):
    layout = find_lines(find_ink(page).pieces)
    return [len(line.pieces) for line in layout.lines], len(layout.strays)


@pytest.mark.parametrize("degrees", [-15, 0, 7])
def test_25_skewed_and_indented_lines(digits, degrees):
    rng = np.random.default_rng(0)
    page = write(random_numbers(rng, 25), digits, rng, height=28, leading=1.5, indent=4)

    layout = find_lines(find_ink(photograph(page, rng, degrees=degrees, noise=3)).pieces)

    assert len(layout.lines) == 25
    assert -np.degrees(layout.skew) == pytest.approx(degrees, abs=1)


def test_dots_and_bars_stay_on_the_line_of_their_glyph():
    page = np.full((260, 420), 255, np.uint8)
    for top in (50, 140):
        for left in (40, 160, 280):
            cv2.line(page, (left, top + 14), (left, top + 50), 0, 4)
            cv2.circle(page, (left, top), 3, 0, -1)
            for down in (5, 25, 45):
                cv2.line(page, (left + 35, top + down), (left + 80, top + down), 0, 4)

    assert pieces_a_line(page) == ([15, 15], 0)


def test_a_wide_gap_and_a_faint_word_make_one_line():
    page = np.full((160, 1200), 255, np.uint8)
    for left, grey in [(60, 0), (110, 0), (160, 0), (1000, 190), (1050, 190)]:
        cv2.circle(page, (left, 80), 18, grey, 3)

    assert pieces_a_line(page) == ([5], 0)


def test_a_grid_is_a_stray_and_not_a_line():
    page = np.full((400, 400), 255, np.uint8)
    for place in range(50, 351, 60):
        page[place : place + 2, 50:352] = page[50:352, place : place + 2] = 0

    layout = find_lines(Pieces.of(page == 0, ~page))

    assert (len(layout.lines), len(layout.strays)) == (0, 1)
