import numpy as np
import pytest

from glyphwise.exports.feature_pictures import draw_features
from glyphwise.features import FAMILIES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def ring():
    distance = np.hypot(*(np.indices((40, 40)) - 19.5))
    return (np.abs(distance - 14) < 2).astype(np.uint8)


@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_draws_a_glyph_and_a_blank(name):
    drawn, blank = (draw_features(image, name) for image in (ring(), np.zeros((9, 9), np.uint8)))

    assert drawn.size == blank.size
    assert drawn.tobytes() != blank.tobytes()


def test_a_hole_is_shaded_and_the_paper_around_it_is_not():
    picture = draw_features(ring(), "holes")

    red, _, blue = picture.getpixel((132, 153))
    assert blue > red + 50
    assert picture.getpixel((20, 40)) == (245, 245, 245)
