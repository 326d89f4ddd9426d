"""Pale ink beside dark ink is read or reported, and show-through is neither."""

import cv2
import numpy as np
import pytest
from composing import photograph
from ruling import put, table

from glyphwise.inputs import as_grey
from glyphwise.recognition.reading import read


def paled(page, share, blur=0.0):
    ink = (255 - page) * share
    return (255 - (cv2.GaussianBlur(ink, (0, 0), blur) if blur else ink)).astype(np.uint8)


def written(samples, rng, *placed):
    page = np.full((420, 760), 255, np.uint8)
    for text, x, y in placed:
        put(page, text, (x, y), samples, rng, thinning=0.03)
    return page


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def dark(plain_digits, rng):
    return written(plain_digits, rng, ("4725 3917", 230, 80), ("2548", 150, 200), ("63", 120, 320))


def test_a_word_in_soft_pencil_is_read(plain_digits, rng, dark):
    pencil = paled(written(plain_digits, rng, ("2734572", 450, 200)), 0.3, blur=1.8)

    text = read(photograph(np.minimum(dark, pencil), rng, noise=2)).text

    assert text == "4725 3917\n2548 2734572\n63"


def test_a_faded_glyph_that_could_show_through_makes_its_line_doubtful(rng, dark):
    ring = cv2.ellipse(np.full_like(dark, 255), (300, 200), (11, 17), 0, 0, 360, 0, 3)

    (page,) = read(photograph(np.minimum(dark, paled(ring, 0.3, 2)), rng, noise=2)).pages

    assert page.text == "4725 3917\n2548\n63"
    assert [len(line.unread) for line in page.lines] == [0, 1, 0]
    x0, y0, x1, y1 = page.lines[1].unread[0]
    assert x0 < 300 < x1 and y0 < 200 < y1


def test_a_faded_glyph_makes_its_cell_doubtful(plain_digits, rng):
    page = table([["12", "47", "3"], ["85", "", ""], ["9", "26", "54"]], plain_digits, rng)
    ring = cv2.ellipse(np.full_like(page, 255), (235, 160), (11, 17), 0, 0, 360, 0, 3)

    (found,) = read(photograph(np.minimum(page, paled(ring, 0.3, 2)), rng, noise=2)).pages[0].tables

    assert [(cell.row, cell.column) for cell in found.cells if cell.unread] == [(1, 1)]


def test_show_through_is_neither_read_nor_reported(plain_digits, rng, dark):
    back = written(plain_digits, rng, *((" 2734 5727 342", 380, y) for y in (140, 260, 380)))

    photo = photograph(np.minimum(dark, paled(back[:, ::-1], 0.25, 2)), rng, noise=2)
    (page,) = read(photo).pages

    assert page.text == "4725 3917\n2548\n63"
    assert not page.unread and not any(line.unread for line in page.lines)


def test_pencil_among_show_through_is_reported(plain_digits, rng, dark):
    back = written(plain_digits, rng, *((" 2734 5727 342", 380, y) for y in (140, 260, 380)))
    pale = np.minimum(back[:, ::-1], written(plain_digits, rng, ("27345", 450, 200)))

    (page,) = read(photograph(np.minimum(dark, paled(pale, 0.25, 2)), rng, noise=2)).pages

    assert [len(line.unread) for line in page.lines] == [0, 1, 0]


def test_a_point_in_pencil_is_no_dust(plain_digits, rng, dark):
    pencil = paled(written(plain_digits, rng, ("37.25", 450, 200)), 0.3)

    assert "2548 37.25" in read(photograph(np.minimum(dark, pencil), rng, noise=2)).text


@pytest.mark.parametrize("desk", [(240, 210, 40), (60, 220, 230), (190, 30, 30)])
def test_a_sheet_on_a_coloured_desk_stays_one_even_grey(desk):
    photo = np.full((600, 800, 3), desk, np.uint8)
    photo[100:500, 130:670] = 220

    grey = as_grey(photo).astype(int)

    assert np.ptp(grey[100:500, 130:670]) < 8
    grey[100:500, 130:670] = grey[0, 0]
    assert np.ptp(grey) < 8
