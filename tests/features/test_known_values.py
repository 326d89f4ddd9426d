"""Each family on a drawn shape, against values worked out on paper."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glyphwise.features import GlyphFeatures


def drawn(*rows):
    return np.array([[255 * (cell == "#") for cell in row] for row in rows], np.uint8)


def described(spec, image):
    """Give the values by their names, less the family's."""
    transformer = GlyphFeatures(spec, as_given=True)
    values = transformer.fit_transform([image])[0].tolist()
    names = [name.partition("_")[2] for name in transformer.get_feature_names_out()]
    return dict(zip(names, values, strict=True))


def assert_only(values, expected):
    assert values == pytest.approx(dict.fromkeys(values, 0) | expected, abs=1e-5)


CUP = drawn(
    ".......",
    ".#.....",
    ".#...#.",
    ".#.#.#.",
    ".#####.",
    ".......",
)


def test_diagonal_is_zone_ink_over_19():
    image = np.zeros((90, 60), np.uint8)
    image[10:20, 20:30], image[80, :5] = 255, 255

    full, part = 100 / 19, 5 / 19
    means = {"mean_row1": full / 6, "mean_row8": part / 6}
    means |= {"mean_col2": full / 9, "mean_col0": part / 9}
    assert_only(described("diagonal", image), {"row1_col2": full, "row8_col0": part, **means})


def test_hotspot_measures_to_a_bar():
    image = np.zeros((40, 40), np.uint8)
    image[:, 20] = 255

    values = described("hotspot(directions=8)", image)

    # The points are at 4, 12, 20, 28 and 36.
    assert [values[f"row2_col{at}_e"] for at in range(5)] == [16, 8, 0, 20, 20]
    assert [values[f"row2_col{at}_w"] for at in range(5)] == [20, 20, 0, 8, 16]
    assert values["row2_col1_ne"] == pytest.approx(8 * 2**0.5)
    assert values["row0_col1_ne"] == values["row2_col1_n"] == values["row2_col0_se"] == 20


def test_a_cup_holds_water_up_to_its_lower_rim():
    assert_only(described("reservoir", CUP), {"top": 5 / 20})
    assert_only(described("reservoir", np.rot90(CUP)), {"left": 5 / 20})
    assert_only(described("reservoir", np.rot90(CUP, 2)), {"bottom": 5 / 20})
    assert_only(described("reservoir", np.rot90(CUP, 3)), {"right": 5 / 20})


def test_water_drains_between_two_strokes():
    assert_only(described("reservoir", drawn("#.#", "#.#", "#.#")), {})


def test_max_profile_of_a_cup():
    assert_only(described("max-profile", CUP), {"right": 4 / 5, "top": 3 / 4})


def test_distance_profile_of_a_cup():
    left, right = [7, 1, 1, 1, 1, 7], [7, 5, 1, 1, 1, 7]
    top, bottom = [6, 1, 4, 3, 4, 2, 6], [6, 1, 1, 1, 1, 1, 6]
    assert list(described("distance-profile", CUP).values()) == left + right + top + bottom


def test_holes_of_an_eight_and_of_a_ring_closed_at_corners():
    eight = drawn("####", "#..#", "####", "#.##", "####")
    assert_only(described("holes", eight), {"count": 2, "density": 3 / 20})
    assert_only(described("holes", drawn(".#.", "#.#", ".#.")), {"count": 1, "density": 1 / 5})
    assert_only(described("holes", CUP), {})


def test_euler_numbers_of_a_ring_closed_at_corners():
    assert described("euler", drawn(".#.", "#.#", ".#.")) == {"4": 4, "8": 0}


def test_contour_of_a_block():
    values = described("contour-angular(grid=1)", drawn("####", "####", "####"))

    steps = {"row0_col0_e": 3, "row0_col0_n": 2, "row0_col0_w": 3, "row0_col0_s": 2}
    straight = {"turn_e_e": 2, "turn_n_n": 1, "turn_w_w": 2, "turn_s_s": 1}
    corners = {"turn_e_n": 1, "turn_n_w": 1, "turn_w_s": 1, "turn_s_e": 1}
    assert_only(values, steps | straight | corners)


def test_centroid_zones_of_four_dots():
    image = np.zeros((10, 8), np.uint8)
    image[::8, ::6] = 255

    values = described("centroid-zones(rows=2, columns=1)", image)

    # The dots are the corners of a box of 8 by 6.
    to_glyph = {"glyph_row0_col0": 5, "glyph_row1_col0": 5}
    assert_only(values, to_glyph | {"zone_row0_col0": 3, "zone_row1_col0": 3})


def test_peaks_of_an_upright_stroke():
    image = np.zeros((50, 50), np.uint8)
    image[10:20, 30] = 255

    # r = y sin(angle): all ten in one bin at 0 degrees, and two in a bin at each slope but 90.
    assert_only(described("hough", image), {"row1_col3": (10 + 2 + 2 + 1 + 2 + 2) / 6})
    assert_only(described("four-view", image), {"row1_col3": (1 + 10 + 1 + 1) / 4})


def test_projections_of_two_dots():
    image = np.zeros((16, 16), np.uint8)
    image[7, 12] = image[12, 3] = 255

    first = {"row7": 1, "col12": 1, "falling_line10": 1, "rising_line9": 1, "sector_e": 1}
    second = {"row12": 1, "col3": 1, "rising_line5": 1, "sector_sw": 1}
    assert_only(described("projections", image), first | second)


def test_histograms_and_pixels_of_a_cup():
    assert list(described("row-histogram", CUP).values()) == [0, 1, 2, 3, 5, 0]
    assert list(described("column-histogram", CUP).values()) == [0, 4, 1, 2, 1, 3, 0]
    assert list(described("pixels", CUP).values()) == (CUP / 255).ravel().tolist()


def test_primitives_of_a_bar():
    image = np.zeros((16, 16), np.uint8)
    image[:, 3:5] = 255
    across = np.exp(-(((np.arange(8) - 3.5) / 8 / 0.12) ** 2) / 2)
    cosine = (across[3] + across[4]) / 2**0.5 / np.linalg.norm(across)

    values = described("primitives", image)

    assert values["upright_row1_col0_line"] == pytest.approx(cosine)
    assert values["upright_row1_col2_line"] == 0
    assert described("primitives", image.T)["turned_row1_col0_line"] == pytest.approx(cosine)


def test_primitives_tell_the_arcs_apart():
    image = np.zeros((16, 16), np.uint8)
    image[range(8), [5, 3, 2, 2, 2, 2, 3, 5]] = 255

    values = described("primitives", image)

    left, line, right = (
        values[f"upright_row0_col0_{stroke}"] for stroke in ("left-arc", "line", "right-arc")
    )
    assert left > line > right


def test_eccentricity_of_a_rectangle():
    # The variance of n pixels in a row is (n^2 - 1) / 12.
    assert described("eccentricity", drawn(*["#####"] * 3))[""] == pytest.approx(
        (1 - 8 / 24) ** 0.5
    )
    assert described("eccentricity", drawn(*["###"] * 3))[""] == 0


def test_statistics_of_two_dots():
    values = described("statistics(grid=1)", drawn("#...", "....", "..#.", "...."))

    zone = {"mean": 1 / 8, "deviation": 7**0.5 / 8, "y": -1 / 8, "x": -1 / 8}
    whole = {"mean": 1 / 8, "y": -1 / 8, "x": -1 / 8, "spread-y": 1 / 4, "spread-x": 1 / 4}
    whole |= {"correlation": 1, "kurtosis-y": 1, "kurtosis-x": 1}
    expected = {f"{name}_row0_col0": value for name, value in zone.items()}
    assert_only(values, expected | {f"whole_{name}": value for name, value in whole.items()})


def test_hog_of_an_upright_edge():
    values = described("hog(cell=2)", drawn(*["..##"] * 4))

    assert_only(values, {f"row0_col0_cell{cell}_bin0": 0.5 for cell in range(4)})


def test_lbp_of_a_dot():
    spec = "lbp(radius=1, method=default, rows=1, columns=1)"

    # Nothing around the dot is as dark, and everything around paper is.
    expected = {"row0_col0_pattern0": 1 / 9, "row0_col0_pattern15": 8 / 9}
    assert_only(described(spec, drawn("...", ".#.", "...")), expected)


def test_eigenglyphs_of_two_kinds_of_glyph():
    images = np.array([drawn("##", ".."), drawn("..", "##")] * 2)

    rows = GlyphFeatures("eigenglyphs(components=1)", as_given=True).fit_transform(images)

    # They differ in four pixels, so they are 2 apart.
    assert_allclose(rows[:, 0] * np.sign(rows[0, 0]), [1, -1, 1, -1], atol=1e-6)


def test_directions_of_an_upright_bar_are_across_it():
    values = described("directions", drawn(*["....##...."] * 20))

    energy = [
        sum(values[f"row{row}_plane{plane}_col{at}"] ** 2 for row in range(6) for at in range(6))
        for plane in range(8)
    ]
    assert sum(energy) == pytest.approx(1, abs=1e-4)
    assert energy[0] == pytest.approx(energy[4], abs=1e-3)
    assert energy[0] > 0.3
