import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

from glyphwise.imaging import cleanup
from glyphwise.imaging.framing import resize, standard_glyphs
from glyphwise.imaging.thinning import skeletons
from glyphwise.imaging.tiles import ink_tiles


def block(top, bottom, left, right):
    glyphs = np.zeros((1, 64, 64), np.uint8)
    glyphs[0, top:bottom, left:right] = 255
    return glyphs


def box(glyphs):
    rows, columns = np.nonzero(glyphs[0] > 127)
    return rows.min(), rows.max() + 1, columns.min(), columns.max() + 1


@pytest.mark.parametrize("size", [8, 20, 32, 56, 64])
def test_a_box_of_any_size_fills_the_frame_and_keeps_its_shape(size):
    assert_allclose(box(standard_glyphs(block(0, size, 0, size // 2))), (4, 60, 18, 46), atol=1)


@pytest.mark.parametrize("side", [24, 60, 130, 500])
@pytest.mark.parametrize("frame", [32, 64])
def test_a_hairline_ring_beside_a_blot_stays_closed(side, frame):
    image = np.full((side, side), 255, np.uint8)
    cv2.circle(image, (side // 2, side // 3), side // 4, 0, 1)
    cv2.circle(image, (side // 5, side * 4 // 5), side // 20, 0, -1)

    ink = resize(standard_glyphs(ink_tiles([image], side=64)), (frame, frame))[0] > 127

    measure = pytest.importorskip("skimage.measure", reason="scikit-image is not installed")
    assert (measure.label(ink).max(), measure.euler_number(ink)) == (2, 1)


def test_resizing_averages_areas():
    glyphs = np.array([[[90, 0, 30], [0, 0, 30]]], np.uint8)
    assert resize(glyphs, (1, 2)).tolist() == [[[30, 20]]]
    assert_array_equal(resize(glyphs, (4, 6))[0], np.kron(glyphs[0], np.ones((2, 2))))


def test_erosion_then_dilation_removes_a_speck():
    eroded = cleanup.erode(block(10, 20, 10, 20) | block(40, 42, 40, 42))

    assert_array_equal(eroded, block(11, 19, 11, 19))
    assert_array_equal(cleanup.dilate(eroded, size=3), block(10, 20, 10, 20))
    assert np.count_nonzero(cleanup.dilate(eroded)) == 81


def test_filters_do_not_reach_into_the_next_glyph():
    glyphs = np.concatenate([block(0, 64, 0, 64), block(0, 0, 0, 0)])
    assert not cleanup.dilate(glyphs, size=15)[1].any()


def test_smoothing_fills_a_pinhole_and_shaves_a_burr():
    rough = (block(10, 20, 10, 20) ^ block(15, 16, 15, 16)) | block(9, 10, 15, 16)
    assert_array_equal(cleanup.smooth(rough), cleanup.smooth(block(10, 20, 10, 20)))


def test_centring_moves_the_centroid_and_loses_no_ink():
    (glyph,) = cleanup.centre(block(4, 60, 4, 12) | block(52, 60, 4, 60))

    assert_allclose(ndimage.center_of_mass(glyph), 31.5, atol=0.1)
    top, bottom, left, right = box(glyph[None])
    assert (top, right, bottom - top) == (4, 60, right - left)


def test_deslanting_stands_a_stroke_up():
    leaning = block(0, 0, 0, 0)
    for y in range(4, 60):
        leaning[0, y, 40 - y // 2 : 46 - y // 2] = 255

    assert box(cleanup.deslant(leaning)) == (4, 60, 29, 35)


def test_stretching_fills_the_frame():
    assert box(cleanup.stretch(block(4, 60, 20, 40))) == (4, 60, 4, 60)


def test_thinning_redraws_a_stroke_with_one_pen():
    for pen in (1, 3):
        assert np.count_nonzero(cleanup.thin(block(4, 60, 20, 31), pen=pen)[0, 30]) == pen


@given(st.integers(0, 999), st.floats(0.2, 0.9))
def test_skeletons_equal_scikit_images(seed, share):
    ink = np.random.default_rng(seed).random((3, 17, 23)) < share
    morphology = pytest.importorskip("skimage.morphology", reason="scikit-image is not installed")
    assert_array_equal(skeletons(ink), [morphology.thin(glyph) for glyph in ink])
