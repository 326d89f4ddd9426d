"""A page's structure and direction, as the formats need them."""

from collections.abc import Iterable
from dataclasses import replace
from unicodedata import bidirectional

from glyphwise.document import Box, Cell, Line, Page, Table


def page_blocks(page: Page) -> list[Table | list[Line]]:
    """Give the tables and the runs of other lines, in reading order, with each word only once."""
    homes = {
        glyph.box: index
        for index, table in enumerate(page.tables)
        for cell in table.cells
        for line in cell.lines
        for glyph in line.glyphs
    }
    waiting = dict(enumerate(page.tables))
    blocks: list[Table | list[Line]] = []
    for line in page.lines:
        loose = tuple(word for word in line.words if word.glyphs[0].box not in homes)
        if loose:
            rest = replace(line, words=loose)
            if blocks and isinstance(run := blocks[-1], list) and _follows(rest, run[-1], page):
                run.append(rest)
            else:
                blocks.append([rest])
        for word in line.words:
            if (index := homes.get(word.glyphs[0].box)) in waiting:
                blocks.append(waiting.pop(index))
    return [*blocks, *waiting.values()]


def _follows(line: Line, before: Line, page: Page) -> bool:
    """A line that is wholly above the one before it starts another column."""
    return upright(line.box, page).y1 > upright(before.box, page).y0


def unread_ink(page: Page) -> list[Box]:
    """List all the ink that is not in the text, each piece once."""
    cells = [cell for table in page.tables for cell in table.cells]
    holders: list[Page | Line | Cell] = [page, *page.lines, *cells]
    holders += [line for cell in cells for line in cell.lines]
    return list(dict.fromkeys(box for holder in holders for box in holder.unread))


def upright(box: Box, page: Page) -> Box:
    """Give where a box lies once the page is turned as it was for reading."""
    width, height = page.width, page.height
    for _ in range(page.rotation // 90):
        box, width, height = Box(height - box.y1, box.x0, height - box.y0, box.x1), height, width
    return box


def runs_leftward(lines: Iterable[Line]) -> bool:
    """Tell whether most of the letters are of a script that is written from right to left."""
    kinds = [bidirectional(character) for line in lines for character in line.text]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")
