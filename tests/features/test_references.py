"""The families against scikit-image, OpenCV and scipy."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, stats

from glyphwise.features import HOG, LBP, ContourAngular, Eccentricity, Euler, Holes, Statistics
from glyphwise.imaging.neighbours import STEPS

pytest.importorskip("skimage", reason="scikit-image is not installed")
from skimage.feature import hog, local_binary_pattern
from skimage.measure import euler_number, regionprops


@st.composite
def noise(draw, smallest=2):
    """Grey noise with flat patches, in which ties between pixels are common."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    shape = draw(st.integers(smallest, 40)), draw(st.integers(smallest, 40))
    levels = rng.integers(2, 256, draw(st.sampled_from([2, 3, 200])))
    return rng.choice([0, 255, *levels], shape).astype(np.uint8)


@pytest.fixture
def samples(digits):
    return digits[0][:60]


def one(transformer, image):
    return transformer.set_params(as_given=True).fit_transform([image])[0]


def test_hog_of_digits(samples):
    expected = [hog(image, 4, (6, 6), (2, 2)) for image in samples]
    assert_allclose(HOG(as_given=True).fit_transform(samples), expected, atol=1e-5)


@given(noise(smallest=18), st.integers(2, 36), st.integers(2, 6), st.integers(1, 3))
def test_hog_with_any_options(image, orientations, cell, block):
    ours = one(HOG(orientations=orientations, cell=cell, block=block), image)
    assert_allclose(ours, hog(image, orientations, (cell, cell), (block, block)), atol=1e-5)


@pytest.mark.parametrize("method", ["nri_uniform", "uniform", "default"])
@pytest.mark.parametrize(("points", "radius"), [(4, 1), (4, 2), (8, 1), (8, 3)])
def test_lbp_of_digits(samples, points, radius, method):
    transformer = LBP(points=points, radius=radius, method=method, as_given=True)
    ours = transformer.fit_transform(samples).reshape(len(samples), 2, 2, -1)

    codes = np.array([local_binary_pattern(image, points, radius, method) for image in samples])
    is_pattern = codes.reshape(-1, 2, 14, 2, 14, 1) == np.arange(ours.shape[3])
    assert_allclose(ours, is_pattern.mean(axis=(2, 4)), atol=1e-6)


@given(noise(), st.sampled_from([4, 8]), st.integers(1, 8))
def test_lbp_of_noise(image, points, radius):
    ours = one(LBP(points=points, radius=radius, rows=1, columns=1), image)
    codes = local_binary_pattern(image, points, radius, "nri_uniform").astype(int)
    assert_allclose(ours, np.bincount(codes.ravel(), minlength=len(ours)) / image.size, atol=1e-6)


@given(noise())
def test_euler_numbers(image):
    assert one(Euler(), image).tolist() == [euler_number(image > 127, way) for way in (1, 2)]


def test_eccentricity(samples):
    expected = [regionprops((image > 127).astype(int))[0].eccentricity for image in samples]
    assert_allclose(Eccentricity(as_given=True).fit_transform(samples)[:, 0], expected, atol=1e-6)


@given(noise())
def test_holes(image):
    filled = ndimage.binary_fill_holes(image > 127)
    inside = filled & (image <= 127)
    expected = ndimage.label(inside)[1], inside.sum() / max(1, filled.sum())
    assert_allclose(one(Holes(), image), expected, atol=1e-6)


@given(noise())
def test_contour_counts_equal_those_of_traced_contours(image):
    steps, turns = np.zeros((4, 4, 8)), np.zeros((8, 8))
    ink = (image > 127).astype(np.uint8)
    for contour in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(points := contour[:, 0, ::-1]) > 1:
            chain = [STEPS.index(tuple(step)) for step in np.roll(points, -1, axis=0) - points]
            np.add.at(steps, (*(points * 4 // image.shape).T, chain), 1)
            np.add.at(turns, (np.roll(chain, 1), chain), 1)

    assert_array_equal(one(ContourAngular(), image), np.append(steps, turns))


def test_moments_of_the_whole_glyph(samples):
    image = (samples[0] > 127).astype(np.uint8)
    places = np.argwhere(image)
    shape = stats.skew(places), stats.kurtosis(places, fisher=False)
    expected = np.hstack([places.std(axis=0) / 28, np.corrcoef(places.T)[0, 1], *shape])
    assert_allclose(one(Statistics(), image)[-7:], expected, atol=1e-5)
