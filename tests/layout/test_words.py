import pytest

from glyphwise.document import Box, Glyph
from glyphwise.layout.direction import in_reading_order
from glyphwise.layout.words import find_words


def words_of(row, pitch=24):
    """Set each character in a cell of its own. A 1 is narrow."""
    glyphs = []
    for cell, text in enumerate(row):
        reach = 2 if text == "1" else 9
        if text != " ":
            glyphs.append(Glyph(text, Box(pitch * cell - reach, 0, pitch * cell + reach, 30), 1.0))
    return find_words([glyphs], 0.0)[0]


@pytest.mark.parametrize("row", ["7", "20 35", "2111 317 40", "8 204"])
def test_spaces_are_found_and_the_room_around_a_1_is_none(row):
    assert [word.text for word in words_of(row)] == row.split()


def test_evenly_spaced_glyphs_are_one_word_unless_they_stand_in_columns():
    assert [word.text for word in words_of("20345", pitch=55)] == ["20345"]
    assert [word.text for word in words_of("20345", pitch=90)] == list("20345")


@pytest.mark.parametrize(
    ("as_written", "as_read"), [("1896 גבא", ["אבג", "1896"]), ("abc 12", ["abc", "12"])]
)
def test_a_number_keeps_its_order_in_a_right_to_left_line(as_written, as_read):
    assert [word.text for word in in_reading_order(words_of(as_written))] == as_read
