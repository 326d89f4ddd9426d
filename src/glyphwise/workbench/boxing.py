"""What a person does to boxes: split one, merge several, draw one, or fill an empty cell."""

import sqlite3
from collections.abc import Sequence
from math import inf

import numpy as np

from glyphwise.datasets.projects.crops import pasted, turned
from glyphwise.datasets.projects.lines import (
    StoredLine,
    along,
    box_of,
    cell_at,
    cells_of,
    lines_of,
    upright,
)
from glyphwise.datasets.projects.project import Project
from glyphwise.document import Box
from glyphwise.errors import InputError
from glyphwise.imaging.page import find_ink
from glyphwise.workbench.cutting import cut_glyphs, ink_box, thinnest_column
from glyphwise.workbench.edits import LONGEST_TRANSCRIPT, clean_text
from glyphwise.workbench.history import Edit, editing, find_line, live_glyphs
from glyphwise.workbench.pages import find_page, grey_page

_SPACE = 0.7  # A gap of so many glyph heights parts two words.


def split(project: Project, glyph: int, at: float | None = None) -> list[int]:
    """Divide a glyph at a share of its width, or else where it is thinnest."""
    with editing(project) as edit:
        (row,) = live_glyphs(project, [glyph])
        page = find_line(project, row["line"])[0]
        scale, rotation = page["scale"], page["rotation"]
        crop = turned(pasted(project, [glyph], scale), rotation)
        column = thinnest_column(crop) if at is None else round(at * crop.shape[1])
        is_left, parts = np.arange(crop.shape[1]) < column, []
        for side, spaced in ((is_left, row["spaced"]), (~is_left, False)):
            half = turned(np.where(side, crop, np.uint8(255)), -rotation)
            trimmed = _trimmed(half, box_of(row), page, "on one side of that cut")
            parts.append(edit.add_glyph(*trimmed, line=row["line"], spaced=spaced))
        edit.change("glyphs", row, state="replaced")
        edit.description = "splitting a box"
    return parts


def merge(project: Project, glyphs: Sequence[int]) -> list[int]:
    """Make one glyph of several on a page, on the line of the largest."""
    with editing(project) as edit:
        rows = live_glyphs(project, glyphs)
        pages = [find_line(project, row["line"])[0] for row in rows]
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


def add_box(project: Project, page_id: int, drawn: Box) -> list[int]:
    """Make a glyph of the ink in a box, in place of the glyphs that lie within it."""
    page = find_page(project, page_id)
    drawn = Box(*np.clip(drawn, 0, [page["width"], page["height"]] * 2).tolist())
    if drawn.x0 >= drawn.x1 or drawn.y0 >= drawn.y1:
        raise InputError("that box is not on the page")
    (crop,) = cut_glyphs(find_ink(grey_page(project, page)), [drawn])
    crop, box = _trimmed(crop, drawn, page, "in that box")
    with editing(project) as edit:
        page = find_page(project, page_id)
        lines = lines_of(project, page)
        within = [row for line in lines for row in line.glyphs if _holds(box, box_of(row))]
        for row in within:
            edit.change("glyphs", row, state="replaced")
        line, spaced = (
            (within[0]["line"], within[0]["spaced"]) if within else _home(edit, page, lines, box)
        )
        edit.description = "adding a box"
        return [edit.add_glyph(crop, box, line=line, spaced=spaced)]


def fill_cell(project: Project, page_id: int, number: int, text: str) -> None:
    """Give a transcript to a cell in which nothing was read, on a rough box inside its rules."""
    text = clean_text(text, "transcript", LONGEST_TRANSCRIPT)
    grey = grey_page(project, find_page(project, page_id))
    with editing(project) as edit:
        page = find_page(project, page_id)
        cells, lines, scale = cells_of(page), lines_of(project, page), page["scale"]
        if number >= len(cells) or any(line.row["cell"] == number for line in lines):
            raise InputError("that cell has changed since it was shown; look again")
        x0, y0, x1, y1 = cells[number].box
        across, down = (x1 - x0) // 8, (y1 - y0) // 8
        box = Box(x0 + across, y0 + down, x1 - across, y1 - down)
        position = _position(lines, number, upright(box, page["rotation"]), page["rotation"])
        line = project.insert("lines", page=page_id, position=position, cell=number)
        crop = grey[box.y0 : box.y1 : scale, box.x0 : box.x1 : scale]
        edit.add_glyph(crop, box, line=line, exact=False)
        edit.change("lines", find_line(project, line)[1].row, transcript=text)
        edit.description = "typing in a cell"


def _trimmed(crop: np.ndarray, box: Box, page: sqlite3.Row, where: str) -> tuple[np.ndarray, Box]:
    """Take the paper off the crop of a box, and give its new box too."""
    if (ink := ink_box(crop)) is None:
        raise InputError(f"there is no ink {where}")
    corner = np.tile(np.array(box[:2]) // page["scale"], 2)
    place = np.minimum((ink + corner) * page["scale"], [page["width"], page["height"]] * 2)
    return crop[ink.y0 : ink.y1, ink.x0 : ink.x1], Box(*place.tolist())


def _holds(outer: Box, inner: Box) -> bool:
    """Whether the middle of one box lies in another."""
    x, y = (inner.x0 + inner.x1) / 2, (inner.y0 + inner.y1) / 2
    return outer.x0 <= x < outer.x1 and outer.y0 <= y < outer.y1


def _home(edit: Edit, page: sqlite3.Row, lines: list[StoredLine], box: Box) -> tuple[int, bool]:
    """Find or start the line of a new glyph, and say whether a space comes before it."""
    cell = cell_at([each.box for each in cells_of(page)], box)
    rotation = page["rotation"]
    own = upright(box, rotation)

    def gap(glyph: sqlite3.Row) -> float:
        other = upright(box_of(glyph), rotation)
        is_level = other.y0 < own.y1 and own.y0 < other.y1
        width = max(other.x0 - own.x1, own.x0 - other.x1)
        return width / max(other.y1 - other.y0, own.y1 - own.y0) if is_level else inf

    near = [line for line in lines if line.row["cell"] == cell]
    nearest = min(near, key=lambda line: min(map(gap, line.glyphs)), default=None)
    if nearest is None or min(map(gap, nearest.glyphs)) == inf:
        position = _position(lines, cell, own, rotation)
        return edit.project.insert("lines", page=page["id"], position=position, cell=cell), False
    place = sum(along(box_of(row), rotation) < along(box, rotation) for row in nearest.glyphs)
    for following in nearest.glyphs[place : place + 1]:
        edit.change("glyphs", following, spaced=_SPACE < gap(following) < inf)
    return nearest.row["id"], place > 0 and _SPACE < gap(nearest.glyphs[place - 1]) < inf


def _position(lines: list[StoredLine], cell: int | None, box: Box, rotation: int) -> float:
    """Give a position after the last line that lies above an upright box, or in an earlier cell."""

    def precedes(line: StoredLine) -> bool:
        if None not in (cell, line.row["cell"]) and cell != line.row["cell"]:
            return line.row["cell"] < cell
        return upright(line.box, rotation).y1 <= box.y1

    positions = [line.row["position"] for line in lines] or [0]
    positions = [positions[0] - 1, *positions, positions[-1] + 1]
    place = max((number for number, line in enumerate(lines, 1) if precedes(line)), default=0)
    return (positions[place] + positions[place + 1]) / 2
