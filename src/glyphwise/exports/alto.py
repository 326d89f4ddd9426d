"""ALTO 4: one input, with any number of pages."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import BinaryIO

from glyphwise import __version__
from glyphwise.document import Box, Line, Page, Table
from glyphwise.errors import InputError
from glyphwise.exports.blocks import page_blocks, unread_ink
from glyphwise.exports.formats import Reading
from glyphwise.exports.markup import DECLARATION, Element, add, write_element

_TAGS = {"doubtful": "A person should check this", "unread": "Ink that is not in the text"}


def write(readings: Iterable[Reading], stream: BinaryIO) -> None:
    """Write pages down to their glyphs. Doubt is the tag `doubtful`, and unread ink `unread`."""
    readings = iter(readings)
    if (reading := next(readings, None)) is None:
        raise InputError("an ALTO file needs a page, and there is none")
    stream.write(DECLARATION + b'<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">\n')
    write_element(_description(reading.source), stream)
    tags = add(None, "Tags")
    for name, meaning in _TAGS.items():
        add(tags, "OtherTag", ID=name, LABEL=name, DESCRIPTION=meaning)
    write_element(tags, stream)
    stream.write(b"<Layout>\n")
    for count, page in enumerate(reading.pages, 1):
        write_element(_page(page, f"p{count}"), stream)
    if next(readings, None) is not None:
        raise InputError("an ALTO file describes one input; write each to a file of its own")
    stream.write(b"</Layout>\n</alto>\n")


def _description(source: str | None) -> Element:
    description = add(None, "Description")
    add(description, "MeasurementUnit", "pixel")
    if source:
        add(add(description, "sourceImageInformation"), "fileName", source)
    software = add(add(description, "Processing", ID="reading"), "processingSoftware")
    add(software, "softwareName", "glyphwise")
    add(software, "softwareVersion", __version__)
    return description


def _page(page: Page, name: str) -> Element:
    size = {"WIDTH": page.width, "HEIGHT": page.height}
    element = add(None, "Page", ID=name, PHYSICAL_IMG_NR=page.number, **size)
    space = add(element, "PrintSpace", HPOS=0, VPOS=0, **size)
    # ALTO's Glyph holds one code point, so a page with a label such as क्ष stops at words.
    with_glyphs = all(len(glyph.text) == 1 for line in page.lines for glyph in line.glyphs)
    turn = page.rotation or None
    for count, block in enumerate(page_blocks(page), 1):
        block_name = f"{name}_b{count}"
        if not isinstance(block, Table):
            box = Box.around(line.box for line in block)
            _lines(_placed(space, "TextBlock", block_name, box, ROTATION=turn), block, with_glyphs)
            continue
        table = _placed(space, "ComposedBlock", block_name, block.box, TYPE="table")
        for number, members in groupby(block.cells, lambda cell: cell.row):
            cells, row_name = list(members), f"{block_name}_r{number}"
            box = Box.around(cell.box for cell in cells)
            row = _placed(table, "ComposedBlock", row_name, box, TYPE="row")
            for cell in cells:
                cell_name = f"{row_name}_c{cell.column}"
                text = _placed(row, "TextBlock", cell_name, cell.box, cell.doubtful, ROTATION=turn)
                _lines(text, cell.lines, with_glyphs)
    for count, box in enumerate(unread_ink(page), 1):
        _placed(space, "GraphicalElement", f"{name}_u{count}", box, TAGREFS="unread")
    return element


def _lines(block: Element, lines: Sequence[Line], with_glyphs: bool) -> None:
    for number, line in enumerate(lines, 1):
        name = f"{block.get('ID')}_l{number}"
        element = _placed(block, "TextLine", name, line.box, line.doubtful)
        for count, word in enumerate(line.words, 1):
            if count > 1:
                add(element, "SP")
            reading = {"CONTENT": word.text, "WC": word.confidence}
            string = _placed(
                element, "String", f"{name}_w{count}", word.box, word.doubtful, **reading
            )
            for glyph in word.glyphs if with_glyphs else ():
                _placed(string, "Glyph", None, glyph.box, CONTENT=glyph.text, GC=glyph.confidence)


def _placed(
    parent: Element, tag: str, name: str | None, box: Box, doubtful: bool = False, /, **more: object
) -> Element:
    place = {"HPOS": box.x0, "VPOS": box.y0, "WIDTH": box.x1 - box.x0, "HEIGHT": box.y1 - box.y0}
    flag = {"TAGREFS": "doubtful"} if doubtful else {}
    return add(parent, tag, ID=name, **place, **flag, **more)
