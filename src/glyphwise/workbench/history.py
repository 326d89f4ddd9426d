"""The frame of every edit: it is on the disk when it returns, and it can be undone."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np

from glyphwise.datasets.projects.crops import save_crop
from glyphwise.datasets.projects.lines import StoredLine, lines_of
from glyphwise.datasets.projects.project import Project
from glyphwise.document import Box
from glyphwise.errors import InputError

_UNDO_DEPTH = 1000
# Groups of one, which come after all of the groups that were found by shape.
STRAYS = 1 << 32
_EDITABLE = {
    "glyphs": {"label", "state", "spaced", "shape"},
    "lines": {"transcript", "unread"},
}


class Edit:
    """Changes rows, and notes what they held."""

    def __init__(self, project: Project) -> None:
        self.project, self.description = project, ""
        self.before: list[tuple[str, int, dict[str, Any]]] = []

    def change(self, table: str, row: sqlite3.Row, **columns: Any) -> None:
        self.before.append((table, row["id"], {name: row[name] for name in columns}))
        marks = {"touched": True} if table == "glyphs" else {}
        self.project.update(table, row["id"], **marks, **columns)

    def add_glyph(self, crop: np.ndarray, box: Box, **columns: Any) -> int:
        glyph = self.project.insert("glyphs", touched=True, **box._asdict(), **columns)
        if columns.get("exact", True):
            self.project.update("glyphs", glyph, shape=STRAYS + glyph)
        save_crop(self.project, glyph, crop)
        self.before.append(("glyphs", glyph, {"state": "replaced"}))
        return glyph

    def remove(self, glyph: sqlite3.Row) -> None:
        """Mark a glyph as junk, and hand the space before it on."""
        if glyph["spaced"] and glyph["line"]:
            row = find_line(self.project, glyph["line"])[1].glyphs
            for one, following in pairwise(row):
                if one["id"] == glyph["id"]:
                    self.change("glyphs", following, spaced=True)
        self.change("glyphs", glyph, state="junk")


@contextmanager
def editing(project: Project) -> Iterator[Edit]:
    edit = Edit(project)
    with project.transaction():
        yield edit
        last = project.insert("edits", description=edit.description, before=json.dumps(edit.before))
        project.run("DELETE FROM edits WHERE id <= ?", last - _UNDO_DEPTH)


def undo(project: Project) -> tuple[str, list[int]]:
    """Take the last edit back. Gives its description, and the glyphs that it had changed."""
    with project.transaction():
        if not (rows := project.rows("SELECT * FROM edits ORDER BY id DESC LIMIT 1")):
            raise InputError("there is nothing to undo")
        before = json.loads(rows[0]["before"])
        for table, row, columns in reversed(before):
            if not set(columns) <= _EDITABLE.get(table, set()):
                raise InputError("the project is damaged: its last edit cannot be undone")
            project.update(table, row, **columns)
        project.run("DELETE FROM edits WHERE id = ?", rows[0]["id"])
    return rows[0]["description"], [row for table, row, _ in before if table == "glyphs"]


def live_glyphs(project: Project, ids: Sequence[int]) -> list[sqlite3.Row]:
    rows = project.rows(
        "SELECT glyphs.* FROM json_each(?) AS wanted CROSS JOIN glyphs "
        "ON glyphs.id = wanted.value WHERE state = 'live'",
        json.dumps(sorted(set(ids))),
    )
    if len(rows) < len(set(ids)):
        raise InputError("those boxes have changed since they were shown; look again")
    return rows


def find_line(project: Project, line: int | None) -> tuple[sqlite3.Row, StoredLine]:
    pages = project.rows(
        "SELECT pages.* FROM lines JOIN pages ON pages.id = page WHERE lines.id = ?", line
    )
    if not pages or not (found := lines_of(project, pages[0], only=line)):
        raise InputError("that is on no line of a page")
    return pages[0], found[0]
