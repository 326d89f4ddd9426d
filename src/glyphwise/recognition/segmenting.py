"""Lay pages out as reading does, but with no model: boxes and crops, and no text."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from math import nan

import cv2
import numpy as np

from glyphwise.document import Box, Cell, Document, Glyph, Line, Page, Table, Word
from glyphwise.imaging.light import square
from glyphwise.imaging.masks import enlarge
from glyphwise.imaging.page import Ink, find_ink
from glyphwise.inputs import ImageSource, read_pages
from glyphwise.layout.cell_lines import find_cell_lines
from glyphwise.layout.clusters import find_clusters, find_word_starts, is_joined_up
from glyphwise.layout.hanging import box_around, group_words, hanging_zones, hangs
from glyphwise.layout.letters import Letters
from glyphwise.layout.lines import InkLine, find_lines
from glyphwise.layout.oddities import find_unwritten
from glyphwise.layout.tables import InkTable, find_tables
from glyphwise.layout.touching import part_lines
from glyphwise.layout.words import find_words
from glyphwise.recognition.table_reading import with_rows

_MARGIN = 2  # Working pixels around a crop.


def segment(source: ImageSource) -> Document:
    """Find the lines, words and glyphs on every page of an image or PDF, in any script.

    Parameters
    ----------
    source : path, PIL image or array

    Returns
    -------
    Document
        As from `read`, but every glyph's text is empty and every confidence is NaN. Words and
        glyphs are listed from left to right.

    Raises
    ------
    InputError
        If the source cannot be read.
    """
    pages = tuple(each.page for each in segment_pages(source))
    return Document(pages, os.fspath(source) if isinstance(source, str | os.PathLike) else None)


def segment_pages(source: ImageSource) -> Iterator[Segmentation]:
    """Segment as `segment` does, but give one page at a time, with the means to crop it."""
    for number, grey in enumerate(read_pages(source), 1):
        yield Segmentation(grey, number)


class Segmentation:
    """The layout of one grey page, which is in `page`."""

    def __init__(self, grey: np.ndarray, number: int = 1) -> None:
        ink = find_ink(grey)
        self._grey, self._factor = grey, ink.factor
        # Each working pixel holds the number of its glyph, 0 for paper, or -1 for other ink.
        self._owners = np.zeros([max(1, side // ink.factor) for side in grey.shape], np.int32)
        self._owners[ink.pieces.ys, ink.pieces.xs] = -1
        self._numbers: dict[Box, int] = {}

        found, rest = find_tables(ink)
        rest = part_lines(rest)
        layout = find_lines(rest.pieces)
        unwritten = find_unwritten(rest, layout)
        written = [line for line, odd in zip(layout.lines, unwritten, strict=True) if not odd]
        strays = [line.pieces for line, odd in zip(layout.lines, unwritten, strict=True) if odd]
        lines = [line for line in self._lines(rest, written, layout.skew) if line]
        unread = [rest.box(list(each)) for some in (layout.strays, strays) for each in some]
        tables = tuple(map(self._table, found))
        for table in tables:
            lines = with_rows(lines, table)
            unread += [box for cell in table.cells for box in cell.unread]
        self.page = Page(tuple(lines), grey.shape[1], grey.shape[0], number, tuple(unread), tables)

    def crop(self, part: Line | Word | Glyph) -> np.ndarray:
        """Cut a part of `page` from the grey image, with its neighbours' ink painted out."""
        glyphs, factor = (part,) if isinstance(part, Glyph) else part.glyphs, self._factor
        x0, y0 = (max(value // factor - _MARGIN, 0) for value in part.box[:2])
        x1, y1 = (value // factor + _MARGIN for value in part.box[2:])
        image = self._grey[y0 * factor : y1 * factor, x0 * factor : x1 * factor].copy()
        owners = self._owners[y0:y1, x0:x1]
        own = np.isin(owners, [self._numbers[glyph.box] for glyph in glyphs])
        other = (owners != 0) & ~own
        if other.any() and not owners.all():
            # A stroke's pale rim lies just outside its piece.
            near_own = cv2.dilate(own.view(np.uint8), square(3)) > 0
            other |= (cv2.dilate(other.view(np.uint8), square(5)) > 0) & ~near_own
            paper = np.median(image[enlarge(owners == 0, factor, image.shape)])
            image[enlarge(other, factor, image.shape)] = paper
        return image

    def _table(self, table: InkTable) -> Table:
        ink = table.ink
        by_cell = find_cell_lines(ink.pieces, [cell.pieces for cell in table.cells], table.skew)
        lines = iter(self._lines(ink, [line for each in by_cell for line in each], table.skew))
        cells = []
        for cell, each in zip(table.cells, by_cell, strict=True):
            own = tuple(line for line in islice(lines, len(each)) if line)
            unread = (ink.box(cell.pictures.tolist()),) if len(cell.pictures) else ()
            cells.append(Cell(cell.row, cell.column, cell.box, own, unread))
        return Table(tuple(cells))

    def _lines(self, ink: Ink, lines: Sequence[InkLine], skew: float) -> list[Line | None]:
        """Divide lines into words and glyphs. A line of nothing but dust gives None."""
        grouped = group_words(ink.pieces, lines)
        if hangs(ink.pieces, [word for line in grouped for word in line], skew):
            rows = [[self._hanging_word(ink, word, skew) for word in line] for line in grouped]
            return [Line(tuple(row), nan) if row else None for row in rows]
        clusters = [find_clusters(ink.pieces, line) for line in lines]
        glyphs = [self._glyphs(ink, each) for each in clusters]
        if lines and is_joined_up(ink.pieces, lines):
            starts = find_word_starts(ink.pieces, lines, clusters, skew)
            words = [
                [Word(tuple(row[start:end])) for start, end in pairwise([0, *each, len(row)])]
                for row, each in zip(glyphs, starts, strict=True)
                if row
            ]
        else:
            words = find_words([row for row in glyphs if row], skew)
        remaining = iter(words)
        return [Line(tuple(next(remaining)), nan) if row else None for row in glyphs]

    def _hanging_word(self, ink: Ink, word: InkLine, skew: float) -> Word:
        if zones := hanging_zones(ink.pieces, word, skew):
            letters = Letters(zones)
            return Word(tuple(self._glyph(ink, letters.pixels(*at)) for at in letters.syllables()))
        return Word(tuple(self._glyphs(ink, find_clusters(ink.pieces, word))))

    def _glyphs(self, ink: Ink, clusters: Sequence[list[int]]) -> list[Glyph]:
        return [self._glyph(ink, ink.pieces.pixels_of(np.array(each))) for each in clusters]

    def _glyph(self, ink: Ink, pixels: np.ndarray) -> Glyph:
        box = box_around(ink, pixels)
        number = self._numbers.setdefault(box, len(self._numbers) + 1)
        self._owners[ink.pieces.ys[pixels], ink.pieces.xs[pixels]] = number
        return Glyph("", box, nan)
