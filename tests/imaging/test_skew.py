import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwise.imaging.skew import find_skew, level


@given(st.floats(-16, 16))
def test_the_angle_of_rows_of_points_is_found(degrees):
    rng = np.random.default_rng(0)
    along = np.cumsum(rng.uniform(20, 40, (5, 14)), axis=1)
    across = 50 * np.arange(5)[:, None] + rng.normal(0, 1, along.shape)
    xs, ys = level(along.ravel(), across.ravel(), -np.radians(degrees))

    assert np.degrees(find_skew(xs, ys, 30)) == pytest.approx(degrees, abs=1)


def test_two_glyphs_are_no_evidence_of_skew():
    assert find_skew(np.array([0, 40]), np.array([0, 10]), 30) == 0
