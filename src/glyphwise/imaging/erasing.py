"""Paint rules out of a page, and keep the strokes that cross or touch them."""

from collections.abc import Iterable

import cv2
import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.tracing import Trace

_BINS_A_PIXEL = 2
# A rule's darkness and width vary. Only what exceeds them by these factors is ink on top of it.
_DARKER, _WIDER = 1.35, 1.4


def erase_rules(grey: np.ndarray, paper: np.ndarray, rules: Iterable[Trace]) -> np.ndarray:
    """Give the page without its rules. `paper` is the page without any ink.

    Rules go one at a time, so at a crossing the first spares the second as it would a stroke.
    """
    erased = grey.copy()
    for rule in rules:
        _erase(*((erased.T, paper.T) if rule.vertical else (erased, paper)), rule)
    return erased


def draw_rules(shape: tuple[int, ...], rules: Iterable[Trace], margin: float) -> np.ndarray:
    """Give a mask of the rules, with a margin on each side."""
    mask = np.zeros(shape, np.uint8)
    for rule in rules:
        points = np.round(4 * rule.points).astype(np.int32)
        cv2.polylines(mask, [points], False, 1, round(rule.width + 2 * margin), shift=2)
    return mask


def without_remains(pieces: Pieces, rules: list[Trace], shape: tuple[int, ...]) -> Pieces:
    """Drop the slivers and crumbs that erasing leaves where a rule is uneven."""
    if not len(pieces):
        return pieces
    at = pieces.ys, pieces.xs
    # A point or a dash on a rule is darker than that rule, or stands out from it.
    like = [rule for rule in rules if 2.5 * rule.darkness > np.quantile(pieces.peak, 0.9)]
    on_rule = pieces.mean(draw_rules(shape, like, 2.5)[at]) > 0.8
    faint = pieces.peak < 1.8 * np.median([rule.darkness for rule in rules])
    on_rule |= faint & (pieces.mean(draw_rules(shape, rules, 3)[at]) > 0.7)
    return pieces.only(~on_rule | _severed(pieces, on_rule, shape) | _points(pieces, on_rule))


def _points(pieces: Pieces, on_rule: np.ndarray) -> np.ndarray:
    """Mark the stout dots that stand between two glyphs, and are about as dark as those."""
    glyphs = pieces.only(~on_rule & (pieces.extent > 4 * pieces.thickness))
    if not len(glyphs):
        return np.zeros_like(on_rule)
    length, breadth = pieces.axes
    dots = on_rule & (length < 2.5 * breadth) & (breadth > 0.7 * glyphs.pen)
    x0, y0, x1, y1 = glyphs.boxes.T
    reach = 0.7 * (y1 - y0)
    for dot in np.flatnonzero(dots).tolist():
        left, top, right, _ = pieces.boxes[dot]
        near = (y0 < top) & (top < y1 + reach / 2) & (x1 > left - reach) & (x0 < right + reach)
        near &= (pieces.peak[dot] > 0.7 * glyphs.peak) & (pieces.extent[dot] < 0.6 * reach)
        dots[dot] = np.any(near & (x0 + x1 < 2 * left)) and np.any(near & (x0 + x1 > 2 * right))
    return dots


def _severed(pieces: Pieces, on_rule: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Mark the pen's strokes along a rule that erasing cut off a glyph, such as the foot of a 2."""
    writing = pieces.only(~on_rule & pieces.strokes)
    if not len(writing):
        return np.zeros_like(on_rule)
    size = writing.glyph_size
    alike = (pieces.thickness > 0.5 * writing.pen) & (pieces.peak > 0.7 * ink_level(writing))
    severed = on_rule & alike & (pieces.extent < size)
    if severed.any():
        near = np.zeros(shape, np.uint8)
        near[writing.ys, writing.xs] = 1
        severed &= (
            pieces.mean(cv2.dilate(near, square(round(0.4 * size)))[pieces.ys, pieces.xs]) > 0
        )
    return severed


def _erase(grey: np.ndarray, paper: np.ndarray, rule: Trace) -> None:
    height, width = grey.shape
    overrun = round(rule.width) + 4
    first, last = round(rule.along[0]) - overrun, round(rule.along[-1]) + overrun
    xs = np.arange(max(first, 0), min(last + 1, width))
    middle = rule.at(xs)
    reach = int(0.6 * rule.width + 2.5)
    rows = np.round(middle).astype(int) + np.arange(-reach, reach + 1)[:, None]
    ys = np.clip(rows, 0, height - 1)
    light = np.maximum(paper[ys, xs], 1).astype(np.float32)
    dark = 1 - grey[ys, xs] / light

    # The rule's usual cross-section, to a fraction of a pixel, tells where it ends.
    bins = np.round(np.abs(rows - middle) * _BINS_A_PIXEL).astype(int)
    step = 1 + len(xs) // 200
    profile = _medians(bins[:, ::step].ravel(), dark[:, ::step].ravel(), bins.max() + 1)
    ground = max(profile[: _BINS_A_PIXEL * reach + 1].min(), 0)
    body = np.flatnonzero(profile - ground > 0.2 * (profile.max() - ground)).max(initial=0)
    inside = bins <= body + 1.5 * _BINS_A_PIXEL
    inside[[0, -1]] = False
    columns = np.arange(len(xs))
    above = dark[inside.argmax(axis=0) - 1, columns]
    below = dark[len(inside) - inside[::-1].argmax(axis=0) - 1 + inside.any(axis=0), columns]

    # A stroke that touches goes on to the rule's middle, and one that crosses goes through.
    kept = np.where(rows < middle, above, below)
    slant = np.ones((1, 2 * reach - 1), np.uint8)
    crossing = np.minimum(*(cv2.dilate(side[None], slant)[0] for side in (above, below)))
    through = np.where(crossing > ground + 0.08, np.maximum(above, below), 0)
    kept = np.maximum(kept, cv2.morphologyEx(through[None], cv2.MORPH_CLOSE, slant))

    own = np.maximum.accumulate(profile[::-1])[::-1][np.maximum(bins - _BINS_A_PIXEL - 1, 0)]
    peak = np.clip(255 * dark.max(axis=0), 0, 255).astype(np.uint8)
    nearby = cv2.medianBlur(peak[None], 61)[0] / max(np.median(peak), 1)
    on_top = dark > _DARKER * own * np.clip(nearby, 1, 1.6) + ground + 0.06
    # A stroke along a rule that is as dark as itself shows only by making the rule wider.
    mass = (np.maximum(dark - ground, 0) * inside).sum(axis=0)
    usual = np.quantile(mass, 0.4)
    swollen = (mass > _WIDER * usual + 0.2).view(np.uint8)[None]
    on_top |= cv2.morphologyEx(swollen, cv2.MORPH_OPEN, np.ones((1, 5), np.uint8)) > 0
    gone = inside & ~on_top & (kept < dark)
    grey[ys[gone], np.broadcast_to(xs, ys.shape)[gone]] = np.minimum(light * (1 - kept), 255)[gone]


def _medians(groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Give the median of each group. An empty one takes a value between its neighbours'."""
    sizes = np.bincount(groups, minlength=count)
    filled = np.flatnonzero(sizes)
    middles = (np.cumsum(sizes) - sizes + sizes // 2)[filled]
    return np.interp(np.arange(count), filled, values[np.lexsort((values, groups))][middles])
