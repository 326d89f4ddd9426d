"""Read a table's cells, and give each of its rows as a line of the page."""

from collections.abc import Sequence
from itertools import groupby
from math import prod

from glyphwise.document import Box, Cell, Line, Table, Word
from glyphwise.layout.tables import InkTable
from glyphwise.recognition.line_reading import read_cells
from glyphwise.recognition.loading import Model
from glyphwise.recognition.read_options import ReadOptions


def read_table(table: InkTable, model: Model, options: ReadOptions) -> Table:
    """Read every cell. A picture in a cell is left unread."""
    writings = read_cells(table.ink, [c.pieces for c in table.cells], model, options, table.skew)
    cells = []
    for cell, (lines, unread) in zip(table.cells, writings, strict=True):
        pictures = (table.ink.box(cell.pictures.tolist()),) if len(cell.pictures) else ()
        cells.append(Cell(cell.row, cell.column, cell.box, lines, unread + pictures))
    return Table(tuple(cells))


def row_lines(table: Table) -> list[Line]:
    """Give a line for each row that holds any text."""
    # In comb boxes and puzzles each cell holds one character, and neighbours make a word.
    combed = all(len(cell.text) < 2 for cell in table.cells)
    combed &= table.shape[0] == 1 or all(_is_narrow(cell) for cell in table.cells)
    lines = []
    for _, row in groupby(table.cells, lambda cell: cell.row):
        cells = list(row)
        if parts := [line for cell in cells for line in cell.lines]:
            words = _runs(cells) if combed else tuple(w for line in parts for w in line.words)
            unread = tuple(box for line in parts for box in line.unread)
            lines.append(Line(words, prod(line.confidence for line in parts), unread))
    return lines


def with_rows(lines: Sequence[Line], table: Table) -> list[Line]:
    """Put a table's rows before the first of a page's lines that is not above or left of it."""
    box = table.box

    def is_after(other: Box) -> bool:
        middle = (other.y0 + other.y1) / 2
        return middle > box.y1 or (middle > box.y0 and other.x0 > box.x0)

    place = next((n for n, line in enumerate(lines) if is_after(line.box)), len(lines))
    return [*lines[:place], *row_lines(table), *lines[place:]]


def _is_narrow(cell: Cell) -> bool:
    return cell.box.x1 - cell.box.x0 < 1.25 * (cell.box.y1 - cell.box.y0)


def _runs(cells: Sequence[Cell]) -> tuple[Word, ...]:
    return tuple(
        Word(tuple(glyph for cell in run for line in cell.lines for glyph in line.glyphs))
        for filled, run in groupby(cells, lambda cell: bool(cell.lines))
        if filled
    )
