"""These fill in frozen/1.pdf, so they also show that sheets of format 1 stay readable."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from filled_sheets import (
    CORNERS,
    box_centre,
    by_box,
    fill,
    hide,
    likeness,
    photograph,
    printed,
    write,
)
from PIL import Image

from glyphwise.cli import main
from glyphwise.datasets import load_dataset, sheets
from glyphwise.errors import InputError
from glyphwise.exports.sample_sheet import write_sheets

FROZEN = Path(__file__).parent / "frozen" / "1.pdf"
LABELS = [*"0123456789", "क्ष", "<b>"]


@pytest.fixture(scope="module")
def glyphs_of(digits):
    images, labels = digits
    return {label: images[labels == str(row % 10)] for row, label in enumerate(LABELS)}


@pytest.fixture(scope="module")
def blank():
    return printed(FROZEN)[0]


def save(page, path):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(page).reduce(2).save(path, compress_level=1)


def boxes(dataset):
    return {place[1:]: index for place, index in by_box(dataset).items()}


@pytest.mark.parametrize(
    ("turn", "hidden"),
    [(0, None), *zip((180, 90, 0, 270), CORNERS, strict=True), (0, (140, 12)), (180, (50, 248))],
)
def test_a_bad_photo_gives_the_samples_back(tmp_path, blank, glyphs_of, turn, hidden):
    page, rng = blank.copy(), np.random.default_rng([turn, *(hidden or ())])
    written = fill(page, LABELS, glyphs_of, rng)
    if hidden:
        hide(page, *hidden)
    (tmp_path / "photo.jpg").write_bytes(photograph(page, rng, turn=turn, side=1800))
    samples = load_dataset(tmp_path)
    assert boxes(samples).keys() == written.keys()
    assert samples.labels.tolist() == [LABELS[row] for row, _ in sorted(written)]
    assert (set(samples.writers), samples.kind, samples.skipped) == ({"Zoë Ng"}, "glyphs", ())
    alike = [likeness(samples.images[i], written[place]) for place, i in boxes(samples).items()]
    assert np.mean(np.array(alike) > 0.8) >= 0.99


def test_dots_thin_pens_overruns_scribbles_and_thumbs(tmp_path, blank, glyphs_of):
    page = blank.copy()
    cv2.circle(page, box_centre(page, 0, 0), 4, 60, -1)
    cv2.circle(page, box_centre(page, 0, 5), 40, 120, 2, cv2.LINE_AA)
    write(page, 2, 2, glyphs_of["0"][0], size=18, shift=(4, 3))
    x, y = box_centre(page, 4, 4)
    for step in range(-56, 57, 8):
        cv2.line(page, (x + step, y - 56), (x + step + 4, y + 56), 50, 5)
    write(page, 7, 9, glyphs_of["7"][0])
    hide(page, 190, 155.5, radius=7)
    (tmp_path / "a.jpg").write_bytes(photograph(page, np.random.default_rng(0)))
    samples = load_dataset(tmp_path / "a.jpg")
    assert boxes(samples).keys() == {(0, 0), (0, 5), (2, 2)}
    assert likeness(samples.images[2], glyphs_of["0"][0]) > 0.9
    assert [reason.split("a.jpg ")[1] for reason in samples.skipped] == [
        "row 5 box 5: is scribbled out",
        "row 8 box 10: is not wholly in view",
    ]


def test_all_that_is_left_out_is_named(tmp_path, blank, glyphs_of):
    page, rng = blank.copy(), np.random.default_rng(0)
    written = fill(page, LABELS, glyphs_of, rng)
    save(page, tmp_path / "a.png")
    (tmp_path / "b.jpg").write_bytes(photograph(page, rng, turn=180, side=1600))
    for name, places in (("c", CORNERS[:2]), ("d", [(140, 12), (50, 248)])):
        covered = page.copy()
        for place in places:
            hide(covered, *place)
        save(covered, tmp_path / f"{name}.png")
    save(np.full_like(page, 200), tmp_path / "e.png")
    (tmp_path / "f.pdf").write_bytes(FROZEN.read_bytes())
    (tmp_path / "g.jpg").write_bytes(b"")
    samples = load_dataset(tmp_path)
    assert len(samples) == len(written)
    causes = [
        "same page as",
        "3 corner markers",
        "neither code",
        "no sample sheet",
        "no box",
        "empty",
    ]
    for cause, reason in zip(causes, sorted(samples.skipped), strict=True):
        assert cause in reason


def test_two_sheets_side_by_side(tmp_path, blank, glyphs_of):
    pages, rng = [blank.copy(), blank.copy()], np.random.default_rng(0)
    written = [fill(page, LABELS, glyphs_of, rng) for page in pages]
    save(np.hstack(pages), tmp_path / "a.png")
    assert len(load_dataset(tmp_path)) == sum(map(len, written))


@pytest.fixture
def unnamed_pages(tmp_path_factory, glyphs_of):
    """Two people's copies of a set of two pages."""
    pdf, rng = tmp_path_factory.mktemp("blank") / "s.pdf", np.random.default_rng(0)
    write_sheets("0123456", pdf, rows=2, paper="letter")
    pages = printed(pdf) + printed(pdf)
    for page, labels in zip(pages, ["001122334455", "66"] * 2, strict=True):
        fill(page, labels, glyphs_of, rng, empty=0)
    return pages


def test_without_a_name_the_folder_is_the_writer(tmp_path, unnamed_pages):
    for page, name in zip(unnamed_pages, ["ana/1", "ana/2", "bo/1", "bo/2"], strict=True):
        save(page, tmp_path / f"{name}.png")
    samples = load_dataset(tmp_path)
    assert samples.writers.tolist() == ["ana"] * 140 + ["bo"] * 140
    assert samples.labels.tolist() == np.tile(np.repeat(list("0123456"), 20), 2).tolist()


def test_a_scanned_pile_has_a_writer_for_each_copy_and_trains(tmp_path, unnamed_pages, capsys):
    first, *rest = (Image.fromarray(page).reduce(2) for page in unnamed_pages)
    first.save(tmp_path / "pile.pdf", save_all=True, append_images=rest, resolution=101.6)
    assert load_dataset(tmp_path / "pile.pdf").groups.tolist() == [0] * 140 + [1] * 140
    with pytest.raises(SystemExit) as end:
        main(["train", str(tmp_path), "-o", str(tmp_path / "m.gw")])
    assert end.value.code == 0
    assert "280 glyphs of 7 classes" in capsys.readouterr().out


def test_other_images_load_as_before(tmp_path, monkeypatch):
    for name in ("a", "b"):
        save(np.full((1200, 1200), 200, np.uint8), tmp_path / name / "1.jpg")
    assert load_dataset(tmp_path).labels.tolist() == ["a", "b"]
    with pytest.raises(InputError, match="its images have no labels"):
        load_dataset(tmp_path / "a")
    for name in ("a", "b"):
        save(np.full((64, 64), 200, np.uint8), tmp_path / name / "1.jpg")
    monkeypatch.setattr(sheets, "_glance", lambda file: pytest.fail("a small image was searched"))
    assert len(load_dataset(tmp_path)) == 2
