import csv
import datetime
import unicodedata

import numpy as np
import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from glyphwise.datasets import load_dataset
from glyphwise.errors import InputError

LABELS = ["007", "NA", "null", ",", "क्ष", "e\u0301", "ſ", "A"]
HEADER = ["file", "label", "writer", "split"]
ROWS = [
    [f"{index}.png", label, f"0{index % 2}", "train" if index < 6 else "test"]
    for index, label in enumerate(LABELS)
]


@pytest.fixture(autouse=True)
def images(put):
    put(*(f"images/{index}.png" for index in range(len(ROWS))))


def write(path, rows, encoding="utf-8", **dialect):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", encoding=encoding, newline="") as text:
            csv.writer(text, **dialect).writerows(rows)
    return path


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("labels.csv", {"lineterminator": "\n"}),
        ("Labels.CSV", {"encoding": "utf-8-sig", "delimiter": ";"}),
        ("truth.tsv", {"delimiter": "\t", "quoting": csv.QUOTE_ALL}),
        ("labels.xlsx", {}),
    ],
)
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *ROWS],
        [["File Name", " TEXT", "Writer ID", "Split"], *ROWS],
        [["Samples, spring; 2"], [], HEADER, *ROWS[:3], [""] * 4, *ROWS[3:], []],
        [["notes", *HEADER[::-1]], *(["", *row[::-1]] for row in ROWS)],
    ],
)
def test_tables_as_people_save_them(tmp_path, glyphs, name, options, rows):
    write(tmp_path / name, rows, **options)
    dataset = load_dataset(tmp_path)

    assert dataset.labels.tolist() == ["007", "NA", "null", ",", "क्ष", "é", "ſ", "A"]
    assert dataset.writers.tolist() == ["00", "01"] * 4
    assert dataset.splits.tolist() == ["train"] * 6 + ["test"] * 2
    assert dataset.skipped == ()
    np.testing.assert_array_equal(dataset.images, glyphs[:8])


@pytest.mark.parametrize("written", ["images\\3.png", "3.PNG", "3", "C:\\me\\images\\3.png"])
def test_paths_from_other_machines(tmp_path, glyphs, written):
    dataset = load_dataset(write(tmp_path / "labels.csv", [HEADER[:2], [written, "x"]]))
    np.testing.assert_array_equal(dataset.images, glyphs[3:4])


def test_every_skipped_row_is_named(tmp_path, put):
    put("more/4.png")
    rows = ["0.png,a", "0.png,b", "1.png,", "2.png,12,50", "9.png,a", ",a", "4.png,a"]
    (tmp_path / "labels.csv").write_text("\n".join(["file,label", *rows]))

    dataset = load_dataset(tmp_path)

    assert dataset.labels.tolist() == ["a"]
    for cause in [
        "row 3: 0.png is already listed",
        "1.png: has no label",
        "row 5: has more cells",
        "row 6: there is no image 9.png",
        "row 7: names no file",
        "row 8: 4.png could be",
        "7.png: is not listed",
    ]:
        assert sum(cause in reason for reason in dataset.skipped) == 1, cause


def test_workbook_cells_are_read_as_shown(tmp_path):
    values = [7, 7, 3.5, datetime.date(2024, 4, 10)]
    rows = [HEADER[:2], *([f"{index}.png", value] for index, value in enumerate(values))]
    book = openpyxl.load_workbook(path := write(tmp_path / "labels.xlsx", rows))
    book.active["B3"].number_format = "000"
    book.save(path)

    dataset = load_dataset(path)

    assert dataset.labels.tolist() == ["7", "007", "3.5"]
    assert "row 5: Excel made the date" in dataset.skipped[0]


def test_writers_alone_and_no_header(tmp_path):
    dataset = load_dataset(write(tmp_path / "a.csv", [["file", "writer"], ["0.png", "Ann"]]))
    assert (dataset.labels.tolist(), dataset.writers.tolist()) == ([""], ["Ann"])
    dataset = load_dataset(write(tmp_path / "a.csv", [["0.png", "x"], ["1.png", "y"]]))
    assert dataset.labels.tolist() == ["x", "y"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("labels.csv", b"file,label\n0.png,\xe9", "not UTF-8"),
        ("labels.csv", "file,label\n0.png,a".encode("utf-16"), "not UTF-8"),
        ("labels.csv", b'file,label\n0.png,"\n1.png,a', "row 2: has a stray quotation mark"),
        ("labels.csv", b"file,label,Label\n0.png,a,b", "two columns"),
        ("labels.csv", b"file,label,split\n0.png,a,trian", "'trian' is not train"),
        ("labels.csv", b"file,label\n", "no usable sample"),
        ("labels.csv", b"Datei,Zeichen\n0.png,a", "no header row"),
        ("tabelle.csv", b"Datei,Zeichen\n0.png,a", "header row"),
        ("labels.xlsx", b"file,label", "not an .xlsx"),
    ],
)
def test_refusals(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_dataset(tmp_path)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    labels=st.lists(
        st.text("07.,;|\t\n\"' NAe\u0301ſ").map(str.strip).filter(bool), min_size=1, max_size=8
    ),
    delimiter=st.sampled_from(",;\t|"),
)
def test_any_label_survives_any_delimiter(tmp_path, labels, delimiter):
    rows = [HEADER[:2], *([f"{index}.png", label] for index, label in enumerate(labels))]
    dataset = load_dataset(write(tmp_path / "labels.csv", rows, delimiter=delimiter))
    assert dataset.labels.tolist() == [unicodedata.normalize("NFC", label) for label in labels]


def test_a_cell_merged_downwards_counts_for_each_of_its_rows(tmp_path):
    write(tmp_path / "labels.xlsx", [HEADER, *ROWS])
    book = openpyxl.load_workbook(tmp_path / "labels.xlsx")
    for span in ("C2:C4", "C5:C9", "D2:D7", "D8:D9"):
        book.active.merge_cells(span)
    book.save(tmp_path / "labels.xlsx")

    dataset = load_dataset(tmp_path)

    assert dataset.writers.tolist() == ["00"] * 3 + ["01"] * 5
    assert dataset.splits.tolist() == [row[3] for row in ROWS]


def test_merged_writers_that_were_saved_as_text_are_refused(tmp_path):
    rows = [[*row[:2], {0: "Ana", 4: "Bo"}.get(at, "")] for at, row in enumerate(ROWS)]
    write(tmp_path / "labels.csv", [["file", "label", "Participant ID"], *rows])

    with pytest.raises(InputError, match="each writer on one row only"):
        load_dataset(tmp_path)


def test_a_coordinate_is_no_label_and_a_spreadsheets_artefacts_are_no_classes(tmp_path):
    def labels_of(*cells):
        rows = [[f"{at}.png", 3, 4, cell] for at, cell in enumerate(cells)]
        write(tmp_path / "labels.csv", [["file", "x", "y", "symbol"], *rows])
        return load_dataset(tmp_path).labels.tolist()

    assert labels_of("7.0", "1.0") == ["7", "1"]
    assert labels_of("7.0", "#NAME?", "#") == ["7.0", "#"]


@pytest.mark.parametrize("name", ["labels.csv", "labels.xlsx"])
def test_an_apostrophe_that_only_keeps_a_cell_as_text_is_taken_off(tmp_path, name):
    rows = [["0.png", "'007"], ["1.png", "'"], ["2.png", "'a"], ["3.png", "'=A1"]]

    dataset = load_dataset(write(tmp_path / name, [HEADER[:2], *rows]))

    assert dataset.labels.tolist() == ["007", "'", "'a", "=A1"]


def test_invisible_marks_that_pasting_leaves_make_no_other_class_or_writer(tmp_path):
    texts = ["ب", "\u200fب\u061c", "\u202bب\u202c", "\ufeff\u202dب", "ب\u200d"]
    rows = [[f"{index}.png", text, text] for index, text in enumerate(texts)]

    dataset = load_dataset(write(tmp_path / "labels.csv", [HEADER[:3], *rows]))

    # A joiner changes the letter's shape, so it stays.
    assert dataset.labels.tolist() == dataset.writers.tolist() == [*"بببب", "ب\u200d"]
