"""From the lattice of a line or a cell to its glyphs, within the caller's limits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from glyphwise.document import UNREADABLE, Glyph, Word
from glyphwise.layout.direction import in_reading_order
from glyphwise.recognition.language import Constraints, Habits, kind_of
from glyphwise.recognition.lattice import Lattice
from glyphwise.recognition.search import Search, Step

# Shares of all paths without the limits. No pattern forces a reading that is under the first,
# and one that rests on the second has half its confidence.
_IMPLAUSIBLE, _UNLIKELY = 1e-3, 0.005
_MISFIT = 0.5


class Draft(NamedTuple):
    """A line's lattice, its best path by the ink alone, and the log-odds of a space at nodes."""

    lattice: Lattice
    path: list[Step]
    spaces: Mapping[int, float]


class Reading(NamedTuple):
    """A line's path without the constraints, and with them."""

    free: list[Step]
    path: list[Step]


def decode(
    drafts: Sequence[Draft], habits: Habits | None, constraints: Constraints | None
) -> list[Reading]:
    """Read one line, or the lines of one cell, which are one text with spaces between them.

    Where nothing plausible meets the constraints, the ink is read without them and is doubtful.
    """
    lattice = Lattice.joined([draft.lattice for draft in drafts])
    starts = [0, *accumulate(draft.lattice.length for draft in drafts)]
    spaces = dict.fromkeys(starts[1:-1], inf)
    for start, draft in zip(starts, drafts, strict=False):
        spaces |= {start + node: odds for node, odds in draft.spaces.items() if odds > -inf}

    kinds = {kind_of(arc.label or "") for arc in lattice.arcs} - {""} if habits else set()
    if not constraints and len(kinds) < 2:
        paths = [
            [step._replace(spaced=draft.spaces.get(step.arc.start, 0) > 0) for step in draft.path]
            for draft in drafts
        ]
        return [Reading(path, path) for path in paths]
    search = Search(lattice, habits, spaces)
    free = path = search.path
    if constraints and _runs_leftward(free):
        turned = replace(lattice, arcs=tuple(a.mirrored(lattice.length) for a in lattice.arcs))
        spaces = {lattice.length - node: odds for node, odds in spaces.items()}
        path = _constrained(turned, spaces, Search(turned, habits, spaces), constraints)
        path = _mirrored(path, lattice.length)
    elif constraints:
        path = _constrained(lattice, spaces, search, constraints)
    return [
        Reading(*([s for s in steps if start <= s.arc.start < end] for steps in (free, path)))
        for start, end in pairwise(starts)
    ]


def _constrained(
    lattice: Lattice, spaces: Mapping[int, float], free: Search, constraints: Constraints
) -> list[Step]:
    unchanged = {step.arc: step.confidence for step in free.path}
    path: list[Step] = []
    for step in Search(lattice, constraints, spaces).path:
        if step.arc in unchanged:
            confidence = max(step.confidence, unchanged[step.arc])
        else:
            share = free.share(step.arc)
            confidence = step.confidence * share / (share + _UNLIKELY)
            if share < _IMPLAUSIBLE and constraints.has_pattern:
                path = []
                break
        path.append(step._replace(confidence=confidence))
    return _flagged(path or [_misfit(step) for step in free.path], constraints)


def _runs_leftward(path: Sequence[Step]) -> bool:
    words = [Word((Glyph(arc.label, arc.box, 1),)) for arc, _, _ in path if arc.label]
    return in_reading_order(words) != tuple(words)


def _mirrored(path: Sequence[Step], length: int) -> list[Step]:
    spaces = [*(step.spaced for step in path[1:]), False]
    pairs = zip(path, spaces, strict=True)
    return [Step(step.arc.mirrored(length), step.confidence, after) for step, after in pairs][::-1]


def _flagged(path: Sequence[Step], constraints: Constraints) -> list[Step]:
    """Doubt the words that the lexicon lacks, and blank the labels that the alphabet lacks."""
    words: list[list[Step]] = []
    for step in path:
        if step.arc.label and step.arc.label not in constraints.alphabet:
            step = Step(replace(step.arc, label=UNREADABLE), 0.0, step.spaced)
        if step.spaced or not words:
            words.append([])
        words[-1].append(step)
    flagged: list[Step] = []
    for word in words:
        known = constraints.knows("".join(step.arc.label or "" for step in word))
        flagged += word if known else map(_misfit, word)
    return flagged


def _misfit(step: Step) -> Step:
    return step._replace(confidence=min(step.confidence, _MISFIT)) if step.arc.label else step
