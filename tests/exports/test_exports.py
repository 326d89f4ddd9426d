import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwise.document import Box, Document, Glyph, Line, Page, Word
from glyphwise.errors import InputError
from glyphwise.exports import find_format
from glyphwise.exports.overlay import DOUBTFUL, SURE, UNREAD, draw_overlay


def page_with(label="7"):
    sure = Word((Glyph(label, Box(100, 100, 140, 160), 0.99),))
    unsure = Word((Glyph("1", Box(500, 100, 520, 160), 0.5),))
    return Page((Line((sure, unsure), 0.495),), 800, 400, unread=(Box(600, 300, 620, 320),))


def test_text_has_a_line_for_each_line_and_a_form_feed_between_pages():
    document = Document((page_with("क्ष"), Page((), 10, 10, 2), page_with()))

    assert find_format("text").render(document).decode() == "क्ष 1\n\f\f7 1\n"


def test_json_has_the_documented_tree():
    tree = json.loads(find_format("json").render(Document((page_with(),), "a.png")))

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

    written = find_format("json").render(Document((page_with(label),), source))

    assert len(written.splitlines()) == 1
    assert json.loads(written)["source"] == source
    assert json.loads(written)["pages"][0]["lines"][0]["words"][0]["text"] == label


def test_an_unknown_format_is_refused_with_the_choices():
    with pytest.raises(InputError, match="text, json"):
        find_format("doc")


@pytest.mark.parametrize("label", ["7", "क्ष", "ب", "零", "nga", "\ufffd", "a\nb", "\0", "😀"])
def test_the_overlay_colours_doubt_for_labels_of_any_script(label):
    picture = draw_overlay(page_with(label), np.full((400, 800), 255, np.uint8))

    assert picture.getpixel((120, 162)) == (DOUBTFUL if label == "\ufffd" else SURE)
    assert picture.getpixel((510, 162)) == DOUBTFUL
    assert picture.getpixel((610, 324)) == UNREAD
