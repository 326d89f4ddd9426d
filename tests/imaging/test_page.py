import cv2
import numpy as np
import pytest
from composing import photograph
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from glyphwise.imaging.page import find_ink


def rings(count=4, shape=(240, 400)):
    page = np.full(shape, 255, np.uint8)
    for index in range(count):
        cv2.circle(page, (80 * (index + 1), 120), 22, 0, 4)
    return page


def overlap_with(grey, truth):
    pieces, found = find_ink(grey).pieces, np.zeros_like(truth)
    found[pieces.ys, pieces.xs] = True
    return (found & truth).sum() / (found | truth).sum()


@pytest.mark.parametrize(
    "camera",
    [{}, {"inverted": True}, {"shadow": 0.5, "noise": 3}, {"noise": 20}, {"jpeg": 20, "blur": 1}],
    ids=str,
)
def test_the_ink_is_found_under_any_light(camera):
    page = rings()

    assert overlap_with(photograph(page, np.random.default_rng(0), **camera), page == 0) > 0.75


@pytest.mark.parametrize("desk", [0, 60, 140, 255])
@pytest.mark.parametrize("count", [1, 4])
def test_neither_the_desk_nor_the_sheet_is_ink(desk, count):
    photo = photograph(rings(count), np.random.default_rng(0), desk=desk, degrees=6, noise=3)

    assert find_ink(photo).pieces.extent.tolist() == pytest.approx([49] * count, abs=3)


def test_writing_in_a_deep_shadow_is_kept():
    photo = photograph(rings(), np.random.default_rng(0), desk=30, noise=1)
    photo[:, : photo.shape[1] // 2] //= 3

    assert len(find_ink(photo).pieces) == 4


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("camera", [{}, {"noise": 12}, {"desk": 40, "noise": 3}], ids=str)
def test_a_blank_page_has_no_ink(camera, seed):
    photo = photograph(rings(0), np.random.default_rng(seed), **camera)

    assert len(find_ink(photo).pieces) == 0


@pytest.mark.parametrize("scale", [1, 3, 8])
@pytest.mark.parametrize("inverted", [False, True])
def test_a_tightly_cropped_glyph_is_kept_whole(digits, scale, inverted):
    rng, overlaps = np.random.default_rng(0), []
    for image in digits[0][:30]:
        large = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        x, y, width, height = cv2.boundingRect((large > 100).view(np.uint8))
        glyph = large[y : y + height, x : x + width]
        photo = photograph(255 - glyph, rng, noise=2, inverted=inverted)
        overlaps.append(overlap_with(photo, glyph > 100))

    assert np.mean(np.array(overlaps) > 0.7) >= 0.85


def test_a_dot_survives_despeckling_and_a_speck_does_not():
    page = rings(2)
    cv2.circle(page, (120, 140), 3, 0, -1)
    page[30, 300] = 0

    assert sorted(find_ink(page).pieces.extent.tolist()) == [7, 49, 49]


def test_boxes_are_in_the_pixels_of_a_large_page():
    page = np.full((3000, 4000), 230, np.uint8)
    cv2.circle(page, (3000, 1000), 94, 20, 12)

    assert find_ink(page).box([0]) == pytest.approx((2900, 900, 3101, 1101), abs=3)


def test_a_crop_holds_only_its_own_pieces():
    page = rings(1)
    cv2.circle(page, (80, 120), 5, 0, -1)
    ink = find_ink(page)

    ring, both = ink.crop([int(ink.pieces.area.argmax())]), ink.crop([0, 1])

    assert ring[26, 26] == 0
    assert both[26, 26] > 200


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=40)))
def test_any_image_gives_pieces_inside_it(grey):
    ink = find_ink(grey)

    for piece in range(len(ink.pieces)):
        x0, y0, x1, y1 = ink.box([piece])
        assert 0 <= x0 < x1 <= grey.shape[1]
        assert 0 <= y0 < y1 <= grey.shape[0]
