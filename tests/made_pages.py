"""Pages of known content and geometry, made without reading anything."""

import io
from dataclasses import replace

from glyphwise.document import Box, Cell, Document, Glyph, Line, Page, Table, Word
from glyphwise.exports import export

WIDTH, HEIGHT = 900, 600


def word(labels, x, y, confidence=0.99, step=30):
    """A negative `step` writes from right to left."""
    lefts = range(x, x + step * len(labels), step)
    boxes = [Box(left, y, left + 26, y + 40) for left in lefts]
    return Word(tuple(Glyph(*each, confidence) for each in zip(labels, boxes, strict=True)))


def line(*words, unread=()):
    return Line(words, 0.9, unread)


def page(*lines, **more):
    return Page(lines, WIDTH, HEIGHT, **more)


def table_page(rows, doubtful=(), heading=None):
    """A table with a cell for each text, below a heading if there is one."""
    cells, lines = [], [line(word(heading, 50, 20))] if heading else []
    for row, texts in enumerate(rows):
        words = []
        for column, text in enumerate(texts):
            x, y = 40 + 200 * column, 100 + 80 * row
            sure = 0.5 if (row, column) in doubtful else 0.99
            written = [word(text, x + 10, y + 20, sure)] if text else []
            cells.append(Cell(row, column, Box(x, y, x + 200, y + 80), tuple(map(line, written))))
            words += written
        lines += [line(*words)] if words else []
    return page(*lines, tables=(Table(tuple(cells)),))


def turned(upright, rotation):
    """Give a page of lines as it is found in an image that must be turned clockwise to be read."""

    def back(glyph):
        x0, y0, x1, y1 = glyph.box
        return replace(glyph, box=Box(y0, upright.width - x1, y1, upright.width - x0))

    for _ in range(rotation // 90):
        lines = [line(*(Word(tuple(map(back, w.glyphs))) for w in e.words)) for e in upright.lines]
        upright = Page(tuple(lines), upright.height, upright.width)
    return replace(upright, rotation=rotation)


def written(form, *pages, source="a.png", **options):
    stream = io.BytesIO()
    export(Document(pages, source), stream, form, **options)
    return stream.getvalue()
