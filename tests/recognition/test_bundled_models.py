"""What `digits` and `latin` read, and what a model that is trained from them keeps."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from composing import photograph, random_numbers, write
from PIL import Image, ImageDraw, ImageFont
from ruling import put, table

import glyphwise as gw
from glyphwise.recognition.loading import as_model


def printed(text, spacing=4, space=30):
    """Set a text in Pillow's own font, which no model was trained on."""
    page = Image.new("L", (44 * len(text) + 80, 140), 255)
    font, x = ImageFont.load_default(56), 40
    for character in text:
        ImageDraw.Draw(page).text((x, 35), character, 0, font)
        x += font.getlength(character) + spacing + space * (character == " ")
    return page


def drawn(shapes, count):
    """Give samples of glyphs whose strokes are given on a grid of ten by ten."""
    rng, labels = np.random.default_rng(0), np.repeat(list(shapes), count)
    images = np.zeros((len(labels), 64, 64), np.uint8)
    for image, label in zip(images, labels, strict=True):
        for stroke in shapes[label]:
            points = 4 * np.reshape(stroke, (-1, 2)) + 12
            cv2.polylines(image, [points + rng.integers(-1, 2, points.shape)], False, 255, 3)
    return images, labels


def photo_of(text, samples):
    rng = np.random.default_rng(0)
    return photograph(write(text, samples, rng), rng, noise=3)


@pytest.mark.parametrize("text", ["1234567890", "3.5 -7 12:30"])
def test_printed_digits_are_read(text):
    assert gw.read(printed(text)).text == text


def test_a_crossed_7_and_a_flagged_1_are_read():
    european = {"1": [(1, 4, 5, 0, 5, 10)], "7": [(1, 0, 7, 0, 3, 10), (2, 5, 8, 5)]}

    assert gw.read(photo_of("1771 717", drawn(european, 5))).text == "1771 717"


@pytest.mark.parametrize("text", ["ROOM 101", "BOILS 2010", "Cool socks", "Hello world"])
def test_latin_tells_look_alikes_by_size_and_neighbours(text):
    assert gw.read(printed(text), "latin").text == text


@pytest.mark.parametrize("text", ["TOTAL MARKS", "Second class", "Room 2175"])
def test_the_narrow_spaces_of_print_part_words(text):
    assert gw.read(printed(text, spacing=0, space=0), "latin").text == text


def test_a_table_of_squat_and_flat_glyphs_has_one_in_each_cell():
    shapes = {"一": [(0, 5, 10, 5)], "二": [(2, 2, 8, 2), (0, 8, 10, 8)]}
    shapes["三"] = [(1, 0, 9, 0), (2, 5, 8, 5), (0, 10, 10, 10)]
    shapes["十"] = [(0, 4, 10, 4), (5, 0, 5, 10)]
    samples, rng = drawn(shapes, 10), np.random.default_rng(0)
    values = [[*"三二二三"], [*"二一三十"], [*"二三一三"]]
    specked = cv2.circle(table(values, samples, rng, cell=(110, 110)), (390, 280), 2, 0, -1)
    model = gw.GlyphRecognizer().fit(*samples)

    (found,) = gw.read(photograph(specked, rng, noise=2), model).pages[0].tables

    assert [[cell.removesuffix(" \ufffd") for cell in row] for row in found.rows] == values


def test_two_lines_in_a_cell_are_not_taken_for_one_glyph(plain_digits):
    rng = np.random.default_rng(0)
    page = table([[""] * 3] * 2, plain_digits, rng, cell=(130, 130))
    values = [["23\n45", "67\n80", "52\n34"], ["76", "20\n43", "65\n87"]]
    for (row, column), value in np.ndenumerate(values):
        for number, line in enumerate(value.split()):
            put(page, line, (135 + 130 * column, 108 + 130 * row + 54 * number), plain_digits, rng)
    model = gw.GlyphRecognizer().fit(*plain_digits)

    (found,) = gw.read(photograph(page, rng, noise=2), model).pages[0].tables

    assert found.rows == values


def test_a_bare_stroke_follows_its_page():
    shapes = {"|": [(5, 0, 5, 10)], "L": [(2, 0, 2, 10, 8, 10)]}
    shapes["H"] = [(1, 0, 1, 10), (8, 0, 8, 10), (1, 5, 8, 5)]
    shapes["4"] = [(6, 10, 6, 0, 0, 7, 9, 7)]
    pages = (photo_of(text, drawn(shapes, 5)) for text in ("H L H | L H L", "4 4 4 | 4 4 4"))

    assert ["".join(gw.read(page, "latin").text.split()) for page in pages] == [
        "HLHILHL",
        "4441444",
    ]


def test_a_judge_need_not_know_every_mark_and_letter():
    model = as_model("digits")
    labels = tuple(label if label.isdigit() else f"x{label}" for label in model.judge.labels)

    assert (
        gw.read(printed("2580"), replace(model, judge=replace(model.judge, labels=labels))).text
        == "2580"
    )


def test_letters_given_to_the_digit_model_are_doubtful():
    glyphs = [glyph for line in gw.read(printed("HEXMKW")).pages[0].lines for glyph in line.glyphs]

    assert glyphs
    assert all(glyph.doubtful for glyph in glyphs)


def test_an_alphabet_reads_an_s_as_5():
    assert gw.read(printed("S"), "latin").text.upper() == "S"
    assert gw.read(printed("S"), "latin", alphabet="0123456789").text == "5"


def test_a_model_trained_from_digits_reads_its_new_classes_and_all_the_old(digits, tmp_path):
    shapes = {"△": [(0, 10, 5, 0, 10, 10, 0, 10)], "X": [(1, 0, 9, 10), (9, 0, 1, 10)]}
    shapes["="] = [(0, 3, 10, 3), (0, 7, 10, 7)]
    images, labels = drawn(shapes, 12)
    base = as_model("digits")
    # A tenth of the exemplars keeps the test quick.
    tiles, some = base.exemplars.tiles(base.describer.side), base.exemplars
    kept = np.union1d(np.arange(0, len(tiles), 10), np.unique(some.targets, return_index=True)[1])
    few = some.of(tiles[kept], some.targets[kept], some.marks[kept], some.seen)
    taught = gw.GlyphRecognizer().fit(images[::2], labels[::2], base=replace(base, exemplars=few))
    taught.save(tmp_path / "taught.gw")
    text = "4X2=8 △35 -6.5\n" + random_numbers(np.random.default_rng(0), 1)
    samples = [*images[1::2], *digits[0][:200]], np.append(labels[1::2], digits[1][:200])

    assert gw.read(photo_of(text, samples), tmp_path / "taught.gw").text == text
    assert as_model(tmp_path / "taught.gw").judge.inherited


def test_digits_on_the_test_split_of_mnist(shared_data):
    data = gw.load_dataset(shared_data / "glyphs" / "mnist.npz").test_part()

    assert gw.load("digits").score(data.images, data.labels) >= 0.994
