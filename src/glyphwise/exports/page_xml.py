"""PAGE 2019: one page."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import BinaryIO

from glyphwise.document import Box, Glyph, Line, Page, Table, Word
from glyphwise.errors import InputError
from glyphwise.exports.blocks import page_blocks, runs_leftward, unread_ink
from glyphwise.exports.formats import Reading
from glyphwise.exports.markup import DECLARATION, SOFTWARE, Element, add, write_element

_NAMESPACE = b"http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"


def write(readings: Iterable[Reading], stream: BinaryIO) -> None:
    """Write a page down to its glyphs. Doubt and unread ink are named in `custom` attributes."""
    pages = list(islice(((each.source, page) for each in readings for page in each.pages), 2))
    if len(pages) != 1:
        raise InputError("a PAGE file holds exactly one page; write to a folder for a file each")
    metadata, now = add(None, "Metadata"), datetime.now(UTC).isoformat(timespec="seconds")
    for tag, text in (("Creator", SOFTWARE), ("Created", now), ("LastChange", now)):
        add(metadata, tag, text)
    stream.write(DECLARATION + b'<PcGts xmlns="%s">\n' % _NAMESPACE)
    write_element(metadata, stream)
    write_element(_page(*pages[0]), stream)
    stream.write(b"</PcGts>\n")


def _page(source: str | None, page: Page) -> Element:
    element = add(
        None,
        "Page",
        imageFilename=source or "",
        imageWidth=page.width,
        imageHeight=page.height,
        orientation=-90 if page.rotation == 270 else page.rotation or None,
        custom=f"frame {{number:{page.number};}}" if page.number > 1 else None,
    )
    blocks = {f"b{count}": block for count, block in enumerate(page_blocks(page), 1)}
    if blocks:
        order = add(add(element, "ReadingOrder"), "OrderedGroup", id="order")
        for index, name in enumerate(blocks):
            add(order, "RegionRefIndexed", index=index, regionRef=name)
    for name, block in blocks.items():
        if isinstance(block, Table):
            _table(element, name, block)
        else:
            _lines(_placed(element, "TextRegion", name, Box.around(e.box for e in block)), block)
    for count, box in enumerate(unread_ink(page), 1):
        _placed(element, "UnknownRegion", f"u{count}", box, custom="doubt {unread:true;}")
    return element


def _table(parent: Element, name: str, table: Table) -> None:
    rows, columns = table.shape
    element = _placed(parent, "TableRegion", name, table.box, rows=rows, columns=columns)
    for cell in table.cells:
        cell_name = f"{name}_r{cell.row}_c{cell.column}"
        region = _placed(element, "TextRegion", cell_name, cell.box, cell.doubtful)
        add(add(region, "Roles"), "TableCellRole", rowIndex=cell.row, columnIndex=cell.column)
        _lines(region, cell.lines)


def _lines(region: Element, lines: Sequence[Line]) -> None:
    for number, line in enumerate(lines, 1):
        element = _text(region, "TextLine", f"{region.get('id')}_l{number}", line)
        if runs_leftward([line]):
            element.set("readingDirection", "right-to-left")
    add(add(region, "TextEquiv"), "Unicode", "\n".join(line.text for line in lines))


def _text(parent: Element, tag: str, name: str, item: Line | Word | Glyph) -> Element:
    element = _placed(parent, tag, name, item.box, item.doubtful)
    for count, word in enumerate(item.words if isinstance(item, Line) else (), 1):
        _text(element, "Word", f"{name}_w{count}", word)
    for count, glyph in enumerate(item.glyphs if isinstance(item, Word) else (), 1):
        _text(element, "Glyph", f"{name}_g{count}", glyph)
    add(add(element, "TextEquiv", conf=item.confidence), "Unicode", item.text)
    return element


def _placed(
    parent: Element, tag: str, name: str, box: Box, doubtful: bool = False, /, **more: object
) -> Element:
    flag = {"custom": "doubt {doubtful:true;}"} if doubtful else {}
    element = add(parent, tag, id=name, **flag, **more)
    x0, y0, x1, y1 = (max(value, 0) for value in box)
    add(element, "Coords", points=f"{x0},{y0} {x1},{y0} {x1},{y1} {x0},{y1}")
    return element
