import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from glyphwise.imaging.distort import random_distortions
from glyphwise.imaging.normalise import normalise
from glyphwise.imaging.tiles import ink_tiles


def seven(size=100, pen=6, margin=20):
    image = np.zeros((size + 2 * margin, size + 2 * margin), np.uint8)
    points = np.array([(0.15, 0), (0.85, 0), (0.4, 1)]) * size + margin
    return cv2.polylines(image, [points.astype(np.int32)], False, 255, pen, cv2.LINE_AA)


def likeness(first, second):
    return np.corrcoef(*normalise(ink_tiles([first, second])).reshape(2, -1))[0, 1]


def test_a_small_glyph_keeps_its_pixels_in_the_middle():
    image = np.zeros((20, 30), np.uint8)
    image[2:8, 21:25] = 100
    expected = np.zeros((32, 32), np.uint8)
    expected[13:19, 14:18] = 255

    np.testing.assert_array_equal(ink_tiles([image])[0], expected)


def test_a_large_glyph_shrinks_as_opencv_averages_areas():
    ink = (np.random.default_rng(0).random((80, 80)) < 0.3).astype(np.uint8) * 255
    averaged = cv2.resize(ink.astype(np.float32), (32, 32), interpolation=cv2.INTER_AREA)

    tile = ink_tiles([np.pad(ink, 9)])[0]

    np.testing.assert_allclose(tile, averaged * 255 / averaged.max(), atol=0.51)


def test_polarity_margin_and_batch_change_nothing(digits):
    images = digits[0][:300]
    changed = [255 - np.pad(image, ((3, 40), (11, 0))) for image in images]

    np.testing.assert_array_equal(ink_tiles(changed), ink_tiles(images))
    np.testing.assert_array_equal(ink_tiles(images[7:8]), ink_tiles(images)[7:8])


def test_samples_and_crops_from_a_page_take_the_same_path():
    np.testing.assert_array_equal(ink_tiles([255 - seven()]), ink_tiles([seven()], is_ink=True))


@pytest.mark.parametrize(("size", "pen"), [(24, 2), (400, 24), (100, 3), (100, 11)])
def test_size_and_pen_hardly_matter(size, pen):
    assert likeness(seven(), seven(size, pen)) > 0.9
    assert likeness(seven(), seven(size, pen)[::-1]) < 0.5


@pytest.mark.parametrize("dirt", ["shadow", "noise", "frame", "speck"])
def test_dirt_is_not_taken_for_ink(dirt):
    photo = 220 - 0.6 * seven(margin=50)
    if dirt == "shadow":
        photo *= np.linspace(0.45, 1, len(photo))
    elif dirt == "noise":
        photo += np.random.default_rng(0).normal(0, 9, photo.shape)
    elif dirt == "frame":
        photo[1:3] = photo[:, :2] = 80
    else:
        photo[190, 195] = 60

    assert likeness(seven(), photo.clip(0, 255).astype(np.uint8)) > 0.95


def test_a_normalised_glyph_is_centred(digits):
    glyphs = normalise(ink_tiles(digits[0][:200]))

    for profile in (glyphs.sum(axis=1), glyphs.sum(axis=2)):
        assert np.abs(profile @ np.arange(32) / profile.sum(axis=1) - 15.5).mean() < 0.5


def test_a_distortion_moves_the_glyph_by_its_share_of_the_frame():
    tiles = ink_tiles([cv2.circle(np.zeros((40, 40), np.uint8), (20, 20), 12, 255, 3)])
    shift = np.zeros((1, 3, 3, 2), np.float32) + np.float32([0.125, 0])

    profile = normalise(tiles, shift)[0].sum(axis=0)

    assert profile @ np.arange(32) / profile.sum() == pytest.approx(15.5 - 2, abs=0.2)


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=70)))
def test_any_image_gives_a_glyph_in_range(image):
    distortions = 5 * random_distortions(1, np.random.default_rng(0))

    glyph = normalise(ink_tiles([image]), distortions)

    assert glyph.min() >= -1e-5 and glyph.max() <= 1 + 1e-5
