"""Read faded ink, or else report it, unless it shows through from the back of the sheet."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glyphwise.document import Box, Line, Table
from glyphwise.imaging.faded import glyph_like, merged
from glyphwise.imaging.page import Ink
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.loading import Model

_MOST_GLYPHS, _MANY_GLYPHS, _FEWEST_IN_A_ROW = 400, 12, 3
# Log-odds: the limits for one glyph, a clear lead in all, and the mean of legible glyphs.
_LEAST_ODDS, _MOST_ODDS, _CLEAR_LEAD, _LEGIBLE = -3.0, 10.0, 4.0, 3.0
# Nobody would check more places than this one by one, so they are named as one.
_MOST_PLACES = 50


def settle_faded(ink: Ink, model: Model) -> tuple[Ink, list[Box]]:
    """Give the ink to read, and the places of faded ink that it leaves out.

    What shows through from the back reads better in a mirror, and writing reads worse.
    """
    if ink.faded is None:
        return ink, []
    faded = replace(ink, pieces=ink.faded)
    glyphs = np.flatnonzero(glyph_like(ink.faded, ink.pieces.glyph_size)).tolist()
    if isinstance(model, GlyphModel):
        some = np.array(glyphs[:: 1 + len(glyphs) // _MOST_GLYPHS])
        crops = [faded.crop([each]) for each in some]
        odds = _odds(model, crops)
        leads = odds - _odds(model, [crop[:, ::-1].copy() for crop in crops])
        if len(some) >= _MANY_GLYPHS and leads.sum() < _CLEAR_LEAD:
            # Most of it shows through, yet a line of pencil may stand among it.
            return ink, [
                faded.box(some[row].tolist())
                for row in _rows(ink.faded.boxes[some], ink.pieces.glyph_size)
                if len(row) >= _FEWEST_IN_A_ROW and _is_writing(odds[row], leads[row])
            ]
        if _is_writing(odds, leads):
            return replace(ink, pieces=merged(ink.pieces, ink.faded), faded=None), []
    if len(glyphs) > _MOST_PLACES:
        return ink, [faded.box(glyphs)]
    return ink, [faded.box([each]) for each in glyphs]


def _odds(model: GlyphModel, crops: list[np.ndarray]) -> np.ndarray:
    """Give the log-odds of each crop's best reading."""
    best = np.minimum(model.log_evidence(crops).max(axis=1).astype(float), -np.exp(-_MOST_ODDS))
    return np.maximum(best - np.log(-np.expm1(best)), _LEAST_ODDS)


def _is_writing(odds: np.ndarray, leads: np.ndarray) -> bool:
    return bool(leads.sum() > _CLEAR_LEAD and odds.mean() > _LEGIBLE)


def _rows(boxes: np.ndarray, size: float) -> list[np.ndarray]:
    middles = boxes[:, 1::2].mean(axis=1)
    order = np.argsort(middles)
    return np.split(order, np.flatnonzero(np.diff(middles[order]) > size / 2) + 1)


def in_cells(table: Table, places: Sequence[Box]) -> tuple[Table, list[Box]]:
    """Add to each cell's unread ink the places that lie in it, and give the others."""
    cells, others = list(table.cells), []
    for place in places:
        x, y = (place.x0 + place.x1) / 2, (place.y0 + place.y1) / 2
        homes = [
            n for n, c in enumerate(cells) if c.box.x0 <= x < c.box.x1 and c.box.y0 <= y < c.box.y1
        ]
        for home in homes:
            cells[home] = replace(cells[home], unread=(*cells[home].unread, place))
        others += [] if homes else [place]
    return replace(table, cells=tuple(cells)), others


def on_lines(lines: Sequence[Line], places: Sequence[Box]) -> tuple[tuple[Line, ...], list[Box]]:
    """Add each place to the unread ink of the nearest line level with it, and give the others."""
    marked, others = list(lines), []
    boxes = [line.box for line in lines] if places else []
    for place in places:
        y = (place.y0 + place.y1) / 2
        level = [
            (max(box.x0 - place.x1, place.x0 - box.x1, 0), abs(box.y0 + box.y1 - 2 * y), number)
            for number, box in enumerate(boxes)
            if box.y0 <= y < box.y1
        ]
        if level:
            *_, home = min(level)
            marked[home] = replace(marked[home], unread=(*marked[home].unread, place))
        else:
            others.append(place)
    return tuple(marked), others
