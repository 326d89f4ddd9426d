from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium
import pytest
from made_pages import HEIGHT, WIDTH, line, page, turned, word, written
from PIL import ExifTags, Image

from glyphwise.errors import InputError

PAPER = np.full((HEIGHT, WIDTH), 255, np.uint8)
NUMBERS = page(line(word("1100", 50, 50), word("=1+1", 600, 50)), line(word("(7)", 200, 400)))


def pdf_of(*pages, image=PAPER, **options):
    return pdfium.PdfDocument(written("pdf", *pages, image=image, **options))


def text_of(pdf_page):
    return pdf_page.get_textpage().get_text_range().splitlines()


def shown(pdf_page, width):
    return np.asarray(pdf_page.render(scale=width / pdf_page.get_width() - 1e-6).to_pil())


def quarters():
    colours = np.array([[[200, 0, 0], [0, 200, 0]], [[0, 0, 200], [240, 240, 90]]], np.uint8)
    return colours.repeat(HEIGHT // 2, 0).repeat(WIDTH // 2, 1)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_text_lies_unseen_on_its_words_and_the_page_is_upright(rotation):
    read = turned(NUMBERS, rotation)

    pdf = pdf_of(read, image=np.rot90(quarters(), rotation // 90))

    assert text_of(pdf[0]) == ["1100 =1+1", "(7)"]
    assert np.abs(shown(pdf[0], WIDTH).astype(int) - quarters()).mean() < 1
    texts, scale = pdf[0].get_textpage(), read.width / pdf[0].get_mediabox()[2]
    for each in (each for row in read.lines for each in row.words):
        start, count = texts.search(each.text).get_next()
        boxes = scale * np.array([texts.get_charbox(start + at) for at in range(count)])
        (left, bottom), (right, top) = boxes[:, :2].min(0), boxes[:, 2:].max(0)
        assert np.allclose((left, read.height - top, right, read.height - bottom), each.box, atol=1)


@pytest.mark.parametrize("labels", [["क्ष", "कि"], "零一", "😀é", ["nga", "\ufffd"]])
def test_any_script_is_found(labels):
    assert text_of(pdf_of(page(line(word(labels, 50, 50))))[0]) == ["".join(labels)]


def test_right_to_left_words_and_their_numbers_are_found():
    read = page(line(word("سنة", 700, 50, step=-30), word("1896", 450, 50)))

    (text,) = text_of(pdf_of(read)[0])

    assert sorted(text.split()) == ["1896", "سنة"]


def test_more_labels_than_one_font_holds():
    labels = [[chr(0x4E00 + 25 * row + at) for at in range(25)] for row in range(11)]
    read = page(*(line(word(each, 20, 10 + 50 * row)) for row, each in enumerate(labels)))

    assert text_of(pdf_of(read)[0]) == list(map("".join, labels))


def test_a_skewed_line_stays_one_line():
    read = page(line(*(word("12", 50 + 200 * at, 50 + 45 * at) for at in range(4))))

    assert text_of(pdf_of(read)[0]) == ["12 12 12 12"]


def test_each_doubt_is_a_note():
    pdf = pdf_of(page(line(word("1", 50, 50), word("7", 300, 50, 0.5))))

    assert pdfium.raw.FPDFPage_GetAnnotCount(pdf[0]) == 1


def test_a_photo_is_shown_as_viewers_show_it_and_without_its_metadata(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Private Person"
    Image.fromarray(np.rot90(quarters())).save(tmp_path / "a.jpg", exif=exif)

    content = written("pdf", NUMBERS, source=str(tmp_path / "a.jpg"))

    assert b"Private Person" not in content
    assert np.abs(shown(pdfium.PdfDocument(content)[0], WIDTH).astype(int) - quarters()).mean() < 3


@pytest.mark.parametrize("suffix", [".tif", ".pdf"])
def test_each_page_of_a_scan_keeps_its_image_and_paper_size(tmp_path, suffix):
    first, second = Image.fromarray(quarters()), Image.fromarray(255 - quarters())
    first.save(
        path := tmp_path / f"a{suffix}", save_all=True, append_images=[second], dpi=(300, 300)
    )

    pdf = pdf_of(NUMBERS, replace(page(), number=2), image=None, source=str(path))

    assert [each.get_size() for each in pdf] == [(216, 144)] * 2
    assert np.abs(shown(pdf[1], WIDTH).astype(int) - np.asarray(second)).mean() < 3
    assert text_of(pdf[1]) == []


def test_white_ink_on_nothing_is_still_seen():
    pixels = np.full((HEIGHT, WIDTH, 4), (255, 255, 255, 0), np.uint8)
    pixels[100:110, :, 3] = 255

    picture = shown(pdf_of(page(), image=pixels)[0], WIDTH)

    assert (picture[105, 400, 0], picture[300, 400, 0]) == (0, 255)


def test_a_missing_or_wrong_image_is_refused():
    with pytest.raises(InputError, match="image="):
        written("pdf", NUMBERS, source=None)
    with pytest.raises(InputError, match="not the one that was read"):
        written("pdf", NUMBERS, image=PAPER[:50])
