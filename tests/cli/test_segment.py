import json

import cv2
import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def run(run):
    return lambda *arguments: run("segment", *arguments)


def rings(*rows):
    """Draw a ring of radius 20 for each o, in cells of 50 by 90 pixels."""
    page = np.full((90 * len(rows) + 60, 500), 255, np.uint8)
    for row, text in enumerate(rows):
        for cell in np.flatnonzero(np.array(list(text)) == "o"):
            cv2.circle(page, (60 + 50 * cell, 70 + 90 * row), 18, 0, 3)
    return Image.fromarray(page)


def test_json_holds_the_boxes_and_no_text(run, tmp_path):
    rings("ooo  oo", "oo").save(path := tmp_path / "पन्ना 1.png")

    code, out, _ = run(path, "--json")

    result = json.loads(out)
    lines = result["pages"][0]["lines"]
    assert (code, result["source"]) == (0, str(path))
    assert [[len(word["glyphs"]) for word in line["words"]] for line in lines] == [[3, 2], [2]]
    assert lines[1]["box"] == pytest.approx([40, 140, 131, 181], abs=1)
    assert '"text"' not in out and '"confidence"' not in out


def test_each_page_is_counted_and_a_blank_one_is_no_error(run, tmp_path):
    rings("ooo  oo").save(path := tmp_path / "a.tif", save_all=True, append_images=[rings("")])

    code, out, _ = run(path)

    assert code == 0
    assert " ".join(out.split()).count("page 1: lines 1, words 2, glyphs 5") == 1
    assert " ".join(out.split()).endswith("page 2: lines 0, words 0, glyphs 0")


def test_a_rerun_replaces_its_crops_and_keeps_other_files(run, tmp_path):
    rings("ooo", "oo").save(path := tmp_path / "a.png")
    run(path, "-o", tmp_path / "out")
    folder = tmp_path / "out" / "a.png.crops"
    (folder / "glyphs" / "mine.png").write_bytes(b"kept")
    rings("oo").save(path)

    _, out, _ = run(path, "-o", tmp_path / "out", "--json")

    assert sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*.png")) == [
        "glyphs/mine.png",
        "glyphs/p001-l001-w01-g01.png",
        "glyphs/p001-l001-w01-g02.png",
        "lines/p001-l001.png",
        "words/p001-l001-w01.png",
    ]
    assert (folder / "layout.json").read_text("utf-8") == out


def test_a_crop_shows_none_of_its_neighbour(run, tmp_path):
    page = np.full((200, 300), 255, np.uint8)
    for left in (60, 90, 120):
        cv2.polylines(page, [np.array([(left, 140), (left + 8, 90), (left + 40, 60)])], False, 0, 4)
    Image.fromarray(page).save(tmp_path / "a.png")

    run(tmp_path / "a.png", "-o", tmp_path)

    crops = [np.array(Image.open(file)) for file in tmp_path.glob("a.png.crops/glyphs/*")]
    assert [np.sum(crop < 128) for crop in crops] == [np.sum(page < 128) // 3] * 3


def test_inputs_of_one_name_do_not_collide_and_a_bad_one_is_skipped(run, tmp_path):
    for name, row in (("x", "oo"), ("y", "ooo")):
        (tmp_path / name).mkdir()
        rings(row).save(tmp_path / name / "a.png")
    (tmp_path / "x" / "0.png").write_bytes(b"no image")

    code, _, err = run(tmp_path / "x", tmp_path / "y", "-o", tmp_path / "out")

    assert code == 1 and "0.png" in err and "Traceback" not in err
    assert [len(list(tmp_path.glob(f"out/{name}/*/glyphs/*"))) for name in "xy"] == [2, 3]


def test_an_output_that_is_a_file_is_refused(run, tmp_path):
    rings("oo").save(path := tmp_path / "a.png")
    before = path.read_bytes()

    code, _, err = run(path, "-o", path)

    assert code == 2 and "name a folder" in " ".join(err.split())
    assert path.read_bytes() == before


def test_a_rerun_does_not_cut_up_its_own_crops(run, tmp_path):
    rings("oo").save(tmp_path / "a.png")
    run(tmp_path, "-o", tmp_path / "crops")
    before = sorted(tmp_path.rglob("*"))

    code, out, err = run(tmp_path, "-o", tmp_path / "crops", "--json")

    assert (code, len(out.splitlines()), sorted(tmp_path.rglob("*"))) == (0, 1, before)
    assert "passed over" in err
