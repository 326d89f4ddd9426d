import pytest

from glyphwise.document import UNREADABLE, Box, Document, Glyph, Line, Page, Word

SURE = Word((Glyph("1", Box(0, 5, 4, 20), 0.9), Glyph("2", Box(6, 3, 15, 18), 1.0)))
UNSURE = Word((Glyph("3", Box(30, 4, 40, 19), 1.0), Glyph("4", Box(42, 4, 50, 22), 0.5)))


def test_text_boxes_and_confidence_come_from_the_glyphs():
    line = Line((SURE, UNSURE), 0.45)
    document = Document((Page((line, line), 60, 30), Page((), 60, 30, 2), Page((line,), 60, 30, 3)))

    assert document.text == "12 34\n12 34\f\f12 34"
    assert line.box == Box(0, 3, 50, 22)
    assert SURE.confidence == pytest.approx(0.9)


def test_doubts_name_weak_words_and_all_unread_ink():
    line = Line((SURE, UNSURE), 0.45, unread=(Box(20, 18, 22, 20),))
    document = Document((Page((line,), 60, 90, 2, unread=(Box(1, 70, 9, 80),)),))

    assert [str(doubt) for doubt in document.doubts()] == [
        "page 2, line 1: 3[4] at x=30, y=4 (confidence 0.50)",
        "page 2, line 1: ink left unread at x=20, y=18",
        "page 2: ink left unread at x=1, y=70",
    ]


def test_unread_ink_or_an_unreadable_glyph_is_enough_for_doubt():
    box = Box(0, 0, 1, 1)

    assert not Page((Line((SURE,), 0.9),), 60, 30).doubtful
    assert Page((Line((SURE,), 0.9, (box,)),), 60, 30).doubtful
    assert Page((), 60, 30, unread=(box,)).doubtful
    assert Glyph(UNREADABLE, box, 1.0).doubtful
