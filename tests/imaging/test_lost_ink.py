"""Writing that is easily taken for something else is still ink."""

import cv2
import numpy as np
import pytest

from glyphwise.imaging.masks import ink_mask
from glyphwise.imaging.page import find_ink


def rings(shape, centres, radius=16, pen=4):
    drawn = np.zeros(shape, np.uint8)
    for centre in centres:
        cv2.circle(drawn, centre, radius, 1, pen)
    return drawn > 0


def shot(page, noise=2):
    grainy = cv2.GaussianBlur(page.astype(np.float32), (0, 0), 0.7)
    grainy += np.random.default_rng(0).normal(0, noise, page.shape)
    return np.clip(grainy, 0, 255).astype(np.uint8)


def test_a_glyph_in_the_shadow_of_a_finger():
    ink = rings((600, 800), [(x, y) for x in range(100, 701, 100) for y in (120, 240)])
    shade = np.ones(ink.shape, np.float32)
    shade[380:, 250:560] = shade[90:380, 388:412] = 0.5

    found = ink_mask(shot(np.where(ink, 30, 220) * cv2.GaussianBlur(shade, (0, 0), 2)))

    assert found[:, 370:430][ink[:, 370:430]].mean() > 0.8
    assert found[~ink].sum() < 0.2 * ink.sum()


def test_pencil_in_the_corner_of_a_sheet_on_a_dark_desk():
    dark = rings((1000, 800), [(x, y) for x in range(200, 601, 80) for y in (300, 400)], pen=2)
    faint = rings(dark.shape, [(668, 868)], pen=2)
    page = np.random.default_rng(1).normal(35, 14, dark.shape)
    page[200:900, 100:700] = np.select([dark, faint], [110, 145], 190)[200:900, 100:700]

    assert ink_mask(shot(page))[faint].mean() > 0.7


@pytest.mark.parametrize(("row", "kept"), [(118, True), (330, False)])
def test_a_free_line_is_ink_only_if_letters_hang_from_it(row, kept):
    ink = rings((400, 600), [(x, 150) for x in range(150, 451, 60)], radius=22)
    page = np.where(ink, 30, 220)
    page[row : row + 4, 120:480] = 30

    assert ink_mask(shot(page))[row + 1, 130:470].mean() == kept


def test_a_free_headline_under_the_line_before_is_no_underline():
    ink = rings((400, 600), [(x, y) for x in (240, 300, 360) for y in (78, 148)], radius=22)
    page = np.where(ink, 30, 220)
    page[116:120, 215:385] = 30

    assert ink_mask(shot(page))[117, 220:380].all()


def test_a_crayon_stroke_is_one_solid_piece():
    ink = rings((700, 700), [(350, 350)], radius=220, pen=44)
    holes = np.random.default_rng(0).random((234, 234)).repeat(3, 0).repeat(3, 1)[:700, :700] < 0.15

    pieces = find_ink(shot(np.where(ink & ~holes, 40, 230))).pieces

    assert len(pieces) == 1
    assert pieces.pen == pytest.approx(44, rel=0.3)


def test_a_glyph_that_encloses_a_part_of_itself_keeps_its_outside():
    page = np.full((200, 500), 220, np.uint8)
    for x in (60, 160):
        cv2.rectangle(page, (x, 60), (x + 70, 130), 30, 2)
        cv2.rectangle(page, (x + 22, 82), (x + 48, 108), 30, 2)

    assert ink_mask(shot(page))[page < 100].mean() > 0.9
