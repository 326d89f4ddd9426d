"""Find the rules that are hardly longer than a glyph: the walls of combs and the sides of boxes.

Such a wall looks like a 1, and may be told from one only by its regular place.
"""

from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from glyphwise.imaging.crossings import Crossings, by_direction
from glyphwise.imaging.tracing import Trace


def find_walls(rules: list[Trace], traces: list[Trace], size: float) -> list[Trace]:
    """Find the short lines that stand on rules to make cells, given the height of a glyph."""
    walls: list[Trace] = []
    for bases, others in zip(by_direction(rules), by_direction(traces)[::-1], strict=True):
        if bases and others:
            walls += _walls_on(bases, others, set(rules), size)
    return walls


def _walls_on(
    bases: list[Trace], others: list[Trace], rules: set[Trace], size: float
) -> list[Trace]:
    lengths, widths, darkness = np.array([(e.length, e.width, e.darkness) for e in others]).T
    is_rule = np.array([each in rules for each in others])
    slack = np.array([each.width for each in bases])[:, None] + 5 + 0.1 * size
    crossings = Crossings.of(bases, others)
    meet = crossings.meet(slack + widths / 2)
    ends = meet & (crossings.other_short > -slack - 0.1 * lengths)
    spanning = (ends.sum(axis=0) > 1) & (lengths > 0.8 * size)
    kept = (meet.sum(axis=0) > 2) & (lengths > 2.5 * size) & (lengths > 12 * widths)
    through, reach = is_rule | kept, 0.3 * size + 8
    hidden: list[Trace] = []
    for base, at, met, ended in zip(bases, crossings.at, meet, ends, strict=True):
        near_end = np.abs(at[:, None] - base.along[[0, -1]]) < reach
        posts = np.sort(at[met & through & ~near_end.any(axis=1)])
        # Between the long rules of a table stands writing, so a wall there must show more.
        alike = (darkness > 0.45 * base.darkness) & (darkness < 1.6 * base.darkness)
        alike &= widths < 1.5 * base.width + 1
        teeth = (ended & (alike if len(posts) else darkness < 2.2 * base.darkness)) | (
            met & is_rule
        )
        combed = False
        for start, end in pairwise([base.along[0], *posts, base.along[-1]]):
            within = np.flatnonzero(teeth & (at > start - reach) & (at < end + reach))
            comb = within[_evenly_spaced(at[within], end - start, size)]
            if len(comb) > 3 + bool(len(posts)):
                combed = True
                kept[comb] |= lengths[comb] > 0.5 * np.median(lengths[comb])
                # A wall that writing half hides is drawn anew.
                whole = lengths[comb] > 0.8 * np.median(lengths[comb])
                whole[[0, -1]] = True
                kept[comb[~whole]] = through[comb[~whole]]
                comb = comb[whole | through[comb]]
                hidden += _hidden([others[index] for index in comb], at[comb], hidden, size)
        sides = ended & spanning & alike
        if not combed and not len(posts) and near_end[sides].any(axis=0).all():
            kept |= sides
    kept |= _resumed(others, through, spanning)
    return [others[index] for index in np.flatnonzero(kept & ~is_rule)] + hidden


def _resumed(lines: list[Trace], ruled: np.ndarray, spanning: np.ndarray) -> np.ndarray:
    """Mark the `spanning` lines that carry a `ruled` one on after a break, with the same pen."""
    resumed = np.zeros(len(lines), bool)
    for index in np.flatnonzero(spanning & ~ruled).tolist():
        line = lines[index]
        resumed[index] = any(
            np.abs(rule.at(line.along) - line.across).max() < rule.width + 2
            and line.width < 1.3 * rule.width + 1
            and line.darkness < 1.6 * rule.darkness
            for rule in compress(lines, ruled)
        )
    return resumed


def _hidden(comb: list[Trace], places: np.ndarray, known: list[Trace], size: float) -> list[Trace]:
    """Draw the walls that writing hides, between their neighbours and where none is yet known."""
    steps = np.round(np.diff(places) / np.median(np.diff(places))).astype(int)
    walls = []
    for pair, count in zip(pairwise(comb), steps.tolist(), strict=True):
        near, far = sorted(pair, key=lambda each: each.length)
        for step in range(1, count):
            shift = np.mean(far.at(near.along) - near.across) * step / count
            wall = replace(near, across=near.across + shift)
            if all(np.hypot(*(wall.points[0] - each.points[0])) > size / 2 for each in known):
                walls.append(wall)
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


def find_boxes(traces: list[Trace]) -> list[Trace]:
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
