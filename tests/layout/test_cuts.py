import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from glyphwise.layout.cuts import find_cuts

HEIGHT, PEN = 50, 4


def sliced(ink):
    """Give the slice of each pixel as an image, with -1 for paper, and the ink each cut crosses."""
    ys, xs = np.nonzero(ink)
    slices, crossed = find_cuts(xs.astype(float), ys.astype(float), ink[ys, xs], HEIGHT, PEN)
    image = np.full(ink.shape, -1)
    image[ys, xs] = slices
    return image, crossed


def strokes(*paths):
    ink = np.zeros((70, 110), np.uint8)
    return cv2.polylines(ink, [np.array(path) for path in paths], False, 255, PEN)


def test_a_bridge_between_two_stems_is_cut():
    stems = strokes([(20, 10), (20, 60)], [(50, 10), (50, 60)])

    image, crossed = sliced(stems | strokes([(20, 35), (50, 35)]))

    assert image[10:60, 20].max() < image[10:60, 50].min()
    assert PEN <= crossed.min() <= 1.5 * PEN


def test_a_cut_winds_between_glyphs_that_no_straight_line_parts():
    seven = strokes([(10, 10), (60, 10)], [(25, 10), (15, 60)])
    hook = strokes([(40, 60), (80, 60)], [(72, 12), (72, 60)])

    image, _ = sliced(seven | hook | strokes([(60, 10), (72, 12)]))

    assert image[10, 50] < image[60, 45]


def test_a_lone_stroke_or_a_dash_is_not_cut():
    for path in ([(20, 10), (24, 60)], [(10, 30), (90, 32)]):
        image, crossed = sliced(strokes(path))

        assert (image.max(), len(crossed)) == (0, 0)


@given(st.lists(st.tuples(st.integers(0, 109), st.integers(0, 69)), min_size=2, max_size=8))
def test_the_slices_of_any_stroke_hold_all_its_ink_and_never_cross(points):
    ink = strokes(points)

    image, crossed = sliced(ink)

    assert np.array_equal(image >= 0, ink > 0)
    assert image.max() <= len(crossed)
    assert all((np.diff(row[row >= 0]) >= 0).all() for row in image)
