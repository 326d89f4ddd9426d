"""A page's lines as they stand: a person's word where there is one, else the model's guess."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import starmap
from math import hypot, prod
from typing import NamedTuple

import numpy as np
import regex

from glyphwise.datasets.projects.project import Project
from glyphwise.document import UNREADABLE, Box, Glyph, Line, Word
from glyphwise.layout.direction import in_reading_order


@dataclass(frozen=True)
class StoredLine:
    """A row of `lines`, with the rows of its live glyphs from left to right. It has some."""

    row: sqlite3.Row
    glyphs: list[sqlite3.Row]

    @property
    def box(self) -> Box:
        return Box.around(map(box_of, self.glyphs))

    @property
    def unread(self) -> tuple[Box, ...]:
        return still_unread(json.loads(self.row["unread"]), [self])

    @property
    def is_settled(self) -> bool:
        """Whether a person has given all of its text."""
        named = all(glyph["label"] for glyph in self.glyphs)
        return bool(self.row["transcript"]) or (named and not self.unread)

    def as_line(self) -> Line:
        if self.row["transcript"]:
            return Line(_spread(self.row["transcript"], self.box), 1.0)
        words: list[list[Glyph]] = []
        for row in self.glyphs:
            if row["spaced"] or not words:
                words.append([])
            confidence = 1.0 if row["label"] else row["confidence"] or 0.0
            words[-1].append(Glyph(text_of(row) or UNREADABLE, box_of(row), confidence))
        sure = prod(glyph.confidence for word in words for glyph in word)
        return Line(
            in_reading_order([Word(tuple(word)) for word in words]),
            1.0 if self.is_settled else sure * self.row["completeness"],
            self.unread,
        )


class StoredCell(NamedTuple):
    table: int
    row: int
    column: int
    box: Box
    unread: list[list[int]]


def cells_of(page: sqlite3.Row) -> list[StoredCell]:
    """Give the cells of all of a page's tables, in the order in which its lines count them."""
    return [
        StoredCell(number, row, column, Box(*box), unread)
        for number, table in enumerate(json.loads(page["tables"]))
        for row, column, box, unread in table
    ]


def lines_of(project: Project, page: sqlite3.Row, only: int | None = None) -> list[StoredLine]:
    """Give a page's lines in order, or only one of them."""
    chosen = "page = ?1 AND coalesce(lines.id = ?2, 1)"
    glyphs = defaultdict(list)
    for row in project.rows(
        f"SELECT glyphs.* FROM lines JOIN glyphs ON line = lines.id WHERE {chosen} "
        "AND state = 'live' ORDER BY glyphs.id",
        *(page["id"], only),
    ):
        glyphs[row["line"]].append(row)
    rows = project.rows(f"SELECT * FROM lines WHERE {chosen} ORDER BY position", page["id"], only)
    return [
        StoredLine(row, sorted(own, key=lambda glyph: along(box_of(glyph), page["rotation"])))
        for row in rows
        if (own := glyphs.get(row["id"]))
    ]


def cell_at(cells: Sequence[Box], box: Box) -> int | None:
    """Find the cell that holds a box's middle: the nearest, as those of a tilted table overlap."""
    x, y = box.x0 + box.x1, box.y0 + box.y1
    holding = [
        (hypot(x0 + x1 - x, y0 + y1 - y), number)
        for number, (x0, y0, x1, y1) in enumerate(cells)
        if 2 * x0 <= x < 2 * x1 and 2 * y0 <= y < 2 * y1
    ]
    return min(holding)[1] if holding else None


def box_of(glyph: sqlite3.Row) -> Box:
    return Box(glyph["x0"], glyph["y0"], glyph["x1"], glyph["y1"])


def text_of(glyph: sqlite3.Row) -> str:
    return glyph["label"] or glyph["guess"] or ""


def along(box: Box, rotation: int) -> int:
    """Say how far to the right a box is, once its page is turned upright."""
    turned = upright(box, rotation)
    return turned.x0 + turned.x1


def upright(box: Box, rotation: int) -> Box:
    """Turn a box as its page is turned, about the origin."""
    for _ in range(rotation // 90):
        box = Box(-box.y1, box.x0, -box.y0, box.x1)
    return box


def shares(box: Box, others: np.ndarray) -> np.ndarray:
    """Give the share of the smaller box that lies in the larger, for each of `others`."""
    sides = np.minimum(others[:, 2:], box[2:]) - np.maximum(others[:, :2], box[:2])
    areas = (others[:, 2:] - others[:, :2]).prod(axis=1)
    own = (box.x1 - box.x0) * (box.y1 - box.y0)
    return np.maximum(sides, 0).prod(axis=1) / np.maximum(np.minimum(areas, own), 1)


def still_unread(boxes: Sequence[Sequence[int]], lines: Iterable[StoredLine]) -> tuple[Box, ...]:
    """Leave out the unread ink that a person has since put a box around."""
    if not boxes:
        return ()
    edited = [box_of(glyph) for line in lines for glyph in line.glyphs if glyph["touched"]]
    others = np.array(edited).reshape(-1, 4)
    return tuple(box for box in starmap(Box, boxes) if not (shares(box, others) > 0.5).any())


def _spread(transcript: str, box: Box) -> tuple[Word, ...]:
    """Share a line's box evenly among the characters of a text whose places are not known."""
    letters = [regex.findall(r"\X", word) for word in transcript.split()]
    typed = [Word(tuple(Glyph(letter, box, 1.0) for letter in word)) for word in letters]
    step = (box.x1 - box.x0) / (sum(map(len, letters)) + len(letters) - 1)
    places, slot = {}, 0
    for word in in_reading_order(typed):  # Reversing twice gives the order on the page.
        for glyph in word.glyphs:
            x0 = box.x0 + int(slot * step)
            places[id(glyph)] = box._replace(x0=x0, x1=x0 + max(int(step), 1))
            slot += 1
        slot += 1
    return tuple(
        Word(tuple(Glyph(glyph.text, places[id(glyph)], 1.0) for glyph in word.glyphs))
        for word in typed
    )
