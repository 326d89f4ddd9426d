import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_pages import table_page, turned, written

from glyphwise.document import Box, Document, Glyph, Line, Page, Word
from glyphwise.errors import InputError
from glyphwise.exports import FORMATS, export, find_format
from glyphwise.exports.overlay import DOUBTFUL, SURE, UNREAD, draw_overlay


def page_with(label="7"):
    sure = Word((Glyph(label, Box(100, 100, 140, 160), 0.99),))
    unsure = Word((Glyph("1", Box(500, 100, 520, 160), 0.5),))
    return Page((Line((sure, unsure), 0.495),), 800, 400, unread=(Box(600, 300, 620, 320),))


def test_text_has_a_line_for_each_line_and_a_form_feed_between_pages():
    document = Document((page_with("क्ष"), Page((), 10, 10, 2), page_with()))

    assert written("text", *document.pages).decode() == "क्ष 1\n\f\f7 1\n"


def test_json_has_the_documented_tree():
    tree = json.loads(written("json", page_with()))

    (page,) = tree["pages"]
    (line,) = page["lines"]
    assert tree["source"] == "a.png"
    assert (line["text"], line["box"], line["confidence"]) == ("7 1", [100, 100, 520, 160], 0.495)
    assert [word["doubtful"] for word in line["words"]] == [False, True]
    assert line["words"][1]["glyphs"] == [
        {"text": "1", "box": [500, 100, 520, 160], "confidence": 0.5, "doubtful": True}
    ]
    assert page["unread"] == [[600, 300, 620, 320]]


@given(st.text(min_size=1))
def test_json_is_one_line_that_keeps_any_label_and_file_name(label):
    source = f"{label}\udcff.png"

    content = written("json", page_with(label), source=source)

    assert len(content.splitlines()) == 1
    assert json.loads(content)["source"] == source
    assert json.loads(content)["pages"][0]["lines"][0]["words"][0]["text"] == label


def test_json_has_tables_and_rotation():
    table = table_page([["1", ""], ["", "22"]], doubtful=[(1, 1)])

    first, second = json.loads(written("json", table, turned(page_with(), 90)))["pages"]

    assert (first["rotation"], second["rotation"], second["tables"]) == (0, 90, [])
    assert first["tables"][0]["rows"] == [["1", ""], ["", "22"]]
    last = first["tables"][0]["cells"][-1]
    assert (last["row"], last["column"], last["box"]) == (1, 1, [240, 180, 440, 260])
    assert [cell["doubtful"] for cell in first["tables"][0]["cells"]] == [False] * 3 + [True]


def test_the_suffix_chooses_the_format(tmp_path):
    export([Document((page_with(),)), Document((page_with("8"),))], tmp_path / "both.JSON")

    assert len((tmp_path / "both.JSON").read_text().splitlines()) == 2
    assert find_format(None, "a.page.xml") is FORMATS["page"]
    with pytest.raises(InputError, match="alto or page"):
        find_format(None, "a.xml")


def test_a_document_is_not_written_over_its_source(tmp_path):
    (source := tmp_path / "scan.pdf").write_bytes(b"the only copy")

    with pytest.raises(InputError, match="is also an input"):
        export(Document((page_with(),), str(source)), source, "text")
    assert source.read_bytes() == b"the only copy"


def test_an_unknown_format_is_refused_with_the_choices():
    with pytest.raises(InputError, match="text, json"):
        find_format("doc")


@pytest.mark.parametrize("label", ["7", "क्ष", "ب", "零", "nga", "\ufffd", "a\nb", "\0", "😀"])
def test_the_overlay_colours_doubt_for_labels_of_any_script(label):
    picture = draw_overlay(page_with(label), np.full((400, 800), 255, np.uint8))

    assert picture.getpixel((120, 162)) == (DOUBTFUL if label == "\ufffd" else SURE)
    assert picture.getpixel((510, 162)) == DOUBTFUL
    assert picture.getpixel((610, 324)) == UNREAD
