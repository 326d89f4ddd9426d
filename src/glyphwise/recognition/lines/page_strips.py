"""The strips of a page's lines."""

from collections.abc import Callable, Sequence
from math import cos, sin

import cv2
import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.page import Ink, find_ink
from glyphwise.imaging.strips import Strip, strip_of_ink
from glyphwise.imaging.views import from_above
from glyphwise.layout.lines import find_lines
from glyphwise.layout.touching import part_lines

_MARGIN = 2  # That of `Ink.crop`.
# A line this much shorter than the usual one may be a page number or a blot, and not transcribed.
_SCRAP = 0.15


def line_strip(ink: Ink, members: Sequence[int], skew: float) -> tuple[Strip, Callable[[Box], Box]]:
    """Give the strip of a line's pieces, and the function that moves its boxes to the page."""
    around = Box.around(ink.pieces.box_list[piece] for piece in members)
    crop = ink.crop(members)
    turn = np.array([[cos(skew), sin(skew)], [-sin(skew), cos(skew)]])
    rows, columns = np.nonzero(crop)
    levelled = turn @ np.stack([columns, rows])
    low = levelled.min(axis=1) - _MARGIN
    width, height = (levelled.max(axis=1) - low + _MARGIN + 1).astype(int).tolist()
    image = cv2.warpAffine(crop, np.column_stack([turn, -low]), (width, height))
    origin = low @ turn + (around.x0 - _MARGIN, around.y0 - _MARGIN)

    def place(box: Box) -> Box:
        corners = [(x, y) for x in box[::2] for y in box[1::2]] @ turn + origin
        x0, y0 = corners.min(axis=0).clip(around[:2], (around.x1 - 1, around.y1 - 1)).tolist()
        x1, y1 = corners.max(axis=0).clip((x0 + 1, y0 + 1), around[2:]).tolist()
        return ink.on_page(Box(int(x0), int(y0), int(x1), int(y1)))

    return strip_of_ink(image), place


def columns_at(strip: Strip, distances: np.ndarray) -> np.ndarray:
    """Give the columns of a `line_strip` that lie so far along the line from its first ink."""
    return strip.x.searchsorted(distances + _MARGIN)


def page_strips(grey: np.ndarray, wanted: int) -> Sequence[Strip]:
    """Give a strip for each line of a page. Scraps are dropped while there are too many lines."""
    ink = find_ink(grey)
    if squared := from_above(grey, ink):
        ink = find_ink(squared.grey)
    ink = part_lines(ink)
    layout = find_lines(ink.pieces)
    weights = np.array([ink.pieces.weight[line.pieces].sum() for line in layout.lines])
    surplus = np.argsort(weights)[: max(len(weights) - wanted, 0)]
    scraps = {at for at in surplus.tolist() if weights[at] < _SCRAP * np.median(weights)}
    lines = (line for at, line in enumerate(layout.lines) if at not in scraps)
    return [line_strip(ink, line.pieces.tolist(), layout.skew)[0] for line in lines]
