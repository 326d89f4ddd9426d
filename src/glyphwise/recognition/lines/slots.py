"""From the network's frames to a lattice.

CTC gives a character as a run of frames, and the search wants one arc for it. So the frames are
gathered into slots, each of which holds one character or none.
"""

from collections.abc import Callable, Sequence
from math import log

import numpy as np

from glyphwise.document import Box
from glyphwise.parallel import kernel
from glyphwise.recognition.lattice import Arc, Lattice

BLANK, SPACE = 0, 1
"""The network's first two outputs. The labels follow."""

# A frame is empty unless some character has this probability.
_STIR = 0.004
_MOST_ARCS = 8
_SUREST_SPACE = 1e-4

Boxes = Callable[[np.ndarray, np.ndarray], Sequence[Box]]


def slot_lattice(
    chances: np.ndarray, peaks: np.ndarray, labels: Sequence[str], boxes: Boxes, least: float
) -> tuple[Lattice, dict[int, float]]:
    """Give a line's lattice, and the log-odds of a space at its nodes.

    Parameters
    ----------
    chances, peaks : ndarray
        As from `find_slots`.
    boxes : callable
        Gives the boxes of spans that start and end at these places, counted in frames.
    least : float
        Readings of a slot that are less likely than this get no arc.
    """
    chances = chances.copy()
    gaps = chances[:, SPACE].copy()
    sure = chances[:, BLANK] < 0.5
    chances[:, BLANK] += gaps
    chances[:, SPACE] = 0
    kept = np.flatnonzero(chances[:, 2:].max(axis=1, initial=0) >= max(least, _STIR / 2))
    if not len(kept):
        return Lattice(0, ()), {}
    places = boxes(*(ends[kept] for ends in _spans(peaks, sure, gaps > 0.5)))
    chances = chances[kept]
    if chances.shape[1] > _MOST_ARCS:
        cut = np.partition(chances, -_MOST_ARCS, axis=1)[:, -_MOST_ARCS, None]
        chances[chances < cut] = 0
    nodes, outputs = np.nonzero(chances >= least)
    names = (None, None, *labels)
    weights = np.log(chances[nodes, outputs])
    arcs = tuple(
        Arc(node, node + 1, names[output], weight, places[node], node)
        for node, output, weight in zip(
            nodes.tolist(), outputs.tolist(), weights.tolist(), strict=True
        )
    )
    # A space lies before the next slot that was kept.
    unspaced = np.ones(len(kept) + 1)
    np.multiply.at(unspaced, np.searchsorted(kept, np.arange(len(gaps))), 1 - gaps)
    unspaced = unspaced.clip(_SUREST_SPACE)[1:-1].tolist()
    odds = {n: log((1 - none) / none) for n, none in enumerate(unspaced, 1) if none < 1 - least}
    return Lattice(len(kept), arcs), odds


def _spans(
    peaks: np.ndarray, sure: np.ndarray, spaces: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Let each slot reach halfway to the likely characters beside it, or up to a space."""
    others, is_space = np.r_[0, peaks[sure], np.inf], np.r_[True, spaces[sure], True]
    before = np.searchsorted(others, peaks, "left") - 1
    after = np.searchsorted(others, peaks, "right")
    return tuple(
        np.where(is_space[side], others[side], (others[side] + peaks) / 2)
        for side in (before, after)
    )


def find_slots(frames: np.ndarray, least_space: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """Give each slot's probabilities, with that of nothing at BLANK, and its middle in frames.

    A space that is less likely than `least_space` counts as nothing.
    """
    chances, peaks = np.zeros(frames.shape), np.zeros(len(frames))
    top = 1 + frames[:, 1:].argmax(axis=1)
    # One past each end is BLANK.
    best = np.append(np.where(frames[np.arange(len(top)), top] > _STIR, top, BLANK), BLANK)
    count = _fill_slots(np.ascontiguousarray(frames), best, chances, peaks)
    chances = chances[:count] / chances[:count].sum(axis=1, keepdims=True).clip(1e-300)
    if least_space:
        unclear = chances[:, SPACE] < least_space
        chances[unclear, BLANK] += chances[unclear, SPACE]
        chances[unclear, SPACE] = 0
    return chances, peaks[:count]


@kernel
def _fill_slots(
    frames: np.ndarray, best: np.ndarray, chances: np.ndarray, peaks: np.ndarray
) -> int:
    count = end = 0
    while end < len(frames):
        start, label = end, best[end]
        end += 1
        if label == BLANK:
            continue
        while best[end] == label and not _is_valley(frames, best, end - 1):
            end += 1
        # A frame that touches a likely neighbour may be part of it, and then adds nothing here.
        left = _neighbour(frames, best, start - 1, label)
        right = _neighbour(frames, best, end, label)
        slot = chances[count]
        for output in range(1, len(slot)):
            unstarted, within, past = 1.0, 0.0, 0.0
            for t in range(start, end):
                nothing = frames[t, BLANK] + (frames[t, left] if left else 0.0)
                nothing += frames[t, right] if right and right != left else 0.0
                past = (past + within) * nothing
                within = (within + unstarted) * frames[t, output]
                unstarted *= nothing
            slot[output] = 0.0 if output in (left, right) else within + past
            slot[BLANK] = unstarted
        if start and best[start - 1] == label:
            # With no blank in the valley, the two runs are one character.
            bridged = slot[label] * frames[start - 1, label]
            slot[label] -= bridged
            slot[BLANK] += bridged
        mass = moment = 0.0
        for t in range(start, end):
            mass, moment = mass + frames[t, label], moment + frames[t, label] * (t + 0.5)
        peaks[count] = moment / mass
        count += 1
    return count


@kernel
def _is_valley(frames: np.ndarray, best: np.ndarray, t: int) -> bool:
    label = best[t]
    if best[t - 1] != label or frames[t, BLANK] < 0.02:
        return False
    return frames[t, label] < min(frames[t - 1, label], frames[t + 1, label])


@kernel
def _neighbour(frames: np.ndarray, best: np.ndarray, t: int, label: int) -> int:
    other = best[t]
    return other if other != BLANK and other != label and frames[t, other] > 0.5 else BLANK
