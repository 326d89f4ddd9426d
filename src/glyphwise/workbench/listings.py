"""What the page shows, as plain data for JSON."""

import json
import sqlite3
from base64 import b64encode
from collections import Counter
from typing import Any

from glyphwise.datasets.projects.crops import as_png, from_png, turned
from glyphwise.datasets.projects.lines import box_of, cells_of, lines_of, still_unread
from glyphwise.datasets.projects.project import Project
from glyphwise.datasets.projects.samples import main_kind
from glyphwise.document import DOUBT_BELOW, UNREADABLE
from glyphwise.errors import InputError
from glyphwise.exports import FORMATS
from glyphwise.workbench.hands import is_enrolled
from glyphwise.workbench.models import AUTOMATIC, list_models
from glyphwise.workbench.pages import find_page
from glyphwise.workbench.teaching import last_edit_of

Listing = dict[str, Any]

GROUPS_SHOWN, SAMPLES_SHOWN, DOUBTS_SHOWN = 8, 200, 9

_WAITING = "state = 'live' AND label IS NULL"
_PICTURED = (
    "SELECT glyphs.*, png, page, rotation FROM glyphs JOIN crops ON glyph = glyphs.id "
    "LEFT JOIN lines ON lines.id = line LEFT JOIN pages ON pages.id = page"
)


def overview(project: Project) -> Listing:
    trainings = project.rows("SELECT * FROM trainings ORDER BY id DESC LIMIT 12")[::-1]
    waiting, guessed, sure = project.rows(
        "SELECT count(*), count(confidence), total(confidence >= ?) FROM glyphs "
        f"INDEXED BY glyphs_by_doubt WHERE {_WAITING}",
        DOUBT_BELOW,
    )[0]
    classes = project.rows(
        "SELECT label, count(*) AS count FROM glyphs WHERE state = 'live' AND label IS NOT NULL "
        "GROUP BY label"
    )
    pages = project.rows(
        "SELECT id, name, number, writer, count(*) OVER (PARTITION BY file) > 1 AS numbered "
        "FROM pages JOIN files ON digest = file ORDER BY id"
    )
    return {
        "name": project.folder.resolve().name,
        "pages": list(map(dict, pages)),
        "classes": list(map(dict, classes)),
        "models": [{"key": key, "title": title} for key, title in list_models(project).items()],
        "formats": {name: form.holds for name, form in FORMATS.items()},
        "base": project.setting("base") or AUTOMATIC,
        "trainings": list(map(dict, trainings)),
        "untrained": bool(trainings) and trainings[-1]["last_edit"] != last_edit_of(project),
        "labelled": sum(row["count"] for row in classes),
        **{"waiting": waiting, "guessed": guessed, "sure": int(sure)},
        "transcripts": project.value("SELECT count(transcript) FROM lines"),
        "kind": main_kind(project),
        "line_estimate": project.setting("line_estimate"),
        "enrolled": is_enrolled(project),
        "undo": project.value("SELECT description FROM edits ORDER BY id DESC"),
    }


def page_listing(project: Project, page_id: int) -> Listing:
    page = find_page(project, page_id)
    stored = [(line, line.as_line()) for line in lines_of(project, page)]
    cells = cells_of(page)
    places = [
        {"number": number, "table": cell.table, "row": cell.row, "column": cell.column}
        for number, cell in enumerate(cells)
    ]
    lines = [
        {
            **{"id": line.row["id"], "box": line.box, "text": read.text},
            **{"settled": line.is_settled, "typed": bool(line.row["transcript"])},
            "doubtful": read.doubtful,
            "cell": None if line.row["cell"] is None else places[line.row["cell"]],
            "glyphs": list(map(_glyph, line.glyphs)),
        }
        for line, read in stored
    ]
    written = [line for line, _ in stored]
    # An empty cell is listed too, so that it can be typed in.
    for number in sorted(set(range(len(cells))) - {line.row["cell"] for line in written}):
        doubtful = bool(still_unread(cells[number].unread, written))
        blank: Listing = {"id": None, "box": cells[number].box, "text": "", "glyphs": []}
        lines.append(blank | {"doubtful": doubtful, "cell": places[number]})
    lines = _with_cells_in_order(lines)
    unread = still_unread(json.loads(page["unread"]), written)
    unread += tuple(box for _, read in stored for box in read.unread)
    return {**_frame(page), "reader": page["reader"], "lines": lines, "unread": unread}


def _with_cells_in_order(lines: list[Listing]) -> list[Listing]:
    """Gather each table's cells, row by row, where its first one stands."""
    starts: dict[int, int] = {}
    keys = [
        (starts.setdefault(cell["table"], at), cell["number"]) if cell else (at, 0)
        for at, cell in enumerate(line["cell"] for line in lines)
    ]
    return [lines[at] for at in sorted(range(len(lines)), key=keys.__getitem__)]


def groups(project: Project, after: int | None) -> Listing:
    """Give the next few groups of glyphs that wait for a name."""
    shapes = project.rows(
        f"SELECT DISTINCT shape FROM glyphs INDEXED BY glyphs_by_shape WHERE {_WAITING} "
        "AND shape > ? ORDER BY shape LIMIT ?",
        *(-(2**62) if after is None else after, GROUPS_SHOWN),
    )
    found = []
    for (shape,) in shapes:
        rows = project.rows(f"{_PICTURED} WHERE {_WAITING} AND shape = ? ORDER BY rank", shape)
        votes = Counter(row["guess"] for row in rows if not _glyph(row)["doubtful"])
        agreed = [guess for guess, count in votes.items() if 2 * count > len(rows)]
        glyphs = list(map(_pictured, rows))
        found.append({"shape": shape, "glyphs": glyphs, "suggestion": "".join(agreed)})
    ungrouped = project.value(
        f"SELECT count(*) FROM glyphs INDEXED BY glyphs_by_shape WHERE {_WAITING} "
        "AND shape IS NULL AND exact"
    )
    return {"groups": found, "ungrouped": ungrouped}


def samples(project: Project, label: str, start: int) -> Listing:
    """Give some glyphs of a class, first those that the model takes for something else."""
    ids = project.rows(
        "SELECT id FROM glyphs WHERE state = 'live' AND label = ? "
        "ORDER BY coalesce(guess != label, 0) DESC, id DESC LIMIT ? OFFSET ?",
        *(label, SAMPLES_SHOWN, start),
    )
    return {"glyphs": [_pictured(_find(project, glyph)) for (glyph,) in ids], "step": SAMPLES_SHOWN}


def doubts(project: Project, start: int) -> Listing:
    """Give the guesses in the order of their confidence, the lowest first."""
    ids = project.rows(
        f"SELECT id FROM glyphs INDEXED BY glyphs_by_doubt WHERE {_WAITING} "
        "AND confidence IS NOT NULL AND (SELECT transcript FROM lines WHERE id = line) IS NULL "
        "ORDER BY confidence, id LIMIT ? OFFSET ?",
        *(DOUBTS_SHOWN, start),
    )
    return {"glyphs": [_pictured(_find(project, glyph)) for (glyph,) in ids]}


def glyph_listing(project: Project, glyph_id: int) -> Listing:
    """Give a glyph with its page and its neighbours."""
    row = _find(project, glyph_id)
    listing = {**_pictured(row), "frame": None, "left": None, "right": None}
    if row["page"] is None:
        return listing
    page = find_page(project, row["page"])
    (line,) = lines_of(project, page, only=row["line"])
    ids = [None, *(glyph["id"] for glyph in line.glyphs), None]
    place = ids.index(glyph_id)
    return listing | {"frame": _frame(page), "left": ids[place - 1], "right": ids[place + 1]}


def _find(project: Project, glyph_id: int) -> sqlite3.Row:
    if not (rows := project.rows(f"{_PICTURED} WHERE glyphs.id = ? AND state = 'live'", glyph_id)):
        raise InputError("that box is no longer in the project")
    return rows[0]


def _frame(page: sqlite3.Row) -> Listing:
    return {key: page[key] for key in ("id", "name", "number", "width", "height", "rotation")}


def _glyph(row: sqlite3.Row) -> Listing:
    unsure = (row["confidence"] or 0) < DOUBT_BELOW or row["guess"] == UNREADABLE
    return {
        **{key: row[key] for key in ("id", "label", "confidence")},
        "guess": None if row["guess"] == UNREADABLE else row["guess"],
        "box": box_of(row),
        "doubtful": unsure and not row["label"],
    }


def _pictured(row: sqlite3.Row) -> Listing:
    png = as_png(turned(from_png(row["png"]), row["rotation"])) if row["rotation"] else row["png"]
    return {**_glyph(row), "picture": f"data:image/png;base64,{b64encode(png).decode()}"}
