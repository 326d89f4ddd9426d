"""Take the writing out of the boxes of a straightened sample sheet."""

from enum import Enum
from itertools import product

import cv2
import numpy as np

from glyphwise.imaging.light import square
from glyphwise.imaging.sample_sheets import plan
from glyphwise.imaging.sample_sheets.grid import MARGIN, SCALE, darkness

_BOX, _MARGIN = round(plan.BOX * SCALE), MARGIN * SCALE
# In pixels: the widest pen, the reach of a blurred rule, and the least that counts as a mark.
_WINDOW, _RULE_REACH, _SPECK = 5 * SCALE, 4, 7
# On the scale of `darkness`.
_FAINTEST_INK, _FAINTEST_RULE = 30, 8
_LEAST_WALL, _MOST_INK = 0.8, 0.5


class Unusable(Enum):
    EMPTY = "is empty"
    HIDDEN = "is not wholly in view"
    SCRIBBLED = "is scribbled out"


def cut_boxes(sheet: np.ndarray, rows: int) -> dict[tuple[int, int], np.ndarray | Unusable]:
    """Give each box's writing, dark on white and with a margin, by its row and column."""
    dark = darkness(sheet, _WINDOW)
    smooth = cv2.GaussianBlur(dark, (3, 3), 0)
    grain = float(np.median(smooth[::3, ::3]))
    spread = float(np.quantile(smooth[::3, ::3], 0.7)) - grain
    level = grain + max(_FAINTEST_INK, 6 * spread)
    ink = _without_rules(smooth > grain + 0.6 * (level - grain), rows)
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(ink)
    areas = stats[:, cv2.CC_STAT_AREA]
    is_mark = np.bincount(pieces[smooth > level].astype(int), minlength=len(areas)) >= _SPECK
    is_mark[0] = False
    boxes: dict[tuple[int, int], np.ndarray | Unusable] = {}
    for row, column in product(range(rows), range(plan.COLUMNS)):
        top, left, side = row * _BOX, column * _BOX, _BOX + 2 * _MARGIN
        around = np.s_[top : top + side, left : left + side]
        own = _own_ink(pieces[around], areas, is_mark)
        if not _is_walled(smooth[around], grain):
            boxes[row, column] = Unusable.HIDDEN
        elif not own.any():
            boxes[row, column] = Unusable.EMPTY
        elif _is_scribble(dark[around], own):
            boxes[row, column] = Unusable.SCRIBBLED
        else:
            boxes[row, column] = _on_white(dark[around], own, grain)
    return boxes


def _without_rules(ink: np.ndarray, rows: int) -> np.ndarray:
    """Erase the rules, but for where a stroke goes in at one side and comes out at the other."""
    reach = np.arange(-_RULE_REACH, _RULE_REACH)
    ys, xs = (
        (_MARGIN + _BOX * np.arange(count + 1)[:, None] + reach).ravel()
        for count in (rows, plan.COLUMNS)
    )
    bare = ink.astype(np.uint8)
    bare[ys], bare[:, xs] = 0, 0
    across = np.ones((2 * _RULE_REACH + 1, 1), np.uint8)
    wide = cv2.dilate(bare, square(3))
    bare[ys] = cv2.morphologyEx(wide, cv2.MORPH_CLOSE, across)[ys] & ink[ys]
    bare[:, xs] = cv2.morphologyEx(wide, cv2.MORPH_CLOSE, across.T)[:, xs] & ink[:, xs]
    return bare


def _own_ink(pieces: np.ndarray, areas: np.ndarray, is_mark: np.ndarray) -> np.ndarray:
    """A piece goes to the box that holds most of it; one that joins two is cut at the rule."""

    def inside(inset: int) -> tuple[slice, slice]:
        return (slice(_MARGIN + inset, _MARGIN + _BOX - inset),) * 2

    def held(inset: int) -> np.ndarray:
        return np.bincount(pieces[inside(inset)].ravel(), minlength=len(areas))

    share = held(0) / np.maximum(areas, 1)
    # What only hugs the rules is left over from them.
    is_writing = is_mark & (held(2 * _RULE_REACH) > 0)
    own = (is_writing & (share >= 0.7))[pieces]
    own[inside(0)] |= (is_writing & ((share >= 0.5) | (held(_BOX // 4) > 0)))[pieces[inside(0)]]
    return own


def _is_walled(dark: np.ndarray, grain: float) -> bool:
    """A box whose four rules show is neither covered, nor out of the photo, nor misplaced."""
    for turned in (dark, dark.T):
        for at in (_MARGIN, _MARGIN + _BOX):
            wall = turned[at - _RULE_REACH : at + _RULE_REACH, _MARGIN:-_MARGIN].max(axis=0)
            if np.mean(wall > 2 * grain + _FAINTEST_RULE) < _LEAST_WALL:
                return False
    return True


def _is_scribble(dark: np.ndarray, own: np.ndarray) -> bool:
    """No glyph covers half of its box with strokes that are only a millimetre apart."""
    strokes = (own & (dark > dark[own].max() // 3)).view(np.uint8)
    covered = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, square(SCALE))
    return bool(np.count_nonzero(covered) > _MOST_INK * _BOX**2)


def _on_white(dark: np.ndarray, own: np.ndarray, grain: float) -> np.ndarray:
    ink = np.maximum(dark.astype(np.float32) - grain, 0) * own
    full = max(float(np.quantile(ink[own], 0.95)), 1)
    return 255 - cv2.convertScaleAbs(ink, alpha=255 / full)
