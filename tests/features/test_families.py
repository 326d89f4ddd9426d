"""What holds for every family in the registry."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from glyphwise.errors import InputError
from glyphwise.features import FAMILIES, GlyphFeatures
from glyphwise.features.options import options_of
from glyphwise.features.recipe import Recipe
from glyphwise.grammar import Spec
from glyphwise.imaging.cleanup import STEPS
from glyphwise.imaging.tiles import ink_tiles

every_family = pytest.mark.parametrize("name", FAMILIES)
EVERYTHING = "+".join(FAMILIES)
CHANGES = {
    "rotation": lambda images: np.rot90(images, axes=(1, 2)),
    "mirroring": lambda images: images[:, :, ::-1],
    "left-right mirroring": lambda images: images[:, :, ::-1],
    "up-down mirroring": lambda images: images[:, ::-1],
}


def odd_glyphs(side):
    glyphs = np.zeros((7, side, side), np.uint8)
    glyphs[1], glyphs[2, 3, 4], glyphs[3, -1, -1], glyphs[4, 5], glyphs[5, :, 0] = [255] * 5
    glyphs[6, 2, 2] = 3
    return glyphs


@pytest.fixture
def samples(digits):
    return digits[0][:70]


@every_family
def test_lengths_and_names_are_as_registered(name, samples):
    transformer = GlyphFeatures(name)

    rows = transformer.fit_transform(samples)

    assert (rows.shape, rows.dtype) == ((70, FAMILIES[name].length), np.float32)
    assert len(set(transformer.get_feature_names_out())) == FAMILIES[name].length


def test_the_papers_sets_have_the_papers_lengths():
    vspca = "eccentricity+euler+row-histogram+column-histogram+hog+lbp+statistics"
    specs = vspca, "projections+primitives", "reservoir+holes+max-profile"
    assert [Recipe(spec).length for spec in specs] == [613, 116, 10]


@pytest.mark.parametrize("as_given", [False, True])
def test_blank_full_and_one_pixel_images_give_numbers(as_given):
    assert np.isfinite(
        GlyphFeatures(EVERYTHING, as_given=as_given).fit_transform(odd_glyphs(28))
    ).all()


@pytest.mark.parametrize("cleanup", ["", *STEPS, "erode(size=15)+centre+thin+deslant"])
def test_blank_full_and_one_pixel_tiles_give_numbers(cleanup):
    assert np.isfinite(Recipe(EVERYTHING, cleanup)(odd_glyphs(64))).all()


@every_family
def test_margin_polarity_and_batch_change_nothing(name, samples):
    transformer = GlyphFeatures(name).fit(samples)
    moved = [255 - np.pad(image, ((at, 3), (40, at))) for at, image in enumerate(samples[:9])]

    expected = transformer.transform(samples)[:9]

    assert_allclose(transformer.transform(moved), expected, atol=1e-4)
    assert_allclose(transformer.transform(samples[8:9]), expected[8:], atol=1e-4)


@every_family
@pytest.mark.parametrize("zoom", [2, 7])
def test_size_changes_little(name, zoom, samples):
    transformer = GlyphFeatures(name).fit(samples)
    large = [cv2.resize(image, None, fx=zoom, fy=zoom) for image in samples]

    rows = transformer.transform(samples)

    drift = np.median(np.linalg.norm(transformer.transform(large) - rows, axis=1))
    assert drift < 0.3 * np.linalg.norm(rows - rows[::-1], axis=1).mean()


@pytest.mark.parametrize(
    ("name", "change"), [(name, way) for name in FAMILIES for way in FAMILIES[name].invariances]
)
def test_registered_invariances_hold(name, change, samples):
    transformer = GlyphFeatures(name, as_given=True).fit(samples)
    changed = transformer.transform(CHANGES[change](samples))
    assert_allclose(changed, transformer.transform(samples), atol=1e-5)


def specs(name, options):
    values = {key: st.sampled_from(option.allowed) for key, option in options.items()}
    return st.fixed_dictionaries(values).map(lambda chosen: str(Spec(name, (), chosen)))


@every_family
@given(data=st.data())
def test_any_allowed_options_give_named_numbers_or_a_refusal(name, data, digits):
    spec = data.draw(specs(name, FAMILIES[name].options))
    step = data.draw(st.sampled_from(list(STEPS)))
    cleanup, side = data.draw(specs(step, options_of(STEPS[step]))), data.draw(st.integers(16, 256))
    try:
        recipe = Recipe(spec, cleanup, side)
    except InputError:
        assert name in ("hog", "lbp", "eigenglyphs")
        return

    rows = recipe(ink_tiles(digits[0][:2], side=side))

    assert np.isfinite(rows).all()
    assert rows.shape == (2, len(recipe.names))


def test_joined_families_stand_side_by_side(samples):
    parts = ["hog", "projections", "eigenglyphs(components=3)", "hog(cell=9)", "primitives"]
    joined = GlyphFeatures("+".join(parts))

    rows = joined.fit_transform(samples)

    assert_array_equal(rows, np.hstack([GlyphFeatures(p).fit_transform(samples) for p in parts]))
    assert joined.get_feature_names_out()[464:466].tolist() == [
        "eigenglyphs_component2",
        "hog2_row0_col0_cell0_bin0",
    ]


def test_families_load_on_use_and_without_scikit_learn():
    program = f"""
import sys, numpy
from glyphwise.features.family_describer import FamilyDescriber
assert not [name for name in sys.modules if name.startswith("glyphwise.features.families")]
sys.modules["sklearn"] = sys.modules["scipy"] = None
FamilyDescriber({EVERYTHING!r}, {"+".join(STEPS)!r})(numpy.eye(64, dtype="uint8")[None] * 255)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
