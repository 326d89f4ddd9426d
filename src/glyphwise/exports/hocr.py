"""hOCR 1.2, as XHTML that a browser also shows."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from glyphwise.document import Box, Line, Page, Table
from glyphwise.exports.blocks import page_blocks, runs_leftward, unread_ink
from glyphwise.exports.formats import Reading
from glyphwise.exports.markup import DECLARATION, SOFTWARE, Element, add, write_element

_CLASSES = "ocr_page ocr_carea ocr_par ocr_table ocr_line ocrx_word ocr_noise ocrp_wconf ocrp_dir"
_HEAD = f"""<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<meta charset="UTF-8"/>
<title>Handwriting</title>
<meta name="ocr-system" content="{SOFTWARE}"/>
<meta name="ocr-capabilities" content="{_CLASSES}"/>
<style>
.ocr_line {{ display: block }}
.ocrx_word[title*="x_doubtful"], td[title*="x_doubtful"] {{ background: #ffd966 }}
table {{ border-collapse: collapse }}
td {{ border: 1px solid #999; padding: 0 0.5em }}
</style>
</head>
<body>
"""
_QUOTED = str.maketrans({"\\": "\\\\", '"': '\\"'})


def write(readings: Iterable[Reading], stream: BinaryIO) -> None:
    """Write pages down to their words. Doubt is the property `x_doubtful 1`."""
    stream.write(DECLARATION + _HEAD.encode())
    pages = ((reading.source, page) for reading in readings for page in reading.pages)
    for count, (source, page) in enumerate(pages):
        write_element(_page(source, page, count), stream)
    stream.write(b"</body>\n</html>\n")


def _page(source: str | None, page: Page, count: int) -> Element:
    facts = [f"ppageno {count}", f"x_frame {page.number}"]
    if source:
        facts.append(f'image "{source.translate(_QUOTED)}"')
    element = _placed(None, "div", "ocr_page", Box(0, 0, page.width, page.height), *facts)
    for block in page_blocks(page):
        if isinstance(block, Table):
            _table(element, block, page.rotation)
        else:
            box = Box.around(line.box for line in block)
            area = _placed(element, "div", "ocr_carea", box)
            _lines(_placed(area, "p", "ocr_par", box), block, page.rotation)
    for box in unread_ink(page):
        _placed(element, "div", "ocr_noise", box, "x_unread 1")
    for number, part in enumerate(element.iterfind(".//*[@class]"), 1):
        part.set("id", f"page_{count + 1}_{number}")
    element.set("id", f"page_{count + 1}")
    return element


def _table(parent: Element, table: Table, rotation: int) -> None:
    element = _placed(parent, "table", "ocr_table", table.box)
    cells = {(cell.row, cell.column): cell for cell in table.cells}
    rows, columns = table.shape
    for row in range(rows):
        row_element = add(element, "tr", "\n")
        for column in range(columns):
            if cell := cells.get((row, column)):
                place = _placed(row_element, "td", None, cell.box, doubtful=cell.doubtful)
                _lines(place, cell.lines, rotation)
            else:
                add(row_element, "td", "")


def _lines(parent: Element, lines: Sequence[Line], rotation: int) -> None:
    facts = [f"textangle {rotation}"] if rotation else []
    for line in lines:
        element = _placed(parent, "span", "ocr_line", line.box, *facts, doubtful=line.doubtful)
        if runs_leftward([line]):
            element.set("dir", "rtl")
        for word in line.words:
            sure = f"x_wconf {round(100 * word.confidence)}"
            span = _placed(
                element, "span", "ocrx_word", word.box, sure, doubtful=word.doubtful, text=word.text
            )
            span.tail = " "


def _placed(
    parent: Element | None,
    tag: str,
    kind: str | None,
    box: Box,
    *facts: str,
    doubtful: bool = False,
    text: str = "",
) -> Element:
    """Empty text keeps the end tag, which an HTML parser needs."""
    title = ["bbox {} {} {} {}".format(*box), *facts, *["x_doubtful 1"] * doubtful]
    element = add(parent, tag, text, class_=kind, title="; ".join(title))
    element.tail = "\n"
    return element
