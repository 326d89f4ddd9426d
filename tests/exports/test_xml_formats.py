import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html
from made_pages import HEIGHT, WIDTH, line, page, table_page, turned, word, written
from PIL import Image

from glyphwise import load_dataset
from glyphwise.document import Box, Document
from glyphwise.errors import InputError
from glyphwise.exports import export

PLAIN = page(
    line(word("007", 50, 50), word("=1+1", 300, 50, 0.5)),
    line(word("<b>", 50, 150), unread=(Box(200, 160, 210, 170),)),
    unread=(Box(600, 300, 620, 320),),
)
TABLE = table_page([["1", ""], ["", ""], ["-6", "22"]], doubtful=[(2, 1)], heading="9")
LEFTWARD = page(line(word("سنة", 700, 50, step=-30), word("1896", 300, 50)))
PAGES = {
    "blank": page(),
    "plain": PLAIN,
    "table": TABLE,
    "empty table": table_page([["", ""]]),
    "right to left": LEFTWARD,
    "long labels": page(line(word(["क्ष", "nga"], 50, 50))),
    "turned": turned(PLAIN, 270),
}
SCHEMAS = [
    ("alto", "alto-4-2.xsd"),
    ("alto", "alto-4-4.xsd"),
    ("page", "pagecontent-2019-07-15.xsd"),
]


def schema_in(folder, name):
    class LocalXlink(etree.Resolver):
        def resolve(self, url, _, context):
            if url.endswith("xlink.xsd"):
                return self.resolve_filename(str(folder / "xlink.xsd"), context)

    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(LocalXlink())
    return etree.XMLSchema(etree.parse(folder / name, parser))


@pytest.mark.parametrize(("form", "name"), SCHEMAS)
def test_files_are_valid(shared_data, form, name):
    schema = schema_in(shared_data / "formats" / "xsd", name)

    for each in PAGES.values():
        for source in ("a.png", None, '<b> & "क"\x01\udcff.png'):
            schema.assertValid(etree.fromstring(written(form, each, source=source)))
    if form == "alto":
        schema.assertValid(etree.fromstring(written(form, *PAGES.values())))


@pytest.mark.parametrize("form", ["alto", "page"])
@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("plain", ["007 =1+1", "<b>"]),
        ("table", ["9", "1", "-6", "22"]),
        ("right to left", ["سنة 1896"]),
        ("long labels", ["क्षnga"]),
    ],
)
def test_the_data_set_loader_reads_them_back(tmp_path, form, name, texts):
    noise = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH), np.uint8)
    Image.fromarray(noise).save(tmp_path / "a b.png")
    export(Document((PAGES[name],), str(tmp_path / "a b.png")), tmp_path / f"a.{form}.xml")

    data = load_dataset(tmp_path, kind="lines")

    assert data.labels.tolist() == texts
    x0, y0, x1, y1 = PAGES[name].lines[0].box
    assert np.array_equal(data.images[0], noise[y0:y1, x0:x1])


def test_alto_flags_doubt_and_names_cells():
    plain, table = (etree.fromstring(written("alto", each)) for each in (PLAIN, TABLE))

    assert [e.get("CONTENT") for e in plain.iterfind(".//{*}String[@TAGREFS]")] == ["=1+1"]
    assert {e.get("HPOS") for e in plain.iterfind(".//*[@TAGREFS='unread']")} == {"200", "600"}
    cells = table.findall(".//{*}ComposedBlock[@TYPE='row']/{*}TextBlock")
    assert [len(cell) for cell in cells] == [1, 0, 0, 0, 1, 1]
    assert (cells[-1].get("ID"), cells[-1].get("TAGREFS")) == ("p1_b2_r2_c1", "doubtful")


def test_page_flags_doubt_and_places_cells():
    plain, table = (etree.fromstring(written("page", each)) for each in (PLAIN, TABLE))

    flagged = plain.iterfind(".//{*}Word[@custom]/{*}TextEquiv/{*}Unicode")
    assert [each.text for each in flagged] == ["=1+1"]
    assert len(plain.findall(".//{*}UnknownRegion")) == 2
    (cell,) = table.iterfind(".//{*}TableRegion/{*}TextRegion[@custom]")
    assert cell.find(".//{*}TableCellRole").attrib == {"rowIndex": "2", "columnIndex": "1"}


def test_rotation_and_direction_follow_each_formats_convention():
    assert b'orientation="-90"' in written("page", PAGES["turned"])
    assert b'ROTATION="270"' in written("alto", PAGES["turned"])
    assert b"textangle 270" in written("hocr", PAGES["turned"])
    assert b'readingDirection="right-to-left"' in written("page", LEFTWARD)
    assert b'dir="rtl"' in written("hocr", LEFTWARD)


@pytest.mark.parametrize("parse", [etree.fromstring, html.fromstring])
def test_hocr_is_the_same_to_xml_and_html_parsers(parse):
    root = parse(written("hocr", page(), PLAIN, replace(TABLE, number=3), source="<b>.png"))

    blank, plain, table = root.xpath("/*/*/*[@class='ocr_page']")
    assert len(blank) == 0
    assert 'image "<b>.png"' in plain.get("title")
    lines = plain.xpath(".//*[@class='ocr_line']")
    assert ["".join(each.itertext()).strip() for each in lines] == ["007 =1+1", "<b>"]
    assert [each.get("title") for each in lines[0]] == [
        "bbox 50 50 136 90; x_wconf 97",
        "bbox 300 50 416 90; x_wconf 6; x_doubtful 1",
    ]
    (rows,) = table.xpath("*[@class='ocr_table']")
    texts = [["".join(cell.itertext()).strip() for cell in row] for row in rows]
    assert texts == TABLE.tables[0].rows
    assert len(set(root.xpath("//@id"))) == len(root.xpath("//@id"))


@pytest.mark.parametrize("form", ["hocr", "alto", "page"])
@given(st.text(min_size=1))
def test_any_label_and_file_name_leave_a_file_well_formed(form, text):
    root = etree.fromstring(written(form, page(line(word([text], 5, 5))), source=text))

    assert len(root.xpath("//*[@class='ocrx_word'] | //*[@WC] | //*[local-name()='Word']")) == 1


@pytest.mark.parametrize(("form", "cause"), [("alto", "one input"), ("page", "one page")])
def test_more_than_a_file_can_hold_is_refused(form, cause):
    with pytest.raises(InputError, match=cause):
        export([Document((PLAIN,), "a.png"), Document((PLAIN,), "b.png")], io.BytesIO(), form)
