import io
import json

import numpy as np
import openpyxl
import pytest
from PIL import Image

import glyphwise as gw
from glyphwise.datasets.projects.lines import cell_at
from glyphwise.document import Box
from glyphwise.exports import FORMATS, export

TEXT = "2047 36\n905 73\n4263 50"


@pytest.fixture
def read(visitor, page_of):
    visitor.upload(page_of(TEXT), model="digits")
    return visitor


@pytest.mark.parametrize("kind", ["lines", "sideways", "table"])
def test_an_untouched_page_exports_as_the_library_reads_it(visitor, written, table, as_file, kind):
    page = written(TEXT)
    if kind == "sideways":
        page = np.rot90(page).copy()
    elif kind == "table":
        page = table
    visitor.upload(as_file(page), model="digits")

    expected = io.BytesIO()
    export(gw.Document(gw.read(page).pages, "page.png"), expected, "json")
    exported = json.loads(visitor.download("export", format="json"))
    assert exported == json.loads(expected.getvalue())
    assert exported["pages"][0]["rotation"] == (90 if kind == "sideways" else 0)
    assert len(exported["pages"][0]["tables"]) == (kind == "table")


def test_a_corrected_cell_stays_in_its_table_through_a_new_reading(visitor, table, as_file):
    visitor.upload(as_file(table), model="digits")
    visitor.post(f"lines/{visitor.lines()[4]['id']}", text="=1+1")
    visitor.post("read", pages=[1], model="digits")

    sheet = openpyxl.load_workbook(io.BytesIO(visitor.download("export", format="xlsx"))).active
    assert [cell.value for cell in sheet[2]] == [95, "=1+1", 42]
    assert sheet["B2"].data_type == "s"


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_can_be_downloaded_with_corrections(visitor, page_of, format):
    visitor.upload(page_of("2047"), model="digits")
    before = visitor.download("export", format=format, page=1)
    visitor.post("name", glyphs=visitor.ids()[:1], label="क")

    after = visitor.download("export", format=format, page=1)
    assert after != before if FORMATS[format].is_binary else "क047" in after.decode()


def test_no_reading_overwrites_what_a_person_said(read):
    read.post("name", glyphs=read.ids()[:1], label="<b>")
    read.post("discard", glyphs=read.ids()[4:5])
    read.post(f"lines/{read.lines()[1]['id']}", text="नमस्ते दुनिया, again")
    (whole,) = read.post("merge", glyphs=read.ids(2)[:2])
    read.post("name", glyphs=[whole], label="क्ष")
    corrected = ["<b>047 6", "नमस्ते दुनिया, again", "क्ष63 50"]
    assert read.texts() == corrected

    for model in ("latin", None, "digits"):
        read.post("read", pages=[1], model=model)
    assert read.texts() == corrected

    for _ in range(5):
        read.post("undo")
    read.post("read", pages=[1], model="digits")
    assert read.texts() == TEXT.splitlines()
    with pytest.raises(ValueError, match="nothing to undo"):
        read.post("undo")


@pytest.mark.parametrize("turns", [0, 1, 2])
def test_splitting_a_merged_box_gives_its_glyphs_back(visitor, written, as_file, turns):
    visitor.upload(as_file(np.rot90(written(TEXT), turns).copy()), model="digits")
    before = [visitor.get(f"glyphs/{glyph}") for glyph in visitor.ids()[2:4]]

    (whole,) = visitor.post("merge", glyphs=visitor.ids()[2:4])
    after = [visitor.get(f"glyphs/{glyph}") for glyph in visitor.post(f"glyphs/{whole}/split")]

    assert [(g["box"], g["picture"]) for g in after] == [(g["box"], g["picture"]) for g in before]
    assert visitor.ids()[2:4] == [glyph["id"] for glyph in after]


def forget(visitor, glyphs):
    """Make it as if the reader had left some glyphs unread, and give the box around each."""
    boxes = [visitor.get(f"glyphs/{glyph}")["box"] for glyph in glyphs]
    for glyph in glyphs:
        visitor.project.run("DELETE FROM glyphs WHERE id = ?", glyph)
    visitor.project.update("pages", 1, unread=json.dumps(boxes))
    return boxes


@pytest.mark.parametrize("turns", [0, 1])
def test_missed_ink_joins_its_line_or_starts_one(visitor, written, as_file, turns):
    visitor.upload(as_file(np.rot90(written(TEXT), turns).copy()), model="digits")
    boxes = forget(visitor, [visitor.ids()[4], *visitor.ids(1)])
    assert visitor.texts() == ["20476", "4263 50"]

    for box, label in zip(boxes, "390573", strict=True):
        visitor.post("name", glyphs=visitor.post("pages/1/box", box=box), label=label)

    assert (visitor.texts(), visitor.get("pages/1")["unread"]) == (TEXT.splitlines(), [])
    for _ in range(2):
        visitor.post("undo")
    assert (visitor.texts()[1], visitor.get("pages/1")["unread"]) == ("905 7", boxes[-1:])


def test_a_missed_cell_can_be_boxed_and_typed(visitor, table, as_file):
    visitor.upload(as_file(table), model="digits")
    box = visitor.lines()[3]["box"]
    forget(visitor, visitor.ids(3))

    visitor.post("pages/1/box", box=box)
    visitor.post(f"lines/{visitor.lines()[3]['id']}", text="95")

    assert b"95,73,42" in visitor.download("export", format="csv")
    with pytest.raises(ValueError, match="no ink in that box"):
        visitor.post("pages/1/box", box=[0, 0, 30, 30])


def test_an_edit_with_a_stale_box_changes_nothing(read):
    first, second, third = read.ids()[:3]
    read.post("merge", glyphs=[first, second])

    with pytest.raises(ValueError, match="have changed"):
        read.post("name", glyphs=[third], strays=[first], label="x")
    assert read.get("overview")["labelled"] == 0


@pytest.mark.parametrize("label", ["", "  ", "a\0", "\ufffd", "\ud800", "x" * 81])
def test_a_label_that_no_file_could_hold_is_refused(visitor, label):
    body = json.dumps({"glyphs": [1], "label": label})
    answer = visitor.client.post(
        "/api/name", content=body, headers={"Content-Type": "application/json"}
    )

    assert answer.status_code in (400, 422)
    assert "label" in answer.json()["error"]


def test_labels_are_composed(read):
    read.post("name", glyphs=read.ids()[:1], label="e\u0301")
    read.post("name", glyphs=read.ids()[1:2], label="é")

    assert read.get("overview")["classes"] == [{"label": "é", "count": 2}]


def test_each_page_of_a_file_comes_once_and_leaves_nothing_behind(visitor, written, as_file):
    for _ in range(2):
        visitor.upload(as_file(written("20"), written("47"), format="TIFF"), model="digits")
    assert visitor.download("export", format="text").split() == [b"20", b"47"]

    visitor.post("pages/1/remove")
    assert visitor.download("export", format="pdf").startswith(b"%PDF")
    visitor.post("pages/2/remove")
    files = [path.name for path in visitor.project.folder.rglob("*") if path.is_file()]
    assert sorted(files) == [".lock", "project.sqlite"]


def test_a_blank_page_has_no_lines(visitor, as_file):
    visitor.upload(as_file(np.full((300, 400), 255, np.uint8)))

    assert (visitor.lines(), visitor.faults()) == ([], [])
    assert Image.open(io.BytesIO(visitor.download("pages/1/image"))).size == (400, 300)


def test_emptying_takes_off_a_transcript_first_and_then_the_line(read):
    line = f"lines/{read.lines()[1]['id']}"
    read.post(line, text="नमस्ते दुनिया, again")

    read.post(f"{line}/empty")
    assert read.texts() == TEXT.splitlines()
    read.post(f"{line}/empty")
    read.post("read", pages=[1], model="digits")
    assert read.texts() == ["2047 36", "4263 50"]


def test_labels_that_a_new_transcript_takes_back_are_not_learnt(read):
    line = f"lines/{read.lines()[1]['id']}"
    read.post(line, text="कखग घङ")

    read.post(line, text="another line than that, with ग")

    assert [each["label"] for each in read.get("overview")["classes"]] == ["ग"]


def test_an_empty_cell_can_be_typed_in_and_is_not_learnt_as_a_glyph(visitor, table, as_file):
    page = table.copy()
    page[56:157, 56:287] = page[166:267, 296:527] = page[276:377, 536:767] = 255
    visitor.upload(as_file(page), model="digits")
    assert visitor.texts() == ["", "47", "36", "95", "", "42", "63", "50", ""]

    visitor.post("pages/1/cells/4", text="-7")
    visitor.post("read", pages=[1], model="digits")

    assert visitor.download("export", format="csv").splitlines()[1].startswith(b"95,-7,42")
    assert visitor.texts()[3:6] == ["95", "-7", "42"]
    grouped = [glyph for group in visitor.get("groups")["groups"] for glyph in group["glyphs"]]
    assert (len(grouped), visitor.get("overview")["classes"]) == (12, [])
    with pytest.raises(ValueError, match="has changed"):
        visitor.post("pages/1/cells/4", text="8")
    visitor.post(f"lines/{visitor.lines()[4]['id']}/empty")
    assert visitor.texts()[4] == ""


def test_where_tilted_cells_overlap_the_nearer_one_holds_a_box():
    cells = [Box(0, 0, 200, 70), Box(0, 40, 200, 110)]

    found = [cell_at(cells, Box(90, y, 110, y + 20)) for y in (35, 55, 200)]

    assert found == [0, 1, None]
