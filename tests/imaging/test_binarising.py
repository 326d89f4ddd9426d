import cv2
import numpy as np
import pytest
from composing import random_numbers, write

from glyphwise.imaging.masks import ink_mask


@pytest.fixture(scope="module")
def ink(digits):
    """The share of light that the writing takes, from 0 to 1."""
    rng = np.random.default_rng(0)
    return 1 - write(random_numbers(rng, 6, 4), digits, rng, height=40, thinning=0.02) / 255


def scan(*layers):
    light = 220 * np.prod([1 - layer for layer in layers], axis=0)
    return (light + np.random.default_rng(0).normal(0, 2, light.shape)).astype(np.uint8)


def f_measure(mask, truth):
    return 2 * np.sum(mask & truth) / (mask.sum() + truth.sum())


def test_show_through_is_left_out(ink):
    behind = cv2.GaussianBlur(np.roll(ink[:, ::-1], 30, axis=0), (0, 0), 2.5)

    assert f_measure(ink_mask(scan(0.8 * ink, 0.3 * behind)), ink > 0.4) > 0.93


def test_stains_are_left_out_and_the_writing_on_them_is_kept(ink):
    rng, stains = np.random.default_rng(1), np.zeros(ink.shape)
    for x, y in rng.integers(0, ink.shape[::-1], (30, 2)):
        cv2.circle(stains, (x, y), rng.integers(6, 40), 0.35, -1)

    mask = ink_mask(scan(0.8 * ink, cv2.GaussianBlur(stains, (0, 0), 4)))

    assert f_measure(mask, ink > 0.4) > 0.93


def test_pencil_beside_ink_is_no_stain(ink):
    half = ink.shape[1] // 2
    pens = np.where(np.arange(ink.shape[1]) < half, 0.85, 0.25)

    assert f_measure(ink_mask(scan(pens * ink))[:, half:], ink[:, half:] > 0.4) > 0.9


def test_a_large_page_gets_a_mask_of_its_own_size(ink):
    large = cv2.resize(ink, (2501, 1403))

    assert f_measure(ink_mask(scan(0.8 * large)), large > 0.45) > 0.95
