import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from glyphwise.errors import InputError, ModelFileError
from glyphwise.features import GlyphFeatures
from glyphwise.features.describer import Describer
from glyphwise.features.family_describer import FamilyDescriber
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.modelfile import load_part, save_part


def test_a_saved_describer_gives_the_transformers_rows(tmp_path, digits):
    spec, cleanup, images = "hog+hotspot(directions=8)", "erode+dilate(size=3)", digits[0][:40]
    save_part(FamilyDescriber(spec, cleanup, 128), tmp_path / "part.gw")

    describer = load_part(tmp_path / "part.gw", Describer)

    expected = GlyphFeatures(spec, cleanup=cleanup, side=128).fit_transform(images)
    assert_array_equal(describer(ink_tiles(images, side=describer.side)), expected)
    assert describer(np.zeros((0, 128, 128), np.uint8)).shape == (0, 600) == (0, describer.length)


def test_eigenglyphs_ask_for_a_pca_of_their_columns():
    assert FamilyDescriber("hog").reductions == ()
    assert FamilyDescriber("euler+eigenglyphs(components=9, size=10)+lbp").reductions == (
        ("eigenglyphs", slice(2, 102), 9),
    )


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("spec", "hgo+lbp", "did you mean 'hog'"),
        ("spec", "", "expected a name"),
        ("spec", "hog,lbp", "alternatives"),
        ("spec", "hog(lbp)", "takes name=value"),
        ("spec", "hog(cells=3)", "did you mean 'cell'"),
        ("spec", "hog(cell=0)", "from 2 to 64, not 0"),
        ("spec", "hog(cell=4.0)", "whole number"),
        ("spec", "hog(cell=None)", "whole number"),
        ("spec", "hog(block=True)", "whole number"),
        ("spec", "hog(cell=30)", "does not fit"),
        ("spec", "hog(size=128, cell=2, block=4, orientations=36)", "past the limit"),
        ("spec", "pixels(size=100000)", "from 4 to 128"),
        ("spec", "hotspot(directions=5)", "4 or 8"),
        ("spec", "eigenglyphs(size=4)", "cannot give 50"),
        ("spec", "+".join(["euler"] * 33), "at most 32"),
        ("cleanup", "center", "did you mean 'centre'"),
        ("cleanup", "dilate(size=9999)", "from 1 to 15"),
        ("cleanup", "+".join(["thin"] * 9), "at most 8"),
        ("side", 10**6, "from 16 to 256"),
    ],
)
def test_absurd_settings_are_refused_when_made_and_when_loaded(tmp_path, field, value, message):
    with pytest.raises(InputError, match=re.escape(message)):
        FamilyDescriber(**{"spec": "hog", field: value})
    damaged = FamilyDescriber("hog")
    object.__setattr__(damaged, field, value)
    save_part(damaged, tmp_path / "part.gw")

    with pytest.raises(ModelFileError, match=f"damaged model.*{re.escape(message)}"):
        load_part(tmp_path / "part.gw", Describer)
