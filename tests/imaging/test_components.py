import cv2
import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from glyphwise.imaging.components import find_components


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=14), fill=st.nothing()))
@example(np.random.default_rng(0).random((90, 70)) < 0.42)
@example(np.zeros((3, 4), bool))
def test_components_are_those_of_opencv(mask):
    count, labels = cv2.connectedComponents(mask.astype(np.uint8), connectivity=8)
    expected = []
    for label in range(1, count):
        piece = np.pad(labels == label, 1)
        sides = sum(np.diff(piece, axis=axis).sum() for axis in (0, 1))
        expected.append((np.argwhere(labels == label).tolist(), sides))

    xs, ys, area, sides = find_components(mask)

    pixels = np.split(np.column_stack([ys, xs]), np.cumsum(area))[:-1]
    assert list(zip((each.tolist() for each in pixels), sides, strict=True)) == sorted(expected)
