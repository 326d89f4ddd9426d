"""Tell rules from the straight strokes of glyphs.

A stem, a bar and a headline are as straight as any rule. So a rule is known by its company: it is
much longer than the glyphs, or part of a mesh, or one of the walls of a comb or a row of boxes.
"""

from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from glyphwise.imaging.binarise import ink_level
from glyphwise.imaging.combs import find_boxes, find_walls
from glyphwise.imaging.crossings import Crossings, by_direction
from glyphwise.imaging.enclosures import frame_rules
from glyphwise.imaging.erasing import draw_rules
from glyphwise.imaging.light import square
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.tracing import Trace, trace_lines

# A rule is this many times as long as it is wide.
_SLENDER = 20
# A line that was followed through a row of letters is seldom as even as this.
_EVEN, _VERY_EVEN = 0.52, 0.7
# In glyph heights.
_LONE_RULE, _MESH_RULE, _BARE_STRETCH, _RULING = 4.0, 2.5, 2.0, 10.0
# With no writing to give the scale, fewer long lines than this may be one glyph.
_FEWEST_ON_A_BLANK = 7


def find_rules(grey: np.ndarray, pieces: Pieces, desk: np.ndarray) -> list[Trace]:
    """Find the rules of a page, given its ink with the rules still in it, and a map of its desk."""
    if min(grey.shape) < 24 or max(grey.shape) < 120:
        return []
    followed = trace_lines(grey, desk)
    traces = [each for each in followed if each.evenness > _EVEN]
    long = [each for each in traces if each.length > max(60, _SLENDER * each.width)]
    rules = list(dict.fromkeys(find_boxes(traces) + frame_rules(pieces, traces)))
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
        walled = len(find_walls(long, traces, size)) > 4
        if len(long) >= _FEWEST_ON_A_BLANK or walled or (fine and _meshed(long)):
            rules += long
    rules = list(dict.fromkeys(rules + _written_over(followed, rules, grey.shape, size)))
    rules = _without_strokes(_in_line(rules + find_walls(rules, traces, size), size), size)
    return _carried_on(rules, pieces, grey.shape, size)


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
        if line.evenness < _VERY_EVEN:
            return False
        others = [each for each in lines if each.vertical != line.vertical]
        if len(writing) > 2 and Crossings.of([line], others).meet(-0.5 * size).any():
            return True
        if len(writing) < 2 and line.length < 2 * _LONE_RULE * size:
            return False
        offsets = line.width / 2 + 3 + np.arange(0, 0.8 * size + 3, 2)[:, None]
        above, below = (
            image[np.clip(line.at(along) + way * offsets, 0, len(image) - 1).astype(int), along]
            for way in (-1, 1)
        )
        # The feet or the tops of a row of glyphs may line up, but are never long free of them.
        if line.length < _RULING * size and _longest_gap(above[1] | below[1]) < 1.2 * size:
            return False
        if not line.vertical and above.sum() > 2.5 * below.sum():
            return True
        # On a page that lies sideways, letters may hang from either side.
        bare = _longest_gap((below | (above & line.vertical)).any(axis=0))
        return bool(bare > max(_BARE_STRETCH * size, min(0.35 * line.length, 4 * size)))

    return list(filter(is_rule, lines))


def _written_over(
    traces: list[Trace], rules: list[Trace], shape: tuple[int, ...], size: float
) -> list[Trace]:
    """Keep the lines that are too uneven or short to pass alone, but match three or more rules."""
    found = []
    for lines, known, side in zip(
        by_direction(traces), by_direction(rules), shape[::-1], strict=True
    ):
        measures = np.array([(e.length, e.slope, e.width, e.darkness) for e in known])
        lengths, slopes, widths, darkness = measures.reshape(-1, 4).T
        for line in (each for each in lines if each.length > _BARE_STRETCH * size):
            alike = (line.width < 1.3 * widths) & (np.abs(line.darkness / darkness - 1) < 0.3)
            turn = np.abs(slopes - line.slope)
            long = line.length > np.maximum(0.5 * lengths, _LONE_RULE * size)
            if np.sum(alike & long & (turn < 0.02)) > 2 or (
                np.sum(alike & (turn < 0.05)) > 2 and _is_fragment(line, known, side, size)
            ):
                found.append(line)
    return found


def _is_fragment(line: Trace, rules: list[Trace], side: int, size: float) -> bool:
    """Tell whether a line runs out of the picture, or takes up where a rule was lost."""
    first, last = line.along[[0, -1]]
    if line.evenness < _VERY_EVEN:
        return False
    if first < 3 or last > side - 4:
        return True
    return any(
        abs(rule.along[end] - tip) < size and abs(rule.at(tip) - line.at(tip)) < 0.2 * size
        for rule in rules
        for end, tip in ((0, last), (-1, first))
    )


def _longest_gap(inked: np.ndarray) -> int:
    """Measure the longest bare stretch, given every other pixel along a line."""
    return 2 * int(np.diff(np.flatnonzero(inked), prepend=0, append=len(inked)).max())


def _rails(
    doubted: list[Trace], long: list[Trace], traces: list[Trace], size: float
) -> list[Trace]:
    """Keep the doubted lines that are joined to another by rungs, as the sides of a comb are."""
    if not doubted or len(long) < 2:
        return []
    rails: list[Trace] = []
    rungs = by_direction(find_walls(long, traces, size))[::-1]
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


def _without_strokes(rules: list[Trace], size: float) -> list[Trace]:
    """Drop the odd short wall that is far bolder than its table: stems, one above another."""
    rows, columns = by_direction(rules)
    long = [each for each in columns if each.length > 6 * size]
    if len(long) < 3:
        return rules
    width, darkness = np.median([(each.width, each.darkness) for each in long], axis=0)

    def is_bold(line: Trace) -> bool:
        return line.width > 1.3 * width and line.darkness > 1.6 * darkness

    bold = [each for each in columns if each.length < _LONE_RULE * size and is_bold(each)]
    # The walls of a bold box or comb meet rails that are dark too.
    rails = [each for each in rows if each.darkness > 1.4 * darkness]
    stems = list(compress(bold, ~Crossings.of(rails, bold).meet(8).any(axis=0)))
    return [each for each in rules if each not in stems] if len(stems) < 4 else rules


def _carried_on(
    rules: list[Trace], pieces: Pieces, shape: tuple[int, ...], size: float
) -> list[Trace]:
    """Draw on each long rule that writing hid, beside a longer one, as far as ink goes."""
    if not rules:
        return rules
    inked = np.zeros(shape, np.uint8)
    inked[pieces.ys, pieces.xs] = 1
    inked, carried = np.asarray(cv2.dilate(inked, square(3)), np.uint8), []
    for lines, image in zip(by_direction(rules), (inked, inked.T), strict=True):
        for line in lines:
            guides = [each for each in lines if each.length > line.length + size]
            if guides and line.length > _LONE_RULE * size:
                guide = min(guides, key=lambda each: abs(each.at(line.along[0]) - line.across[0]))
                carried.append(_beside(line, guide, image, size))
            else:
                carried.append(line)
    return carried


def _beside(line: Trace, guide: Trace, inked: np.ndarray, size: float) -> Trace:
    apart = line.across - guide.at(line.along)
    ends = []
    for end, way in ((0, -1), (-1, 1)):
        along = np.arange(line.along[end], guide.along[end], way)[1:]
        across = guide.at(along) + np.median(apart[::-way][:12])
        ys = np.clip(across.round().astype(int), 0, len(inked) - 1)
        run = np.argmin(np.append(inked[ys, np.clip(along.astype(int), 0, inked.shape[1] - 1)], 0))
        # Less may be a stroke of the glyph that the rule ends at.
        kept = np.arange(run - 1, 0, -12)[::-way] if run > 1.3 * size else np.zeros(0, int)
        ends.append(np.array([along[kept], across[kept]]))
    along, across = np.hstack([ends[0], [line.along, line.across], ends[1]])
    return replace(line, along=along, across=across)
