"""Store a page's layout around what a person has done to it, and give the page back."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan, prod

import numpy as np

from glyphwise.datasets.projects.crops import as_png
from glyphwise.datasets.projects.lines import along, box_of, cell_at, lines_of, shares, still_unread
from glyphwise.datasets.projects.project import Project
from glyphwise.document import Box, Cell, Glyph, Line, Page, Table
from glyphwise.imaging.page import Ink
from glyphwise.recognition.table_reading import with_rows
from glyphwise.workbench.cutting import cut_glyphs


@dataclass(frozen=True)
class Layout:
    """A page as it was read or segmented, with a PNG for the box of each glyph."""

    page: Page
    pictures: dict[Box, bytes]
    reader: str | None
    is_rough: bool

    @classmethod
    def of(cls, page: Page, ink: Ink, reader: str | None, is_rough: bool = False) -> Layout:
        boxes = list({glyph.box for line in page.lines for glyph in line.glyphs})
        crops = cut_glyphs(ink, boxes, rough=is_rough)
        return cls(page, dict(zip(boxes, map(as_png, crops), strict=True)), reader, is_rough)


def store_layout(project: Project, page_id: int, layout: Layout) -> None:
    """Replace a page's guesses, within a transaction.

    Glyphs that a person edited and lines that a person transcribed stay, and displace what the
    new layout has in their places.
    """
    page = layout.page
    old = project.rows(
        "SELECT glyphs.*, transcript, glyphs.touched OR transcript IS NOT NULL AS kept "
        "FROM lines JOIN glyphs ON line = lines.id WHERE page = ?",
        page_id,
    )
    kept = [row for row in old if row["kept"]]
    # A glyph that is found again keeps its id and its group, as it may be on the screen.
    earlier = {box_of(row): row["id"] for row in old if not row["kept"]}
    old_lines = [row[0] for row in project.rows("SELECT id FROM lines WHERE page = ?", page_id)]
    kept_boxes = np.array([box_of(row) for row in kept]).reshape(-1, 4)
    displaces = np.array([row["state"] != "replaced" for row in kept], bool)

    def unclaimed(boxes: Sequence[Box]) -> list[Box]:
        return [box for box in boxes if not (shares(box, kept_boxes)[displaces] > 0.5).any()]

    lines, best = list(_lines_with_cells(page)), np.zeros(len(kept))
    homes: dict[int, int] = {}
    for position, (line, cell) in enumerate(lines):
        line_id = project.insert(
            "lines",
            **{"page": page_id, "position": position, "cell": cell},
            unread=json.dumps(unclaimed(line.unread)),
            completeness=_completeness(line),
        )
        for glyph, spaced in _with_spaces(line, page.rotation):
            overlaps = shares(glyph.box, kept_boxes)
            homes |= dict.fromkeys(np.flatnonzero(overlaps > best).tolist(), line_id)
            best = np.maximum(best, overlaps)
            if not (overlaps[displaces] > 0.5).any():
                _put_glyph(project, earlier.pop(glyph.box, None), line_id, glyph, spaced, layout)
    project.run(
        "DELETE FROM glyphs WHERE NOT touched AND line IN (SELECT id FROM lines "
        "WHERE id IN (SELECT value FROM json_each(?)) AND transcript IS NULL)",
        json.dumps(old_lines),
    )
    for index, line_id in homes.items():
        if not kept[index]["transcript"]:
            project.update("glyphs", kept[index]["id"], line=line_id)
    for line_id in old_lines:
        _settle_old_line(project, line_id, page, lines)

    tables = [
        [(cell.row, cell.column, cell.box, unclaimed(cell.unread)) for cell in table.cells]
        for table in page.tables
    ]
    project.update(
        "pages",
        page_id,
        rotation=page.rotation,
        reader=layout.reader,
        tables=json.dumps(tables),
        unread=json.dumps(unclaimed(page.unread)),
    )


def as_page(project: Project, page: sqlite3.Row) -> Page:
    """Give a stored page with all of its corrections, for export."""
    by_cell, written = defaultdict(list), lines_of(project, page)
    for line in written:
        by_cell[line.row["cell"]].append(line.as_line())
    lines, tables, count = by_cell[None], [], 0
    for stored in json.loads(page["tables"]):
        cells = tuple(
            Cell(row, column, Box(*box), tuple(by_cell[number]), still_unread(unread, written))
            for number, (row, column, box, unread) in enumerate(stored, count)
        )
        count += len(cells)
        tables.append(Table(cells))
        lines = with_rows(lines, tables[-1])
    return Page(
        *(tuple(lines), page["width"], page["height"], page["number"]),
        *(still_unread(json.loads(page["unread"]), written), tuple(tables), page["rotation"]),
    )


def _cells(page: Page) -> list[Cell]:
    return [cell for table in page.tables for cell in table.cells]


def _lines_with_cells(page: Page) -> Iterator[tuple[Line, int | None]]:
    """List the written lines. A table's row gives way to the lines of its cells."""
    in_cells: dict[Box, tuple[Line, int | None]] = {
        line.glyphs[0].box: (line, number)
        for number, cell in enumerate(_cells(page))
        for line in cell.lines
    }
    for line in page.lines:
        parts = [in_cells[glyph.box] for glyph in line.glyphs if glyph.box in in_cells]
        yield from parts or [(line, None)]


def _completeness(line: Line) -> float:
    glyphs_right = prod(glyph.confidence for glyph in line.glyphs)
    return min(line.confidence / glyphs_right, 1.0) if glyphs_right > 0 else 1.0


def _with_spaces(line: Line, rotation: int) -> Iterator[tuple[Glyph, bool]]:
    for word in line.words:
        leftmost = min(word.glyphs, key=lambda glyph: along(glyph.box, rotation))
        yield from ((glyph, glyph is leftmost) for glyph in word.glyphs)


def _put_glyph(
    project: Project, glyph_id: int | None, line: int, glyph: Glyph, spaced: bool, layout: Layout
) -> None:
    columns = {
        "line": line,
        "spaced": spaced,
        "exact": not layout.is_rough,
        "guess": glyph.text or None,
        "confidence": None if isnan(glyph.confidence) else float(glyph.confidence),
    }
    if glyph_id is None:
        corners = {name: int(value) for name, value in glyph.box._asdict().items()}
        glyph_id = project.insert("glyphs", **corners, **columns)
    else:
        project.update("glyphs", glyph_id, **columns)
    project.run("INSERT OR REPLACE INTO crops VALUES (?, ?)", glyph_id, layout.pictures[glyph.box])


def _settle_old_line(
    project: Project, line_id: int, page: Page, lines: Sequence[tuple[Line, int | None]]
) -> None:
    """Drop a line of the earlier layout, or find its place in the new one if it is still used."""
    glyphs = project.rows("SELECT * FROM glyphs WHERE line = ?", line_id)
    if not glyphs:
        project.run("DELETE FROM lines WHERE id = ?", line_id)
        return
    box = Box.around(map(box_of, glyphs))
    cell = cell_at([each.box for each in _cells(page)], box)
    project.update("lines", line_id, cell=cell, unread="[]")
    if lines:
        offsets = np.array([_centre(line.box) for line, _ in lines]) - _centre(box)
        nearest = int(np.argmin(np.hypot(offsets[:, 0] / 10, offsets[:, 1])))
        # It stays above the nearest line or below it, and further off the further it is.
        shift = -np.tanh(offsets[nearest, 1] / page.height) / 2
        project.update("lines", line_id, position=nearest + float(shift))


def _centre(box: Box) -> tuple[float, float]:
    return (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
