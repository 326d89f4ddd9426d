"""What a person does to a project. Each edit is on the disk when it returns, and can be undone."""

import json
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np

from glyphwise.datasets.projects.crops import pasted, save_crop, turned
from glyphwise.datasets.projects.lines import StoredLine, along, box_of, lines_of, text_of
from glyphwise.datasets.projects.project import Project
from glyphwise.document import UNREADABLE, Box
from glyphwise.errors import InputError
from glyphwise.workbench.alignment import align
from glyphwise.workbench.cutting import ink_box, thinnest_column

LONGEST_LABEL, LONGEST_TRANSCRIPT = 80, 2000
_UNDO_DEPTH = 1000
# Groups of one, which come after all of the groups that were found by shape.
_STRAYS = 1 << 32
_EDITABLE = {
    "glyphs": {"label", "state", "spaced", "shape"},
    "lines": {"transcript", "unread"},
}


class _Edit:
    """Changes rows, and notes what they held."""

    def __init__(self, project: Project) -> None:
        self.project, self.description = project, ""
        self.before: list[tuple[str, int, dict[str, Any]]] = []

    def change(self, table: str, row: sqlite3.Row, **columns: Any) -> None:
        self.before.append((table, row["id"], {name: row[name] for name in columns}))
        self.project.update(table, row["id"], touched=True, **columns)

    def add_glyph(self, crop: np.ndarray, box: Box, **columns: Any) -> int:
        glyph = self.project.insert("glyphs", touched=True, **box._asdict(), **columns)
        self.project.update("glyphs", glyph, shape=_STRAYS + glyph)
        save_crop(self.project, glyph, crop)
        self.before.append(("glyphs", glyph, {"state": "replaced"}))
        return glyph

    def remove(self, glyph: sqlite3.Row) -> None:
        """Mark a glyph as junk, and hand the space before it on."""
        if glyph["spaced"] and glyph["line"]:
            row = _line(self.project, glyph["line"])[1].glyphs
            for one, following in pairwise(row):
                if one["id"] == glyph["id"]:
                    self.change("glyphs", following, spaced=True)
        self.change("glyphs", glyph, state="junk")


@contextmanager
def _editing(project: Project) -> Iterator[_Edit]:
    edit = _Edit(project)
    with project.transaction():
        yield edit
        last = project.insert("edits", description=edit.description, before=json.dumps(edit.before))
        project.run("DELETE FROM edits WHERE id <= ?", last - _UNDO_DEPTH)


def name_glyphs(
    project: Project, glyphs: Sequence[int], label: str, strays: Sequence[int] = ()
) -> None:
    """Give glyphs a label, and take the strays out of their group."""
    label = clean_text(label, "label", LONGEST_LABEL)
    with _editing(project) as edit:
        for row in _glyphs(project, glyphs):
            edit.change("glyphs", row, label=label)
        _set_apart(edit, strays)
        edit.description = f"naming {_counted(glyphs)} {label}"


def rename(project: Project, label: str, new: str) -> None:
    new = clean_text(new, "label", LONGEST_LABEL)
    with _editing(project) as edit:
        for row in project.rows("SELECT * FROM glyphs WHERE state = 'live' AND label = ?", label):
            edit.change("glyphs", row, label=new)
        edit.description = f"renaming {label} to {new}"


def unname(project: Project, glyphs: Sequence[int]) -> None:
    with _editing(project) as edit:
        _set_apart(edit, glyphs, label=None)
        edit.description = f"taking the label off {_counted(glyphs)}"


def discard(project: Project, glyphs: Sequence[int], strays: Sequence[int] = ()) -> None:
    """Mark ink as no glyph, so that it is neither read nor learnt."""
    with _editing(project) as edit:
        for glyph in glyphs:
            edit.remove(*_glyphs(project, [glyph]))
        _set_apart(edit, strays)
        edit.description = f"discarding {_counted(glyphs)}"


def add_sample(project: Project, drawing: np.ndarray, label: str) -> None:
    """Add a glyph that was drawn dark on white, and is on no page."""
    label = clean_text(label, "label", LONGEST_LABEL)
    if (box := ink_box(drawing)) is None:
        raise InputError("the drawing is blank")
    with _editing(project) as edit:
        edit.add_glyph(drawing[box.y0 : box.y1, box.x0 : box.x1], box, label=label)
        edit.description = f"adding a drawn {label}"


def split(project: Project, glyph: int, at: float | None = None) -> list[int]:
    """Divide a glyph at a share of its width, or else where it is thinnest."""
    with _editing(project) as edit:
        (row,) = _glyphs(project, [glyph])
        page = _line(project, row["line"])[0]
        scale, rotation = page["scale"], page["rotation"]
        crop = turned(pasted(project, [glyph], scale), rotation)
        column = thinnest_column(crop) if at is None else round(at * crop.shape[1])
        is_left, parts = np.arange(crop.shape[1]) < column, []
        for side, spaced in ((is_left, row["spaced"]), (~is_left, False)):
            half = turned(np.where(side, crop, np.uint8(255)), -rotation)
            if (box := ink_box(half)) is None:
                raise InputError("there is no ink on one side of that cut")
            corner = np.tile([row["x0"] // scale, row["y0"] // scale], 2)
            place = np.minimum((box + corner) * scale, [page["width"], page["height"]] * 2)
            half = half[box.y0 : box.y1, box.x0 : box.x1]
            parts.append(
                edit.add_glyph(half, Box(*place.tolist()), line=row["line"], spaced=spaced)
            )
        edit.change("glyphs", row, state="replaced")
        edit.description = "splitting a box"
    return parts


def merge(project: Project, glyphs: Sequence[int]) -> list[int]:
    """Make one glyph of several on a page, on the line of the largest."""
    with _editing(project) as edit:
        rows = _glyphs(project, glyphs)
        pages = [_line(project, row["line"])[0] for row in rows]
        if len(rows) < 2 or len({page["id"] for page in pages}) > 1:
            raise InputError("a merge takes two or more boxes of one page")
        line = max(rows, key=lambda r: (r["x1"] - r["x0"]) * (r["y1"] - r["y0"]))["line"]
        on_line = (row for row in rows if row["line"] == line)
        first = min(on_line, key=lambda row: along(box_of(row), pages[0]["rotation"]))
        crop = pasted(project, glyphs, pages[0]["scale"])
        whole = edit.add_glyph(
            crop, Box.around(map(box_of, rows)), line=line, spaced=first["spaced"]
        )
        for row in rows:
            edit.change("glyphs", row, state="replaced")
        edit.description = f"merging {len(rows)} boxes"
    return [whole]


def transcribe(project: Project, line_id: int, text: str) -> tuple[int, int]:
    """Label a line's glyphs from its text, and keep the text too unless all of it found a place.

    Gives how many glyphs were labelled, and how many the line has.
    """
    text = clean_text(text, "transcript", LONGEST_TRANSCRIPT, holes=True)
    with _editing(project) as edit:
        line = _line(project, line_id)[1]
        words: list[list[str]] = []
        for glyph in line.glyphs:
            if glyph["spaced"] or not words:
                words.append([])
            words[-1].append(text_of(glyph))
        known = project.rows("SELECT DISTINCT label FROM glyphs WHERE state = 'live'")
        in_use = [label for (label,) in known if label] + [t for word in words for t in word]
        labels, spaces = align(text, words, in_use)
        if not spaces and UNREADABLE in text:
            raise InputError(f"the text does not fit the boxes; replace each {UNREADABLE} in it")
        labels = {place: label for place, label in labels.items() if UNREADABLE not in label}
        for place, glyph in enumerate(line.glyphs):
            changes: dict[str, Any] = {"spaced": spaces[place]} if spaces else {}
            if place in labels:
                changes["label"] = labels[place]
            if changes:
                edit.change("glyphs", glyph, **changes)
        edit.change("lines", line.row, transcript=None if spaces else text, unread="[]")
        edit.description = "typing a line"
    return len(labels), len(line.glyphs)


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


def clean_text(text: str, what: str, longest: int, *, holes: bool = False) -> str:
    """Give text in NFC with single spaces, or say why no file could hold it."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(text) <= longest:
        raise InputError(f"a {what} must have from 1 to {longest:,} characters")
    for char in text:
        is_hole = char == UNREADABLE and not holes
        if is_hole or char in "\ufffe\uffff" or unicodedata.category(char) in ("Cc", "Cs"):
            raise InputError(f"a {what} cannot hold the character U+{ord(char):04X}")
    return text


def _set_apart(edit: _Edit, glyphs: Sequence[int], **columns: Any) -> None:
    for row in _glyphs(edit.project, glyphs):
        edit.change("glyphs", row, shape=_STRAYS + row["id"], **columns)


def _glyphs(project: Project, ids: Sequence[int]) -> list[sqlite3.Row]:
    rows = project.rows(
        "SELECT glyphs.* FROM json_each(?) AS wanted CROSS JOIN glyphs "
        "ON glyphs.id = wanted.value WHERE state = 'live'",
        json.dumps(sorted(set(ids))),
    )
    if len(rows) < len(set(ids)):
        raise InputError("those boxes have changed since they were shown; look again")
    return rows


def _line(project: Project, line: int | None) -> tuple[sqlite3.Row, StoredLine]:
    pages = project.rows(
        "SELECT pages.* FROM lines JOIN pages ON pages.id = page WHERE lines.id = ?", line
    )
    if not pages or not (found := lines_of(project, pages[0], only=line)):
        raise InputError("that is on no line of a page")
    return pages[0], found[0]


def _counted(glyphs: Sequence[int]) -> str:
    return "a glyph" if len(glyphs) == 1 else f"{len(glyphs):,} glyphs"
