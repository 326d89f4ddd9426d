import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from glyphwise.imaging.pieces import Pieces


def pieces_of(mask):
    return Pieces.of(mask, mask * np.uint8(200))


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=14)).filter(np.any))
def test_boxes_and_areas_agree_with_scikit_image(mask):
    pieces = pieces_of(mask)
    measure = pytest.importorskip("skimage.measure", reason="scikit-image is not installed")
    regions = measure.regionprops(measure.label(mask, connectivity=2))

    found = zip(pieces.boxes[:, [1, 0, 3, 2]].tolist(), pieces.area.tolist(), strict=True)
    assert sorted(found) == sorted((list(region.bbox), region.area) for region in regions)


def test_a_bar_has_its_own_length_and_breadth():
    mask = np.zeros((20, 80), bool)
    mask[5:11, 10:70] = True

    assert np.ravel(pieces_of(mask).axes) == pytest.approx([60, 6])


def test_regrouping_cuts_one_piece_and_leaves_out_another():
    mask = np.zeros((9, 20), bool)
    mask[1:3, 2:12] = mask[6:8, 0:20] = True
    pieces = pieces_of(mask)
    pixels = pieces.pixels_of(np.array([1]))

    halves = pieces.regrouped(pixels, (pieces.xs[pixels] < 5).astype(int))

    assert halves.boxes.tolist() == [[5, 6, 20, 8], [0, 6, 5, 8]]
    assert halves.outline.sum() == pytest.approx(pieces.outline[1])
