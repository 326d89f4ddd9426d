import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from glyphwise.datasets import load_dataset
from glyphwise.errors import InputError

PAGE = """<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
<Page imageFilename="C:\\scans\\scan.png" imageWidth="100" imageHeight="60"><TextRegion>
<TextLine><Coords points="10,10 90,10 90,30 10,30"/>
<Word><Glyph><Coords points="20,10 30,10 30,30 20,30"/><TextEquiv><Unicode>0</Unicode></TextEquiv>
</Glyph></Word><TextEquiv index="2"><Unicode>wrong</Unicode></TextEquiv>
<TextEquiv index="1"><Unicode>007 &lt;e\u0301</Unicode></TextEquiv></TextLine>
<TextLine><Coords points="10,40 90,40 90,50 10,50"/></TextLine>
</TextRegion></Page></PcGts>"""
ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>
<MeasurementUnit>mm10</MeasurementUnit></Description><Layout><Page WIDTH="200" HEIGHT="120">
<TextLine HPOS="20" VPOS="20" WIDTH="160" HEIGHT="40">
<String CONTENT="007"/><SP/><String CONTENT="&lt;é"/></TextLine>
<TextLine HPOS="20" VPOS="80" WIDTH="160" HEIGHT="20"/></Page></Layout></alto>"""


@pytest.fixture
def scan(tmp_path):
    pixels = np.full((60, 100), 220, np.uint8)
    pixels[12:28, 22:26] = pixels[25:45, 80:84] = 0
    Image.fromarray(pixels).save(tmp_path / "scan.png")
    return pixels


def load(folder, xml, kind="lines", encoding="utf-8"):
    (folder / "scan.xml").write_text(xml, encoding)
    return load_dataset(folder, kind=kind)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("xml", [PAGE, ALTO], ids=["page", "alto"])
def test_lines_are_cut_out(tmp_path, scan, xml, encoding):
    dataset = load(tmp_path, xml, encoding=encoding)

    assert dataset.labels.tolist() == ["007 <é"]
    assert dataset.skipped == (f"{tmp_path / 'scan.xml'} line 2: has no label",)
    np.testing.assert_array_equal(dataset.images, [scan[10:30, 10:90]])


def test_glyphs_are_preferred_where_outlined(tmp_path, scan):
    dataset = load(tmp_path, PAGE, kind=None)

    assert (dataset.kind, dataset.labels.tolist()) == ("glyphs", ["0"])
    np.testing.assert_array_equal(dataset.images, [scan[10:30, 20:30]])


def test_ink_outside_the_outline_becomes_paper(tmp_path, scan):
    [line] = load(tmp_path, PAGE.replace("90,30 10,30", "90,20 40,30 10,30")).images
    assert (line[:, :30] == 0).sum() == 16 * 4 and (line[:, 30:] == 220).all()


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (PAGE[:-30], "not well-formed"),
        (PAGE.replace('Height="60"', 'Height="200"'), "its image is 100 x 60"),
        ('<!DOCTYPE a [<!ENTITY e "x">]>' + PAGE.replace("wrong", "&e;"), "entities"),
    ],
    ids=["truncated", "other size", "entity"],
)
def test_refusals(tmp_path, scan, xml, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, xml)


def test_missing_image(tmp_path):
    with pytest.raises(InputError, match=r"scan\.png is not beside it"):
        load(tmp_path, PAGE)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(-200, 200) | st.floats(), max_size=10))
def test_any_outline_gives_a_crop_or_a_reason(tmp_path, scan, numbers):
    xml = PAGE.replace("10,10 90,10 90,30 10,30", " ".join(map(str, numbers)))
    try:
        [line] = load(tmp_path, xml).images
    except InputError as error:
        assert "line 1: outlines no pixels" in str(error)
    else:
        assert 0 < line.shape[0] <= 60 and 0 < line.shape[1] <= 100
