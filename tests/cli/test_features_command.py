import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from glyphwise.exports.feature_pictures import draw_features
from glyphwise.features import GlyphFeatures


@pytest.fixture
def run(run, tmp_path, monkeypatch, digits):
    """Run the command in a folder that holds set.npz and one.png."""
    monkeypatch.chdir(tmp_path)
    split = ["train"] * 40 + ["test"] * 20
    np.savez("set.npz", images=digits[0][:60], labels=digits[1][:60], split=split)
    Image.fromarray(digits[0][0]).save("one.png")
    return lambda arguments: run("features", *arguments.split())[::2]


def test_a_table_has_every_sample_and_a_pca_of_the_training_part(run, digits):
    spec, images = "lbp+eigenglyphs(components=4)", digits[0][:60]

    assert run(f"set.npz --features {spec} --cleanup deslant --side 48 -o out.npz")[0] == 0

    transformer = GlyphFeatures(spec, cleanup="deslant", side=48).fit(images[:40])
    with np.load("out.npz") as table:
        assert_array_equal(table["features"], transformer.transform(images))
        assert_array_equal(table["labels"], digits[1][:60])
        assert table["split"][39:41].tolist() == ["train", "test"]


def test_a_picture_of_an_image_or_a_sample_replaces_the_last(run, digits):
    for arguments, at in (("one.png", 0), ("set.npz --sample 7", 7)):
        assert run(f"{arguments} --features holes --draw seen.png")[0] == 0

        with Image.open("seen.png") as picture:
            assert_array_equal(picture, draw_features(digits[0][at], "holes"))


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("set.npz", 2, "name a table"),
        ("set.npz -o set.npz", 2, "also an input"),
        ("set.npz -o out.txt", 2, "must end in .csv"),
        ("set.npz -o out.csv --features hgo", 2, "did you mean 'hog'"),
        ("set.npz -o out.csv --side 0", 2, "from 16 to 256"),
        ("set.npz -o out.csv --draw seen.png --sample 60", 2, "from 0 to 59"),
        ("set.npz --draw one.png", 2, "not a picture of features"),
        ("set.npz --draw seen.jpg", 2, "must end in .png"),
        ("missing.npz -o out.csv", 1, "missing.npz"),
        ("missing.png --draw seen.png", 1, "missing.png"),
    ],
)
def test_a_fault_gets_one_line_and_changes_no_file(run, tmp_path, arguments, code, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    status, errors = run(arguments)

    assert (status, errors.count("\n")) == (code, 1)
    assert message in errors
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
