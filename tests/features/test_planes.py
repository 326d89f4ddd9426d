import numpy as np
import pytest
from scipy import ndimage

from glyphwise.features.directions import STROKE_LENGTH, describe_directions
from glyphwise.features.planes import direction_planes, gaussian_pools


def test_planes_match_a_split_of_scipys_sobel_by_angle():
    ink = np.random.default_rng(0).random((3, 9, 14), np.float32)
    rows, columns = gaussian_pools(9, 3), gaussian_pools(14, 5)
    planes = direction_planes(ink, rows, columns)

    for index, image in enumerate(ink):
        gx, gy = (ndimage.sobel(image, axis, mode="constant") for axis in (1, 0))
        for direction in range(8):
            apart = np.abs(np.angle((gx + 1j * gy) * np.exp(-1j * direction * np.pi / 4)))
            # The law of sines, in the parallelogram of two neighbouring directions.
            share = np.sin(np.maximum(np.pi / 4 - apart, 0)) / np.sin(np.pi / 4)
            expected = rows @ (np.hypot(gx, gy) * share) @ columns.T
            np.testing.assert_allclose(planes[:, direction, :, index], expected, atol=1e-5)


def test_a_row_does_not_depend_on_its_batch_or_on_contrast():
    glyphs = np.random.default_rng(0).random((70, 32, 32), np.float32)
    rows = describe_directions(glyphs)

    np.testing.assert_allclose(describe_directions(glyphs[41:42] / 4)[0], rows[41], atol=1e-5)
    assert np.linalg.norm(rows[:, :STROKE_LENGTH], axis=1) == pytest.approx(1, abs=1e-4)


def test_a_blank_glyph_is_all_zeros():
    assert not describe_directions(np.zeros((1, 32, 32), np.float32)).any()
