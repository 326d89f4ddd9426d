"""Take away the boxes and rings that are drawn around values."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.tracing import Trace

_MOST_FRAMES = 200
# A frame is drawn along this share of its outline. A ruled one fills this share of a rectangle.
_CLOSED, _RULED = 0.85, 0.955


class _Frame(NamedTuple):
    """A piece, and how deep within its outline each of its pixels lies, in widths of its rim."""

    piece: int
    depths: np.ndarray
    ruled: bool


def frame_rules(pieces: Pieces, traces: list[Trace]) -> list[Trace]:
    """Give the sides of the ruled boxes that hold writing, and the wall of one with two cells."""
    rules = []
    for piece in (frame.piece for frame in _frames(pieces) if frame.ruled):
        drawn = cv2.dilate(np.pad(pieces.mask(piece), 3), square(5))
        shortest = 0.7 * min(cv2.minAreaRect(cv2.findNonZero(drawn))[1])
        corner = pieces.boxes[piece, :2] - 3
        lines = [
            each for each in traces if each.length > shortest and _lies_on(each, drawn, corner)
        ]
        # More cells make a comb, whose walls are better found by their pitch.
        rules += lines * (len(lines) in (4, 5))
    return rules


def _lies_on(line: Trace, drawn: np.ndarray, corner: np.ndarray) -> bool:
    xs, ys = np.clip(line.points.astype(int) - corner, 0, np.subtract(drawn.shape[::-1], 1)).T
    return bool(drawn[ys, xs].mean() > 0.9)


def without_frames(pieces: Pieces, shape: tuple[int, ...]) -> Pieces:
    """Drop each frame's rim. A glyph that touches it from within stays."""
    frames = list(_frames(pieces))
    if not frames:
        return pieces
    darkness, depths = np.zeros(shape, np.uint8), np.full(shape, np.inf, np.float32)
    darkness[pieces.ys, pieces.xs] = pieces.darkness
    for frame in frames:
        own = pieces.pixels(frame.piece)
        depths[pieces.ys[own], pieces.xs[own]] = frame.depths
    rest = Pieces.of((darkness > 0) & (depths > 1), darkness)
    # Where a ring's ends overlap, a sliver of it lies just within the rim.
    return rest.only(np.maximum.reduceat(depths[rest.ys, rest.xs], rest.starts) > 2.5)


def _frames(pieces: Pieces) -> Iterator[_Frame]:
    """Find the pieces that run round some writing."""
    if len(pieces) < 2:
        return
    boxes, (widths, heights) = pieces.boxes, (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).T
    strokes = (pieces.extent > 4 * pieces.thickness) & ~pieces.frayed
    hollow = (pieces.axes[1] > 12 * pieces.thickness) & (pieces.outline < 8 * (widths + heights))
    room = np.minimum(widths, heights) * hollow
    for piece in np.argsort(-room)[: min(hollow.sum(), _MOST_FRAMES)].tolist():
        corner, far = boxes[piece].reshape(2, 2)
        within = np.all((boxes[:, :2] > corner) & (boxes[:, 2:] < far), axis=1)
        held = np.flatnonzero(within & strokes & (heights > 0.2 * heights[piece]))
        if not len(held):
            continue
        drawn = np.pad(pieces.mask(piece), 1)
        hull = cv2.convexHull(cv2.findNonZero(drawn))
        depths = cv2.distanceTransform(cv2.fillConvexPoly(0 * drawn, hull, 1), cv2.DIST_L2, 3)
        rim = 1.5 * pieces.thickness[piece] + 2 + 0.02 * room[piece]
        to_ink = cv2.distanceTransform(1 - drawn, cv2.DIST_L2, 3)[(depths > 0) & (depths < 1.5)]
        xs, ys = ((boxes[held, :2] + boxes[held, 2:]) // 2 - corner + 1).T
        held, inward = held[depths[ys, xs] > 2 * rim], depths[drawn > 0] / rim
        if not len(held) or np.mean(to_ink < rim) < _CLOSED or np.mean(inward < 2.5) < 0.55:
            continue
        ruled = bool(cv2.contourArea(hull) > _RULED * np.prod(cv2.minAreaRect(hull)[1]))
        others = strokes & ~within & (np.arange(len(pieces)) != piece)
        if _is_value(pieces, held, others, ruled=ruled):
            own = pieces.pixels(piece)
            at = pieces.ys[own] - corner[1] + 1, pieces.xs[own] - corner[0] + 1
            yield _Frame(piece, depths[at] / rim, ruled)


def _is_value(pieces: Pieces, held: np.ndarray, others: np.ndarray, *, ruled: bool) -> bool:
    """Tell a value from the inside of a glyph such as 回, which is smaller than other glyphs."""
    heights = pieces.boxes[:, 3] - pieces.boxes[:, 1]
    tallest = heights[held].max()
    if (beside := others & (heights > 0.4 * tallest)).any():
        return bool(tallest > 0.7 * np.quantile(heights[beside], 0.75))
    length, breadth = pieces.axes
    return ruled or bool(np.sum(length[held] < 3 * breadth[held]) > 1)
