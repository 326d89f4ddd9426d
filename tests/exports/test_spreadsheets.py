import csv
import io
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_pages import line, page, table_page, turned, word, written

from glyphwise.document import Box
from glyphwise.exports.word_columns import align_columns


def csv_of(*pages, **options):
    text = written("csv", *pages, **options).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline="")))


def sheet_of(*pages, **options):
    return openpyxl.load_workbook(io.BytesIO(written("xlsx", *pages, **options))).active


def coloured(sheet):
    return [cell.coordinate for row in sheet for cell in row if cell.fill.fill_type]


def test_empty_cells_and_rows_keep_their_places():
    rows = [["1", "", "3"], ["", "", ""], ["", "5", ""]]

    assert csv_of(table_page(rows)) == rows
    assert list(sheet_of(table_page(rows)).values) == [(1, None, 3), (None,) * 3, (None, 5, None)]


@pytest.mark.parametrize(
    ("text", "number"), [("12", 12), ("-6", -6), ("3.5", 3.5), ("0", 0), ("-0.25", -0.25)]
)
def test_plain_numbers_are_numbers(text, number):
    cell = sheet_of(table_page([[text]]))["A1"]

    assert (cell.value, cell.data_type) == (number, "n")
    assert csv_of(table_page([[text]])) == [[text]]


def test_a_last_decimal_zero_is_still_shown():
    assert sheet_of(table_page([["3.50"]]))["A1"].number_format == "0.00"


@pytest.mark.parametrize(
    "text", ["007", "=1+1", "+1", "@A1", "-0", "4/10", "12:30", "12,50", "1e5", "3.", "1" * 16]
)
def test_what_a_spreadsheet_would_change_stays_text(text):
    cell = sheet_of(table_page([[text]]))["A1"]

    assert (cell.value, cell.data_type) == (text, "s")
    assert csv_of(table_page([[text]])) == [[f"'{text}"]]


@pytest.mark.parametrize("text", ["<b>", "#N/A", "१२", 'a"b,c'])
def test_other_text_is_kept_as_it_is(text):
    cell = sheet_of(table_page([[text]]))["A1"]

    assert (cell.value, cell.data_type) == (text, "s")
    assert csv_of(table_page([[text]])) == [[text]]


def test_doubtful_cells_are_coloured_or_named():
    marks = table_page([["1", "2"], ["3", "4"]], doubtful=[(1, 0)])

    assert coloured(sheet_of(marks)) == ["A2"]
    assert csv_of(marks) == [["1", "2", ""], ["3", "4", "check A"]]


def test_unread_ink_is_flagged():
    sign = Box(280, 110, 295, 115)
    marks = page(line(word("1", 50, 90), word("6", 300, 90), unread=(sign,)))
    marks = replace(marks, unread=(Box(5, 6, 9, 9),))

    assert csv_of(marks) == [["1", "6", "check B"], ["", "", "ink left unread at x=5 y=6"]]
    assert coloured(sheet_of(marks)) == ["B1", "C2"]


def test_text_outside_a_table_follows_it_and_is_not_repeated():
    assert csv_of(table_page([["1", "2"]], heading="2027")) == [["1", "2"], ["", ""], ["2027", ""]]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_words_without_rules_are_lined_up_though_no_line_is_full(rotation):
    marks = page(
        line(word("12", 300, 50), word("7", 610, 50)),
        line(word("100", 50, 150), word("8", 590, 150)),
        line(word("5", 90, 250), word("66", 320, 250)),
    )

    assert csv_of(turned(marks, rotation)) == [["", "12", "7"], ["100", "", "8"], ["5", "66", ""]]


def test_a_right_to_left_page_starts_at_its_right():
    marks = page(
        line(word("اب", 700, 50, step=-30), word("18", 100, 50)), line(word("9", 100, 150))
    )

    assert csv_of(marks) == [["اب", "18"], ["", "9"]]


def test_several_pages_name_their_file_and_page_and_have_one_width():
    pages = table_page([["1"]]), page(number=2), replace(table_page([["2", "3"]]), number=3)

    assert csv_of(*pages, source="=1+1.pdf") == [
        ["'=1+1.pdf", "1", "1", ""],
        ["'=1+1.pdf", "2", "", ""],
        ["'=1+1.pdf", "3", "2", "3"],
    ]
    cell = sheet_of(*pages, source="=\x01\udcff.pdf")["A1"]
    assert (cell.value, cell.data_type) == ("=\ufffd\ufffd.pdf", "s")


def test_a_blank_page_is_an_empty_sheet():
    assert csv_of(page()) == []
    assert list(sheet_of(page()).values) == []


@given(st.lists(st.sets(st.integers(0, 900), min_size=1, max_size=6), max_size=8))
def test_no_two_words_of_a_line_share_a_column_or_change_places(lefts):
    lines = [[Box(x, 0, x + 20 + x % 90, 40) for x in sorted(each)] for each in lefts]

    for boxes, columns in zip(lines, align_columns(lines), strict=True):
        assert len(columns) == len(boxes)
        assert columns == sorted(set(columns))
