"""Words that hang from a headline are cut into letters, and read by a model of single letters."""

import cv2
import numpy as np
import pytest
from composing import photograph, random_numbers, write
from headlines import hang
from rapidfuzz.distance import Levenshtein

from glyphwise import GlyphRecognizer
from glyphwise.document import UNREADABLE
from glyphwise.imaging.page import find_ink
from glyphwise.layout.hanging import group_words, hangs
from glyphwise.layout.lines import find_lines
from glyphwise.recognition.reading import read
from glyphwise.recognition.segmenting import segment

# Each stroke is a list of points, in a square of side 20 with the headline along its top.
STROKES = {
    "ग": [[(5, 0), (5, 12), (2, 9), (5, 8)], [(14, 0), (14, 20)]],
    "न": [[(15, 0), (15, 20)], [(15, 9), (2, 9), (4, 14), (6, 9)]],
    "प": [[(3, 0), (3, 9), (8, 12), (15, 10)], [(15, 0), (15, 20)]],
    "ट": [[(11, 0), (11, 6), (4, 8), (2, 14), (8, 20), (16, 18)]],
    "त": [[(15, 0), (15, 20)], [(15, 8), (6, 8), (2, 13), (6, 20)]],
}
WORDS = ["पतन", "नगट", "टप"]


@pytest.fixture(scope="module")
def drawn():
    rng, images = np.random.default_rng(0), []
    for strokes in [*STROKES.values()] * 12:
        image = np.zeros((64, 64), np.uint8)
        for points in [[(0, 0), (18, 0)], *strokes]:
            moved = np.array(points) + rng.uniform(-0.5, 0.5, (len(points), 1)) * (1, 0)
            cv2.polylines(image, [np.int32(2.5 * moved + 8)], False, 255, 3, cv2.LINE_AA)
        images.append(image)
    return np.array(images), np.array([*STROKES] * 12)


@pytest.fixture(scope="module")
def model(drawn):
    return GlyphRecognizer(random_state=0).fit(*drawn)


def photo_of(words, samples, degrees=0, **hand):
    rng = np.random.default_rng(0)
    page, spans = hang(words, samples, rng, **hand)
    return photograph(page, rng, degrees=degrees, noise=3), spans


def test_segment_gives_a_box_for_each_letter(drawn):
    page, spans = hang(WORDS, drawn, np.random.default_rng(0))

    (line,) = segment(page).pages[0].lines

    assert [len(word.glyphs) for word in line.words] == [3, 3, 2]
    found = np.array([glyph.box[::2] for glyph in line.glyphs])
    assert found == pytest.approx(np.concatenate(spans), abs=14)


@pytest.mark.parametrize(("degrees", "gap"), [(0, 0.15), (-8, 0.1), (5, -0.05)])
def test_a_model_of_letters_reads_words(drawn, model, degrees, gap):
    photo, _ = photo_of(WORDS, drawn, degrees, gap=gap)

    assert read(photo, model).text == " ".join(WORDS)


def test_signs_above_and_below_stay_with_their_letter(drawn, model):
    page, ((_, (left, right), _),) = hang(["पटन"], drawn, np.random.default_rng(0))
    middle = (left + right) // 2
    cv2.line(page, (middle, 76), (middle - 16, 48), 0, 4)
    cv2.circle(page, (middle, 150), 4, 0, -1)

    (line,) = segment(page).pages[0].lines

    assert [(glyph.box.y0 < 50, glyph.box.y1 > 150) for glyph in line.glyphs] == [
        (False, False),
        (True, True),
        (False, False),
    ]
    glyphs = read(page, model).pages[0].lines[0].glyphs
    assert [glyph.doubtful for glyph in glyphs] == [False, True, False]


def test_a_vowel_stem_that_the_model_lacks_shows_in_the_text(drawn, model):
    page, (((_, _), (_, right)),) = hang(["टप"], drawn, np.random.default_rng(0))
    cv2.polylines(page, [np.array([(right, 78), (right + 30, 78)])], False, 0, 4)
    cv2.line(page, (right + 18, 78), (right + 18, 130), 0, 4)

    assert read(page, model).text == f"टप{UNREADABLE}"


def test_digits_have_no_headline(digits):
    rng = np.random.default_rng(0)
    pieces = find_ink(write(f"{random_numbers(rng, 3)}\n777 575", digits, rng, gap=0.05)).pieces
    layout = find_lines(pieces)
    words = [word for line in group_words(pieces, layout.lines) for word in line]

    assert not hangs(pieces, words, layout.skew)


def test_a_model_trained_on_dhcd_reads_a_photo_of_plain_consonants(shared_data):
    with np.load(shared_data / "glyphs" / "dhcd.npz") as arrays:
        chosen = np.flatnonzero(arrays["split"] == "train")[::40]
        model = GlyphRecognizer(random_state=0).fit(
            arrays["images"][chosen], arrays["labels"][chosen]
        )
    photo = shared_data / "photos" / "devanagari-pages" / "subasad_6.jpg"
    truth = photo.with_suffix(".gt.txt").read_text("utf-8").strip()

    assert Levenshtein.distance(read(photo, model).text, truth) <= 6
