from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pytest
import zxingcpp
from filled_sheets import likeness, pixel, printed
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont, features

from glyphwise.cli import main
from glyphwise.datasets.sheet_code import SheetCode, decode
from glyphwise.errors import InputError
from glyphwise.exports.sample_sheet import write_sheets
from glyphwise.exports.targets import is_own_output

FONTS = Path(get_data_path(), "fonts", "ttf")
LOHIT = Path("/usr/share/fonts/truetype/lohit-devanagari/Lohit-Devanagari.ttf")


def codes(path):
    pages = [zxingcpp.read_barcodes(p, zxingcpp.BarcodeFormat.QRCode) for p in printed(path)]
    assert all(first.bytes == second.bytes for first, second in pages)
    return [decode(first.bytes) for first, _ in pages]


def run(*arguments):
    with pytest.raises(SystemExit) as end:
        main(["sheet", *map(str, arguments)])
    return end.value.code


@pytest.mark.parametrize(
    ("alphabet", "labels"),
    [
        ("aAe\u0301éq\u0323,", ("a", "A", "é", "q\u0323", ",")),
        (" ka  007\nNA <b> ", ("ka", "007", "NA", "<b>")),
        (["nga"], ("nga",)),
    ],
)
def test_an_alphabet_is_clusters_or_labels_apart_by_spaces(tmp_path, alphabet, labels):
    write_sheets(alphabet, tmp_path / "s.pdf")
    assert codes(tmp_path / "s.pdf")[0].labels == labels


def test_long_labels_and_several_writers_take_more_pages(tmp_path):
    labels = ["a" * 45, "b" * 30, "c" * 30]
    assert write_sheets(labels, tmp_path / "s.pdf", writers=["Ana", "Bo  Li"]).pages == 4
    pages = codes(tmp_path / "s.pdf")
    assert [(p.writer, p.page) for p in pages] == [(w, n) for w in ("Ana", "Bo Li") for n in (1, 2)]
    assert [*pages[0].labels, *pages[1].labels] == labels


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("letter", (612, 792))])
def test_the_command_prints_on_either_paper_inside_a_margin(tmp_path, capsys, paper, size):
    assert run("0123456", "-o", tmp_path / "s.pdf", "--paper", paper, "--rows", 2) == 0
    assert "2 pages, for the labels 0 1 2 3 4 5 6" in capsys.readouterr().out
    with pdfium.PdfDocument(tmp_path / "s.pdf") as document:
        assert tuple(map(round, document.get_page_size(0))) == size
    ink = printed(tmp_path / "s.pdf")[0] < 255
    assert ink[72:-72, 72:-72].sum() == ink.sum() > 0
    assert not is_own_output(tmp_path / "s.pdf")


@pytest.mark.skipif(not features.check("raqm"), reason="Pillow cannot shape text here")
@pytest.mark.parametrize(
    ("label", "font"), [("لا", FONTS / "DejaVuSans.ttf"), ("क्षि", LOHIT), ("र्क", LOHIT)]
)
def test_labels_are_shaped_as_pillow_shapes_them(tmp_path, label, font):
    if not font.exists():
        pytest.skip("needs the font Lohit Devanagari")
    write_sheets([label], tmp_path / "s.pdf", font=font)
    page = printed(tmp_path / "s.pdf")[0]
    (left, top), (right, bottom) = pixel(page, -2, 28), pixel(page, 19, 45)

    def likeness_to(engine):
        image = Image.new("L", (240, 240))
        face = ImageFont.truetype(font, 80, layout_engine=engine)
        ImageDraw.Draw(image).text((30, 50), label, 255, face)
        return likeness(page[top:bottom, left:right], np.array(image))

    assert likeness_to(ImageFont.Layout.RAQM) > 0.85 > likeness_to(ImageFont.Layout.BASIC)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a\u0378"], "no font here can print \u0378 (U+0378)"),
        (["\uef00"], "name one that can with --font"),
        ([" "], "empty"),
        (["a \u200d"], "cannot be printed"),
        (["a\x07"], "cannot be printed"),
        (["a " + "b" * 46], "limit of 45"),
        (["ab", "--rows", 10**9], "limit of 1,000 pages"),
        (["ab", "--font", "absent.ttf"], "no such font file"),
        (["ab", "--font", __file__], "no TrueType or OpenType font"),
    ],
)
def test_what_cannot_be_printed_is_refused_in_a_line(tmp_path, capsys, arguments, cause):
    assert run(*arguments, "-o", tmp_path / "s.pdf") == 2
    error = capsys.readouterr().err
    assert cause in error and error.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_a_sheet_replaces_a_sheet_but_not_a_scan(tmp_path):
    assert [run(alphabet, "-o", tmp_path / "s.pdf") for alphabet in "ab"] == [0, 0]
    Image.new("L", (9, 9)).save(tmp_path / "s.pdf")
    scan = (tmp_path / "s.pdf").read_bytes()
    assert run("a", "-o", tmp_path / "s.pdf") == 2
    assert (tmp_path / "s.pdf").read_bytes() == scan


def test_labels_that_the_font_lacks_are_named(tmp_path, capsys):
    assert run("aب", "--font", FONTS / "cmr10.ttf", "-o", tmp_path / "s.pdf") == 0
    assert capsys.readouterr().err.endswith("another font: ب\n")


WORDS = st.text(st.characters(categories=("L", "M", "N", "P", "S")), min_size=1)


@given(st.lists(WORDS, min_size=1, max_size=12), st.lists(WORDS, max_size=3), st.integers(1, 1000))
def test_any_code_comes_back(labels, names, page):
    code = SheetCode("00af", page, " ".join(names), tuple(labels))
    assert decode(code.encode()) == code


@given(st.binary(max_size=8), st.sampled_from([b"", b"GW1 ", b"GW1 00af "]))
def test_a_foreign_code_is_no_sheet(tail, head):
    assert decode(head + b"?" + tail) is None


def test_a_newer_format_is_named():
    with pytest.raises(InputError, match=r"format 2, .* upgrade"):
        decode(b"GW2 \xff")
