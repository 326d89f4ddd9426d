"""A page's lines as they stand: a person's word where there is one, else the model's guess."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from math import prod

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
    def is_settled(self) -> bool:
        """Whether a person has given all of its text."""
        named = all(glyph["label"] for glyph in self.glyphs)
        return bool(self.row["transcript"]) or (named and self.row["unread"] == "[]")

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
            tuple(Box(*box) for box in json.loads(self.row["unread"])),
        )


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


def box_of(glyph: sqlite3.Row) -> Box:
    return Box(glyph["x0"], glyph["y0"], glyph["x1"], glyph["y1"])


def text_of(glyph: sqlite3.Row) -> str:
    return glyph["label"] or glyph["guess"] or ""


def along(box: Box, rotation: int) -> int:
    """Say how far to the right a box is, once its page is turned upright."""
    across, down = box.x0 + box.x1, box.y0 + box.y1
    return {0: across, 90: -down, 180: -across, 270: down}[rotation]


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
