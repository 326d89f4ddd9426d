"""What a person says of glyphs and lines: labels, transcripts, and what is no glyph."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from glyphwise.datasets.projects.lines import text_of
from glyphwise.datasets.projects.project import Project
from glyphwise.document import UNREADABLE
from glyphwise.errors import InputError
from glyphwise.workbench.alignment import align
from glyphwise.workbench.cutting import ink_box
from glyphwise.workbench.history import STRAYS, Edit, editing, find_line, live_glyphs

LONGEST_LABEL, LONGEST_TRANSCRIPT = 80, 2000


def name_glyphs(
    project: Project, glyphs: Sequence[int], label: str, strays: Sequence[int] = ()
) -> None:
    """Give glyphs a label, and take the strays out of their group."""
    label = clean_text(label, "label", LONGEST_LABEL)
    with editing(project) as edit:
        for row in live_glyphs(project, glyphs):
            edit.change("glyphs", row, label=label)
        _set_apart(edit, strays)
        edit.description = f"naming {_counted(glyphs)} {label}"


def rename(project: Project, label: str, new: str) -> None:
    new = clean_text(new, "label", LONGEST_LABEL)
    with editing(project) as edit:
        for row in project.rows("SELECT * FROM glyphs WHERE state = 'live' AND label = ?", label):
            edit.change("glyphs", row, label=new)
        edit.description = f"renaming {label} to {new}"


def unname(project: Project, glyphs: Sequence[int]) -> None:
    with editing(project) as edit:
        _set_apart(edit, glyphs, label=None)
        edit.description = f"taking the label off {_counted(glyphs)}"


def discard(project: Project, glyphs: Sequence[int], strays: Sequence[int] = ()) -> None:
    """Mark ink as no glyph, so that it is neither read nor learnt."""
    with editing(project) as edit:
        for glyph in glyphs:
            edit.remove(*live_glyphs(project, [glyph]))
        _set_apart(edit, strays)
        edit.description = f"discarding {_counted(glyphs)}"


def add_sample(project: Project, drawing: np.ndarray, label: str) -> None:
    """Add a glyph that was drawn dark on white, and is on no page."""
    label = clean_text(label, "label", LONGEST_LABEL)
    if (box := ink_box(drawing)) is None:
        raise InputError("the drawing is blank")
    with editing(project) as edit:
        edit.add_glyph(drawing[box.y0 : box.y1, box.x0 : box.x1], box, label=label)
        edit.description = f"adding a drawn {label}"


def transcribe(project: Project, line_id: int, text: str) -> tuple[int, int]:
    """Label a line's glyphs from its text, and keep the text too unless all of it found a place.

    Gives how many glyphs were labelled, and how many the line has.
    """
    text = clean_text(text, "transcript", LONGEST_TRANSCRIPT, holes=True)
    with editing(project) as edit:
        line = find_line(project, line_id)[1]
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
            elif glyph["label"] and glyph["label"] not in text:
                # The person has taken it back, and it must not be learnt.
                changes |= {
                    "label": None,
                    "shape": STRAYS + glyph["id"] if glyph["exact"] else None,
                }
            if changes:
                edit.change("glyphs", glyph, **changes)
        edit.change("lines", line.row, transcript=None if spaces else text, unread="[]")
        edit.description = "typing a line"
    return len(labels), len(line.glyphs)


def empty_line(project: Project, line_id: int) -> None:
    """Take a line's transcript off, or if it has none, mark its ink as no writing."""
    with editing(project) as edit:
        line = find_line(project, line_id)[1]
        edit.change("lines", line.row, transcript=None)
        # Under what was typed into an empty cell there is no reading to go back to.
        is_bare = not any(glyph["exact"] or glyph["guess"] for glyph in line.glyphs)
        if is_bare or not line.row["transcript"]:
            for glyph in line.glyphs:
                edit.change("glyphs", glyph, state="junk")
        edit.description = "emptying a line"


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


def _set_apart(edit: Edit, glyphs: Sequence[int], **columns: Any) -> None:
    for row in live_glyphs(edit.project, glyphs):
        edit.change("glyphs", row, shape=STRAYS + row["id"], **columns)


def _counted(glyphs: Sequence[int]) -> str:
    return "a glyph" if len(glyphs) == 1 else f"{len(glyphs):,} glyphs"
