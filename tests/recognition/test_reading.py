from pathlib import Path

import cv2
import numpy as np
import pytest
from composing import photograph, random_numbers, write
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from rapidfuzz.distance import Levenshtein

from glyphwise.document import UNREADABLE
from glyphwise.errors import InputError
from glyphwise.inputs import find_images
from glyphwise.recognition.glyphs.recognizer import GlyphRecognizer
from glyphwise.recognition.reading import read, stream_pages

EXAMPLE = Path(__file__).parents[2] / "examples" / "numbers.png"


def error_rate(truths, texts):
    truths, texts = (["".join(each.split()) for each in some] for some in (truths, texts))
    return sum(map(Levenshtein.distance, truths, texts, strict=True)) / sum(map(len, truths))


def photos_of(texts, samples, **hand):
    rng = np.random.default_rng(0)
    return [photograph(write(text, samples, rng, **hand), rng, noise=3) for text in texts]


def test_the_example_reads_the_same_from_a_path_an_image_and_an_array():
    truth = EXAMPLE.with_suffix(".gt.txt").read_text().strip()
    with Image.open(EXAMPLE) as image:
        documents = [read(source) for source in (EXAMPLE, image, np.array(image))]

    assert [document.text for document in documents] == [truth] * 3
    assert [document.source for document in documents] == [str(EXAMPLE), None, None]
    assert len([*documents[0].doubts()]) <= 1


@pytest.mark.parametrize(
    "camera",
    [
        {"scale": 0.25},
        {"scale": 3, "noise": 4},
        {"degrees": -15},
        {"shadow": 0.5, "noise": 4},
        {"noise": 20, "jpeg": 30},
        {"blur": 2},
        {"inverted": True, "shadow": 0.3},
        {"desk": 40, "degrees": 5, "noise": 4},
    ],
    ids=str,
)
def test_a_page_is_read_however_it_was_photographed(digits, camera):
    rng = np.random.default_rng(0)
    text = random_numbers(rng, 5)

    document = read(photograph(write(text, digits, rng), rng, **camera))

    assert len(document.pages[0].lines) == 5
    assert error_rate([text], [document.text]) <= 0.04


@pytest.mark.parametrize("text", ["1", "0", "66", "11", "1100", "777"])
def test_short_numbers_neither_collapse_nor_raise_doubt(digits, text):
    documents = [read(photo) for photo in photos_of([text] * 10, digits)]

    assert sum(each.text == text and not each.doubtful for each in documents) >= 8


def test_a_blank_page_with_a_shadow_has_no_text():
    rng = np.random.default_rng(0)

    document = read(photograph(np.full((600, 800), 255, np.uint8), rng, shadow=0.4, noise=3))

    assert document.text == ""


@pytest.mark.parametrize("text", ["3.5", "12,50", "-7", "+8", "4/10", "12:30"])
def test_marks_are_read(digits, text):
    documents = [read(photo) for photo in photos_of([text] * 10, digits, gap=0.15)]

    assert sum(document.text == text for document in documents) >= 9
    assert all(document.doubtful or len(document.text) == len(text) for document in documents)


@pytest.fixture(scope="module")
def own_model(digits):
    return GlyphRecognizer().fit(digits[0][:600], digits[1][:600])


def test_a_model_without_a_judge_reads_a_page(digits, own_model):
    text = random_numbers(np.random.default_rng(0), 5)
    (photo,) = photos_of([text], (digits[0][600:], digits[1][600:]))

    assert error_rate([text], [read(photo, own_model).text]) <= 0.05


@pytest.mark.parametrize("text", ["3.5", "12,50", "-7"])
def test_a_mark_that_the_model_lacks_shows_in_the_text(digits, own_model, text):
    documents = [read(photo, own_model) for photo in photos_of([text] * 10, digits, gap=0.15)]
    marked = "".join(each if each.isdigit() else UNREADABLE for each in text)

    assert all(document.doubtful or document.text == text for document in documents)
    assert sum(document.text in (marked, text) for document in documents) >= 8


def test_touching_digits_are_parted_or_doubted(digits):
    texts = [str(number) for number in range(20, 100, 2)]

    documents = [read(photo) for photo in photos_of(texts, digits, gap=None)]

    wrong = [each for each, text in zip(documents, texts, strict=True) if each.text != text]
    assert len(wrong) <= 3
    assert sum(len(each.text) == 1 and not each.doubtful for each in wrong) <= 1


@pytest.mark.parametrize("text", ["1100", "777"])
def test_repeated_digits_that_touch_do_not_collapse(digits, text):
    documents = [read(photo) for photo in photos_of([text] * 10, digits, gap=None)]

    assert sum(each.text == text for each in documents) >= 7
    assert all(each.doubtful or len(each.text) == len(text) for each in documents)


def test_ink_that_is_left_unread_lowers_the_confidence_of_its_line(digits, own_model):
    (photo,) = photos_of(["20 35"], digits)
    blotted = cv2.circle(photo.copy(), (photo.shape[1] // 2, 70), 4, 50, -1)

    (clean,), (line,) = (read(each, own_model).pages[0].lines for each in (photo, blotted))

    assert (line.text, len(line.unread)) == (clean.text, 1)
    assert line.confidence < 0.8 < clean.confidence


def test_broken_strokes_are_joined(digits):
    text = "2358 6023 8532"
    (photo,) = photos_of([text], digits)
    photo[92:95] = 215

    assert read(photo).text == text


def test_a_scribble_is_doubtful_and_can_be_rejected():
    page = np.full((200, 200), 255, np.uint8)
    cv2.polylines(page, [np.random.default_rng(0).integers(60, 140, (14, 2))], False, 0, 2)

    assert read(page).doubtful
    assert set(read(page, reject=0.8).text) <= {UNREADABLE}


@pytest.mark.parametrize("reject", [-0.1, 80, float("nan")])
def test_reject_must_be_a_confidence(reject):
    with pytest.raises(InputError, match="from 0 to 1"):
        read(EXAMPLE, reject=reject)


def test_pages_stream_with_their_numbers_and_images(tmp_path):
    with Image.open(EXAMPLE) as image:
        image.save(tmp_path / "two.tif", save_all=True, append_images=[Image.new("L", (30, 20))])

    (first, _), (second, grey) = stream_pages(tmp_path / "two.tif")

    assert (first.number, len(first.lines)) == (1, 3)
    assert (second.number, second.text, second.width, grey.shape) == (2, "", 30, (20, 30))


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=48)))
def test_any_image_gives_boxes_on_the_page_and_confidences(grey):
    (page,) = read(grey).pages

    for glyph in (glyph for line in page.lines for glyph in line.glyphs):
        assert 0 <= glyph.box.x0 < glyph.box.x1 <= page.width
        assert 0 <= glyph.confidence <= 1


@pytest.mark.parametrize(
    ("folder", "model", "most"), [("digits", "digits", 0.015), ("capitals", "latin", 0.02)]
)
def test_real_photos(shared_data, folder, model, most):
    photos = find_images(shared_data / "photos" / folder)

    texts = [read(photo, model).text for photo in photos]

    assert error_rate([path.with_suffix(".gt.txt").read_text() for path in photos], texts) <= most


# Strokes on a grid of ten by ten. A stroke of no length is a dot.
SCRIPT = {
    "二": [(2, 2, 8, 2), (0, 8, 10, 8)],
    "三": [(1, 0, 9, 0), (2, 5, 8, 5), (0, 10, 10, 10)],
    "八": [(4, 1, 0, 10), (6, 0, 10, 10)],
    "川": [(1, 0, 0, 10), (5, 1, 5, 8), (9, 0, 9, 10)],
    "i": [(5, 0, 5, 0), (5, 3, 5, 10)],
    "u": [(0, 2, 1, 7), (1, 7, 9, 7), (9, 7, 10, 2)],
    "ü": [(0, 4, 1, 9), (1, 9, 9, 9), (9, 9, 10, 4), (3, 1, 3, 1), (7, 1, 7, 1)],
    "ụ": [(0, 1, 1, 6), (1, 6, 9, 6), (9, 6, 10, 1), (5, 10, 5, 10)],
}


def test_a_taught_script_keeps_the_pieces_of_each_glyph_together():
    rng = np.random.default_rng(0)
    labels = np.repeat(list(SCRIPT), 20)
    images = np.zeros((len(labels), 64, 64), np.uint8)
    for image, label in zip(images, labels, strict=True):
        for stroke in SCRIPT[label]:
            x0, y0, x1, y1 = (4 * np.array(stroke) + 12 + rng.integers(-1, 2, 4)).tolist()
            cv2.line(image, (x0, y0), (x1, y1), 255, 3)
    text = "\n".join("".join(rng.permutation(list(SCRIPT))) for _ in range(4))
    (photo,) = photos_of([text], (images, labels), gap=0.45)

    document = read(photo, GlyphRecognizer().fit(images, labels))

    assert document.text.replace(" ", "") == text
