"""What reading gives back: Document > Page > Line > Word > Glyph, and Table > Cell > Line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

UNREADABLE = "\ufffd"
"""The text of a mark that the model has no label for, or of a rejected glyph."""

DOUBT_BELOW = 0.8
"""A glyph with less confidence than this is doubtful."""


class Box(NamedTuple):
    """A half-open rectangle, in the pixels of the image as a viewer shows it."""

    x0: int
    y0: int
    x1: int
    y1: int

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        """Give the smallest box that holds all of `boxes`."""
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))


@dataclass(frozen=True, slots=True)
class Glyph:
    """One written character.

    Attributes
    ----------
    text : str
        The model's label, or U+FFFD.
    box : Box
    confidence : float
        The probability that both the label and the choice of ink are right.
    """

    text: str
    box: Box
    confidence: float

    @property
    def doubtful(self) -> bool:
        return self.confidence < DOUBT_BELOW or self.text == UNREADABLE


@dataclass(frozen=True, slots=True)
class Word:
    """Glyphs with no space between them, in reading order."""

    glyphs: tuple[Glyph, ...]

    @property
    def text(self) -> str:
        return "".join(glyph.text for glyph in self.glyphs)

    @property
    def box(self) -> Box:
        return Box.around(glyph.box for glyph in self.glyphs)

    @property
    def confidence(self) -> float:
        """The probability that every glyph is right."""
        return prod(glyph.confidence for glyph in self.glyphs)

    @property
    def doubtful(self) -> bool:
        return any(glyph.doubtful for glyph in self.glyphs)


@dataclass(frozen=True, slots=True)
class Line:
    """One written line.

    Attributes
    ----------
    words : tuple of Word
        In reading order; never empty.
    confidence : float
        The probability that every glyph is right and that none is missing.
    unread : tuple of Box
        Ink on the line that is more than a speck and is not in the text.
    """

    words: tuple[Word, ...]
    confidence: float
    unread: tuple[Box, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def box(self) -> Box:
        return Box.around(word.box for word in self.words)

    @property
    def glyphs(self) -> tuple[Glyph, ...]:
        return tuple(glyph for word in self.words for glyph in word.glyphs)

    @property
    def doubtful(self) -> bool:
        return bool(self.unread) or any(word.doubtful for word in self.words)


@dataclass(frozen=True, slots=True)
class Cell:
    """One cell of a table.

    Attributes
    ----------
    row, column : int
        Counted from 0, from the top left of the table as it reads.
    box : Box
    lines : tuple of Line
        From the top down; an empty cell has no lines.
    unread : tuple of Box
        Ink in the cell that is more than a speck and belongs to none of its lines.
    """

    row: int
    column: int
    box: Box
    lines: tuple[Line, ...] = ()
    unread: tuple[Box, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def confidence(self) -> float:
        """The probability that every line is right."""
        return prod((line.confidence for line in self.lines), start=1.0)

    @property
    def doubtful(self) -> bool:
        return bool(self.unread) or any(line.doubtful for line in self.lines)


@dataclass(frozen=True, slots=True)
class Table:
    """A ruled table, or a row of comb boxes.

    Attributes
    ----------
    cells : tuple of Cell
        Row by row, the empty ones too; at least one. A merged cell is listed once, at its top left.
    """

    cells: tuple[Cell, ...]

    @property
    def box(self) -> Box:
        return Box.around(cell.box for cell in self.cells)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        return 1 + max(c.row for c in self.cells), 1 + max(c.column for c in self.cells)

    @property
    def rows(self) -> list[list[str]]:
        """The text of each cell, as a list for each row; all are of one length."""
        height, width = self.shape
        texts = {(cell.row, cell.column): cell.text for cell in self.cells}
        return [[texts.get((row, column), "") for column in range(width)] for row in range(height)]

    @property
    def doubtful(self) -> bool:
        return any(cell.doubtful for cell in self.cells)


@dataclass(frozen=True, slots=True)
class Doubt:
    """A place that a person should check. `str` of it is one line for that person.

    Attributes
    ----------
    page : int
        Counted from 1.
    line : int or None
        Counted from 1; None for ink that belongs to no line.
    box : Box
    word : Word or None
        The doubtful word; None for ink that was left unread.
    """

    page: int
    line: int | None
    box: Box
    word: Word | None = None

    def __str__(self) -> str:
        place = f"page {self.page}" + (f", line {self.line}" if self.line else "")
        where = f"at x={self.box.x0}, y={self.box.y0}"
        if self.word is None:
            return f"{place}: ink left unread {where}"
        marked = "".join(
            f"[{glyph.text}]" if glyph.doubtful else glyph.text for glyph in self.word.glyphs
        )
        return f"{place}: {marked} {where} (confidence {self.word.confidence:.2f})"


@dataclass(frozen=True, slots=True)
class Page:
    """One page.

    Attributes
    ----------
    lines : tuple of Line
        In reading order. Each row of a table that holds any text is one of them.
    width, height : int
        The size of the image as a viewer shows it.
    number : int
        The page's place in its file, counted from 1.
    unread : tuple of Box
        Ink that is more than a speck and belongs to no line, in a table's cell or elsewhere.
    tables : tuple of Table
        Their glyphs are also in `lines`.
    rotation : {0, 90, 180, 270}
        The degrees by which the image was turned clockwise to be read. Boxes are not turned.
    """

    lines: tuple[Line, ...]
    width: int
    height: int
    number: int = 1
    unread: tuple[Box, ...] = ()
    tables: tuple[Table, ...] = ()
    rotation: int = 0

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def doubtful(self) -> bool:
        return bool(self.unread) or any(line.doubtful for line in self.lines)

    def doubts(self) -> Iterator[Doubt]:
        """List the doubtful words and the unread ink, line by line."""
        for number, line in enumerate(self.lines, 1):
            yield from (Doubt(self.number, number, w.box, w) for w in line.words if w.doubtful)
            yield from (Doubt(self.number, number, box) for box in line.unread)
        yield from (Doubt(self.number, None, box) for box in self.unread)


@dataclass(frozen=True, slots=True)
class Document:
    """All that was read from one input.

    Attributes
    ----------
    pages : tuple of Page
    source : str or None
        The path that was read; None for an image in memory.
    """

    pages: tuple[Page, ...]
    source: str | None = None

    @property
    def text(self) -> str:
        """A line of text for each written line, with a form feed between pages."""
        return "\f".join(page.text for page in self.pages)

    @property
    def doubtful(self) -> bool:
        return any(page.doubtful for page in self.pages)

    def doubts(self) -> Iterator[Doubt]:
        """List the doubtful words and the unread ink, page by page."""
        for page in self.pages:
            yield from page.doubts()
