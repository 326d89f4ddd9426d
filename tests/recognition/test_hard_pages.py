"""Hard photos and tables, from the image to the text or the spreadsheet."""

import csv

import cv2
import numpy as np
import pytest
from composing import photograph, random_numbers, write
from hard_pages import BLANKS, TABLES, TEXTS
from openpyxl import load_workbook
from rapidfuzz.distance import Levenshtein
from ruling import put, table, warped

from glyphwise.exports import export
from glyphwise.imaging.page import find_ink
from glyphwise.imaging.views import View, from_above
from glyphwise.recognition.loading import as_model
from glyphwise.recognition.reading import read


@pytest.fixture(scope="module")
def model():
    return as_model("digits")


def errors(truth, text):
    return Levenshtein.distance("".join(truth.split()), "".join(text.split()))


@pytest.mark.parametrize("kind", TEXTS)
def test_a_hard_photo_is_read(plain_digits, model, kind):
    photo, text = TEXTS[kind](plain_digits, np.random.default_rng(0))

    (page,) = read(photo, model).pages

    # A pen that skips leaves crumbs, and one may pass for a point.
    assert errors(text, page.text) <= (3 if kind == "skipping pen" else 1)
    assert len(page.lines) == len(text.splitlines())


@pytest.mark.parametrize("kind", BLANKS)
@pytest.mark.parametrize("seed", range(3))
def test_a_blank_page_has_no_text(digits, model, kind, seed):
    assert read(BLANKS[kind](digits, np.random.default_rng(seed)), model).text == ""


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_page_has_the_same_text_and_boxes_that_fit_it(plain_digits, model, quarters):
    rng = np.random.default_rng(0)
    photo = photograph(write("4725 3917\n2548 7703", plain_digits, rng), rng, noise=3)
    (upright,) = read(photo, model).pages
    x0, y0, x1, y1 = upright.lines[0].box
    first_line = np.zeros(photo.shape, bool)
    first_line[y0:y1, x0:x1] = True
    ys, xs = np.nonzero(np.rot90(first_line, quarters))

    (page,) = read(np.rot90(photo, quarters), model).pages

    assert (upright.rotation, page.rotation) == (0, 90 * quarters)
    assert page.text == upright.text == "4725 3917\n2548 7703"
    assert (page.height, page.width) == np.rot90(photo, quarters).shape
    assert page.lines[0].box == (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1)


@pytest.mark.parametrize("text", ["66", "9", "1001", "6996 8008", "9\n9\n6\n8"])
def test_what_also_reads_upside_down_is_not_turned(plain_digits, model, text):
    rng = np.random.default_rng(0)

    (page,) = read(photograph(write(text, plain_digits, rng), rng, noise=3), model).pages

    assert (page.text, page.rotation) == (text, 0)


def test_a_slanted_sheet_is_squared_and_its_boxes_lie_on_the_ink(plain_digits, model):
    rng = np.random.default_rng(0)
    text = random_numbers(rng, 7)
    page = np.pad(write(text, plain_digits, rng), 40, constant_values=255)
    level = photograph(page, rng, desk=60, noise=2)
    slanted = warped(level, tilt=0.45, ground=60)

    (page,) = read(slanted, model).pages

    assert from_above(level, find_ink(level)) is None
    assert isinstance(from_above(slanted, find_ink(slanted)), View)
    assert errors(text, page.text) <= 2
    for x0, y0, x1, y1 in (word.box for line in page.lines for word in line.words):
        assert slanted[y0:y1, x0:x1].min() < 100 < np.median(slanted[y0:y1, x0:x1])


def test_a_mark_sheet_becomes_a_spreadsheet_that_sums(plain_digits, model, tmp_path):
    marks = [["007", "12", "", "3.5"], ["142", "-6", "8", ""], ["305", "", "4/10", "20"]]
    rng = np.random.default_rng(0)
    page = table(marks, plain_digits, rng, cell=(190, 70))
    document = read(photograph(page, rng, degrees=4, desk=70, shadow=0.3, noise=3), model)

    export(document, tmp_path / "marks.xlsx")
    export(document, tmp_path / "marks.csv")

    assert [row[:4] for row in load_workbook(tmp_path / "marks.xlsx").active.values] == [
        ("007", 12, None, 3.5),
        (142, -6, 8, None),
        (305, None, "4/10", 20),
    ]
    with (tmp_path / "marks.csv").open(newline="") as file:
        assert [[cell.lstrip("'") for cell in row[:4]] for row in csv.reader(file)] == marks


@pytest.mark.parametrize("kind", ["no rules", "rules between rows only", "sideways or upside down"])
def test_no_value_changes_its_column(plain_digits, model, kind, tmp_path):
    photo, values = TABLES[kind](plain_digits, np.random.default_rng(0))

    export(read(photo, model), tmp_path / "table.csv")

    with (tmp_path / "table.csv").open(newline="") as file:
        rows = [[cell.lstrip("'") for cell in row[: len(values[0])]] for row in csv.reader(file)]
    assert rows == values


@pytest.mark.parametrize("kind", ["comb", "separate boxes", "ticks on a line"])
def test_neighbouring_boxes_make_a_word_and_no_wall_is_a_one(plain_digits, model, kind):
    photo, (characters,) = TABLES[kind](plain_digits, np.random.default_rng(0))

    (page,) = read(photo, model).pages

    assert page.tables[0].rows == [characters]
    assert page.text == "".join(each or " " for each in characters).strip()


@pytest.mark.parametrize("name", ["grids/wichtounet_image2003", "sideways/wichtounet_image2005"])
def test_real_puzzles(shared_data, model, name):
    photo = shared_data / "photos" / f"{name}.jpg"
    truth = photo.with_suffix(".gt.txt").read_text().split()

    (puzzle,) = read(photo, model).pages[0].tables

    assert np.mean(np.array(puzzle.rows) == [list(row) for row in truth]) > 0.95


@pytest.mark.parametrize(
    "draw",
    [
        lambda page: cv2.rectangle(page, (220, 160), (380, 240), 0, 2),
        lambda page: cv2.ellipse(page, (300, 200), (70, 48), 5, 0, 340, 0, 3),
        lambda page: cv2.line(page, (240, 234), (360, 232), 0, 3),
    ],
    ids=["box", "open ring", "underline"],
)
def test_what_is_drawn_around_a_value_is_not_read(plain_digits, model, draw):
    rng, page = np.random.default_rng(0), np.full((400, 600), 255, np.uint8)
    for text, y in (("1358", 90), ("42", 200)):
        put(page, text, (300, y), plain_digits, rng, height=44)

    assert read(photograph(draw(page), rng, degrees=2, noise=3), model).text == "1358\n42"


def test_a_number_that_is_struck_out_is_mostly_doubtful_but_not_the_next(plain_digits, model):
    def struck_out(rng):
        page = np.full((400, 600), 255, np.uint8)
        for text, y in (("1358", 90), ("4275", 200)):
            put(page, text, (300, y), plain_digits, rng, height=44)
        return photograph(cv2.line(page, (200, 203), (400, 197), 0, 3), rng, noise=3)

    pages = [read(struck_out(np.random.default_rng(seed)), model).pages[0] for seed in range(8)]

    assert {page.lines[0].text for page in pages} == {"1358"}
    assert not any(page.lines[0].doubtful for page in pages)
    assert sum(page.lines[-1].doubtful or bool(page.unread) for page in pages) >= 6
