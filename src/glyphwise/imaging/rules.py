"""Tell rules from the straight strokes of glyphs.

A stem, a bar and a headline are as straight as any rule. So a rule is known by its company: it is
much longer than the glyphs, or part of a mesh, or one of the walls of a comb or a row of boxes.
"""

from itertools import compress, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.erasing import draw_rules
from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.tracing import Trace, trace_lines

# A rule is this many times as long as it is wide.
_SLENDER = 20
# In glyph heights.
_LONE_RULE, _MESH_RULE, _BARE_STRETCH, _RULING = 4.0, 2.5, 2.0, 10.0
# With no writing to give the scale, fewer long lines than this may be one glyph.
_FEWEST_ON_A_BLANK = 7


class Crossings(NamedTuple):
    """Where each of some lines would meet each of some others that run across them.

    Each array has shape (lines, others). `at` and `other_at` are places along the two, and `short`
    and `other_short` say by how much each ends before it gets there; negative if it goes past.
    """

    at: np.ndarray
    other_at: np.ndarray
    short: np.ndarray
    other_short: np.ndarray

    @classmethod
    def of(cls, lines: list[Trace], others: list[Trace]) -> "Crossings":
        shape = len(lines), len(others)
        at = np.broadcast_to([other.across.mean() for other in others], shape)
        other_at = at
        for _ in range(3 if at.size else 0):
            other_at = np.array([line.at(row) for line, row in zip(lines, at, strict=True)])
            at = np.array([other.at(row) for other, row in zip(others, other_at.T, strict=True)]).T
        return cls(at, other_at, _short_of(lines, at), _short_of(others, other_at.T).T)

    def meet(self, slack: float | np.ndarray) -> np.ndarray:
        return (self.short < slack) & (self.other_short < slack)


def _short_of(lines: list[Trace], places: np.ndarray) -> np.ndarray:
    ends = np.array([line.along[[0, -1]] for line in lines]).reshape(-1, 2)
    return np.maximum(ends[:, :1] - places, places - ends[:, 1:])


def find_rules(grey: np.ndarray, pieces: Pieces, desk: np.ndarray) -> list[Trace]:
    """Find the rules of a page, given its ink with the rules still in it, and a map of its desk."""
    if min(grey.shape) < 24 or max(grey.shape) < 120:
        return []
    traces = trace_lines(grey, desk)
    long = [each for each in traces if each.length > max(60, _SLENDER * each.width)]
    rules = _boxes(traces)
    if not _may_be_ruled(long, pieces, grey.shape):
        return rules
    writing = _writing_beside(pieces, long, grey.shape)
    if len(writing):
        size = writing.glyph_size
        long = [each for each in long if each.length > _MESH_RULE * size]
        rules += _meshed(long) + _lone(long, writing, grey.shape)
        rules += _rails([each for each in long if each not in rules], long, traces, size)
    else:
        size = max(each.length for each in long) / 12
        fine = any(each.length > 3 * _SLENDER * each.width for each in long)
        long = [each for each in long if each.length > _MESH_RULE * size]
        walled = len(_walls(long, traces, size)) > 4
        if len(long) >= _FEWEST_ON_A_BLANK or walled or (fine and _meshed(long)):
            rules += long
    rules = list(dict.fromkeys(rules))
    return _in_line(rules + _walls(rules, traces, size), size)


def by_direction(traces: list[Trace]) -> tuple[list[Trace], list[Trace]]:
    """Give the horizontal lines and the vertical ones."""
    return [each for each in traces if not each.vertical], [e for e in traces if e.vertical]


def _may_be_ruled(long: list[Trace], pieces: Pieces, shape: tuple[int, ...]) -> bool:
    """Settle a plain page quickly: its lines are strokes of glyphs, or creases that left no ink."""
    if not long or not len(pieces):
        return bool(long)
    length, breadth = pieces.axes
    glyphs = pieces.extent[pieces.strokes & (length < 4 * breadth)]
    if len(glyphs) > 5 and pieces.extent.max() < _MESH_RULE * np.median(glyphs):
        return len(long) > 3 and bool(_meshed(long))
    return True


def _writing_beside(pieces: Pieces, lines: list[Trace], shape: tuple[int, ...]) -> Pieces:
    """Give the strokes that would be left without these lines: a rough view of the writing."""
    if not len(pieces):
        return pieces
    at = pieces.ys, pieces.xs
    covered = draw_rules(shape, lines, 2)[at] > 0
    if covered.any():
        darkness, left = np.zeros((2, *shape), np.uint8)
        darkness[at], left[at] = pieces.darkness, ~covered
        bridge = square(round(float(np.median([line.width for line in lines]))) + 6)
        left = cv2.morphologyEx(left, cv2.MORPH_CLOSE, bridge)
        pieces = Pieces.of((left > 0) & (darkness > 0), darkness)
    if not len(pieces):
        return pieces
    return pieces.only((pieces.extent > np.maximum(4 * pieces.thickness, 7)) & ~pieces.frayed)


def _meshed(lines: list[Trace]) -> list[Trace]:
    """Keep the lines that each meet three or more others."""
    rows, columns = by_direction(lines)
    meet = Crossings.of(rows, columns).meet(8)
    for _ in range(2):
        meet &= (meet.sum(axis=1, keepdims=True) > 2) & (meet.sum(axis=0) > 2)
    kept = np.append(meet.any(axis=1), meet.any(axis=0))
    return [line for line, keep in zip(rows + columns, kept, strict=True) if keep]


def _lone(lines: list[Trace], writing: Pieces, shape: tuple[int, ...]) -> list[Trace]:
    """Keep the very long lines, but no headline and no line that strikes writing out."""
    size, level = writing.glyph_size, ink_level(writing)
    lines = [each for each in lines if each.length > _LONE_RULE * size]
    lengths = np.array([each.length for each in lines])
    inked = np.zeros(shape, bool)
    inked[writing.ys, writing.xs] = True

    def is_rule(line: Trace) -> bool:
        alike = np.sum(np.abs(lengths / line.length - 1) < 0.15)
        if line.length > _RULING * size and (alike > 2 or line.darkness < 0.45 * level):
            return True
        image = inked.T if line.vertical else inked
        along = np.arange(max(int(line.along[0]), 0), min(int(line.along[-1]), image.shape[1]), 2)
        if line.length > image.shape[1] - 20 and (alike > 1 or line.darkness < 0.45 * level):
            return True
        if len(writing) < 2 and line.length < 2 * _LONE_RULE * size:
            return False
        offsets = line.width / 2 + 3 + np.arange(0, 0.8 * size, 2)[:, None]
        above, below = (
            image[np.clip(line.at(along) + way * offsets, 0, len(image) - 1).astype(int), along]
            for way in (-1, 1)
        )
        if not line.vertical and above.sum() > 2.5 * below.sum():
            return True
        # On a page that lies sideways, letters may hang from either side.
        hanging = np.flatnonzero((below | (above & line.vertical)).any(axis=0))
        bare = 2 * np.diff(hanging, prepend=0, append=len(along)).max()
        return bool(bare > max(_BARE_STRETCH * size, min(0.35 * line.length, 4 * size)))

    return list(filter(is_rule, lines))


def _rails(
    doubted: list[Trace], long: list[Trace], traces: list[Trace], size: float
) -> list[Trace]:
    """Keep the doubted lines that are joined to another by rungs, as the sides of a comb are."""
    if not doubted or len(long) < 2:
        return []
    rails = []
    rungs = by_direction(_walls(long, traces, size))[::-1]
    for lines, others in zip(by_direction(long), rungs, strict=True):
        meet = Crossings.of(lines, others).meet(5 + 0.15 * size)
        rails += compress(lines, (meet & (meet.sum(axis=0) > 1)).sum(axis=1) > 3)
    return rails


def _in_line(rules: list[Trace], size: float) -> list[Trace]:
    """Drop the short rules that slant away from the long one nearest to them."""
    kept = []
    for lines in by_direction(rules):
        guides = [each for each in lines if each.length > 6 * size]
        middles = np.array([each.points.mean(axis=0) for each in guides]).reshape(-1, 2)
        for line in lines:
            apart = np.linalg.norm(middles - line.points.mean(axis=0), axis=1)
            if not guides or abs(guides[apart.argmin()].slope - line.slope) < 0.15:
                kept.append(line)
    return kept


def _walls(rules: list[Trace], traces: list[Trace], size: float) -> list[Trace]:
    """Find the short lines that stand on rules to make cells."""
    walls: list[Trace] = []
    taken = set(rules)
    for bases, others in zip(by_direction(rules), by_direction(traces)[::-1], strict=True):
        if not bases or not others:
            continue
        lengths, widths = np.array([(each.length, each.width) for each in others]).T
        is_rule = np.array([each in taken for each in others])
        slack = np.array([each.width for each in bases])[:, None] + 5 + 0.1 * size
        crossings = Crossings.of(bases, others)
        meet = crossings.meet(slack + widths / 2)
        ends = meet & (crossings.other_short > -slack - 0.1 * lengths)
        spanning = (ends.sum(axis=0) > 1) & (lengths > 0.8 * size)
        kept = (meet.sum(axis=0) > 2) & (lengths > _MESH_RULE * size) & (lengths > 12 * widths)
        darkness = np.array([each.darkness for each in others])
        through = is_rule | kept
        for base, at, met, ended in zip(bases, crossings.at, meet, ends, strict=True):
            reach = 0.3 * size + 8
            near_end = np.abs(at[:, None] - base.along[[0, -1]]) < reach
            posts = np.sort(at[met & through & ~near_end.any(axis=1)])
            alike = (darkness > 0.45 * base.darkness) & (darkness < 1.6 * base.darkness)
            alike &= widths < 1.5 * base.width + 1
            combed = False
            for start, end in pairwise([base.along[0], *posts, base.along[-1]]):
                within = (at > start - reach) & (at < end + reach)
                teeth = np.flatnonzero(
                    within & ((ended & (alike | (not len(posts)))) | (met & is_rule))
                )
                comb = teeth[_evenly_spaced(at[teeth], end - start, size)]
                if len(comb) > 3 + bool(len(posts)):
                    combed = True
                    kept[comb] |= lengths[comb] > 0.5 * np.median(lengths[comb])
            framed = (near_end & (ended & spanning)[:, None]).any(axis=0).all()
            if framed and not combed and not len(posts):
                kept |= ended & spanning & (near_end.any(axis=1) | alike)
        walls += [others[index] for index in np.flatnonzero(kept & ~is_rule)]
    return walls


def _evenly_spaced(places: np.ndarray, length: float, size: float) -> np.ndarray:
    """Find four or more places at one pitch that span a length. A few may be missing."""
    best, order = np.zeros(0, int), np.argsort(places)
    if len(places) < 4 or np.ptp(places) < 0.85 * length:
        return best
    line = places[order]
    gaps = np.append(np.diff(line), line[2:] - line[:-2])
    gaps = gaps[gaps > 0.6 * size]
    votes = (np.abs(gaps[:, None] / gaps - 1) < 0.05).sum(axis=1)
    for usual in gaps[np.argsort(-votes, kind="stable")[:12:2]]:
        chain, pitch, missed, steps = [0], usual, 0, 1
        while line[chain[-1]] + (steps - 0.15) * pitch < line[-1]:
            errors = np.abs(line - line[chain[-1]] - steps * pitch)
            if errors.min() < 0.12 * pitch:
                pitch = (pitch + (line[errors.argmin()] - line[chain[-1]]) / steps) / 2
                chain, steps = [*chain, int(errors.argmin())], 1
            else:
                missed, steps = missed + 1, steps + 1
        whole = line[chain[-1]] - line[0] > 0.85 * length and missed < 0.25 * len(chain)
        if whole and len(chain) > max(len(best), 3):
            best = order[chain]
    return best


def _boxes(traces: list[Trace]) -> list[Trace]:
    """Find the sides of three or more separate rectangles of one size."""
    sides = [each for each in traces if each.length > max(18, 9 * each.width)]
    rows, columns = by_direction(sides)
    if min(len(rows), len(columns)) < 6 or len(rows) * len(columns) > 90_000:
        return []
    tips = [np.array([each.points[[0, -1]] for each in lines]) for lines in (rows, columns)]
    apart = np.abs(tips[0][:, None, :, None] - tips[1][:, None]).max(axis=4).min(axis=(2, 3))
    corner = apart < 4 + np.array([row.width for row in rows])[:, None]
    shared = corner.astype(np.float32) @ corner.T.astype(np.float32)
    boxes, sizes = [], []
    for top, bottom in np.argwhere(np.triu(shared == 2, 1)).tolist():
        left, right = np.flatnonzero(corner[top] & corner[bottom])
        boxes.append((rows[top], rows[bottom], columns[left], columns[right]))
        middles = [side.across.mean() for side in boxes[-1]]
        sizes.append(np.ptp(np.reshape(middles, (2, 2)), axis=1))
    measures = np.reshape(sizes, (-1, 2))
    alike = (np.abs(measures[:, None] - measures) < 0.05 * measures).all(axis=2).sum(axis=1)
    return [side for box, count in zip(boxes, alike, strict=True) if count > 2 for side in box]
