"""Chain levelled boxes into lines, from left to right."""

from collections import defaultdict
from dataclasses import dataclass
from math import inf

import numpy as np


@dataclass(slots=True)
class _Chain:
    """Boxes in a row, with the band that they lie in at the left end and at the right end."""

    members: list[int]
    left: float
    right: float
    first: tuple[float, float]  # The band's middle and height.
    last: tuple[float, float]


def chain_boxes(
    boxes: np.ndarray, glyph_size: float, homes: np.ndarray | None = None
) -> list[list[int]]:
    """Group the boxes of glyphs or words into lines.

    Close neighbours are chained first. The runs that result know their own band well enough to
    be joined across gaps of any width, even where the line has drifted. Boxes that share one of
    `homes`, other than -1, start as one run.
    """
    chains = []
    runs: dict[int, _Chain] = {}
    for index in np.argsort(boxes[:, 0], kind="stable").tolist():
        x0, y0, x1, y1 = boxes[index].tolist()
        band = (y0 + y1) / 2, max(y1 - y0, 0.8 * glyph_size)
        chain, home = _Chain([index], x0, x1, band, band), -1 if homes is None else homes[index]
        if home >= 0 and home in runs:
            _extend(runs[home], chain)
        else:
            chains.append(chain)
            runs[home] = chain
    for reach, drift in ((1.5, 0.45), (inf, 0.6), (inf, 0.9)):
        chains = _join(chains, glyph_size, reach * glyph_size, drift)
    return [chain.members for chain in _absorb(chains, boxes, glyph_size)]


def _join(chains: list[_Chain], glyph_size: float, reach: float, drift: float) -> list[_Chain]:
    joined: list[_Chain] = []
    # The chains that could be continued, by the height at which they end.
    ends: dict[int, dict[int, _Chain]] = defaultdict(dict)
    for chain in sorted(chains, key=lambda chain: chain.left):
        middle, height = chain.first
        row = int(middle // glyph_size)
        best, least = None, inf
        for near in range(row - 2, row + 3):
            for key, other in list(ends[near].items()):
                gap = chain.left - other.right
                if gap > reach:
                    del ends[near][key]
                    continue
                offset = abs(middle - other.last[0]) / ((height + other.last[1]) / 2)
                # Chains that run side by side are on one line only if they share its band.
                if offset < (drift if gap > -0.3 * glyph_size else 0.45):
                    cost = offset + 0.02 * max(gap, 0) / glyph_size
                    if cost < least:
                        best, least = other, cost
        if best is None:
            joined.append(best := chain)
        else:
            del ends[int(best.last[0] // glyph_size)][id(best)]
            _extend(best, chain)
        ends[int(best.last[0] // glyph_size)][id(best)] = best
    return joined


def _extend(chain: _Chain, more: _Chain) -> None:
    # A band is the mean of about the three nearest boxes.
    had, added = len(chain.members), len(more.members)
    if had < 3:
        chain.first = _blend(chain.first, more.first, 1 / (had + 1))
    if more.right > chain.right:
        chain.last = _blend(chain.last, more.last, added / min(had + added, max(added, 2.5)))
        chain.right = more.right
    chain.members += more.members


def _blend(old: tuple[float, float], new: tuple[float, float], share: float) -> tuple[float, float]:
    return old[0] + share * (new[0] - old[0]), old[1] + share * (new[1] - old[1])


def _absorb(chains: list[_Chain], boxes: np.ndarray, glyph_size: float) -> list[_Chain]:
    """Give a stray box or two, written high or low, to the line whose boxes they overlap."""
    owners = {member: chain for chain in chains for member in chain.members}
    settled = np.array([member for member, chain in owners.items() if len(chain.members) > 2])
    strays = [member for member, chain in owners.items() if len(chain.members) <= 2]
    if not len(settled) or not strays:
        return chains
    hosts = nearest_boxes(boxes[strays], boxes[settled], glyph_size, rise=-0.15)
    for stray, host in zip(strays, hosts.tolist(), strict=True):
        if host >= 0:
            owners[stray].members.remove(stray)
            owners[settled[host]].members.append(stray)
    return [chain for chain in chains if chain.members]


def nearest_boxes(
    boxes: np.ndarray, hosts: np.ndarray, glyph_size: float, rise: float, reach: float = 1.5
) -> np.ndarray:
    """Give for each box the nearest of `hosts`, or -1 if there is none near.

    A host is near if the gap to it is under `reach` glyphs along the line, and under `rise`
    glyphs across it. A negative `rise` asks for overlap.
    """
    cell = 2 * glyph_size
    around = glyph_size * np.array([-reach, -max(rise, 0), reach, max(rise, 0)])
    cells = defaultdict(list)
    for host, (x0, y0, x1, y1) in enumerate(((hosts + around) // cell).astype(int).tolist()):
        for x in range(x0, x1 + 1):
            for y in range(y0, y1 + 1):
                cells[x, y].append(host)

    nearest = np.full(len(boxes), -1)
    host_boxes = hosts.tolist()
    for index, (x0, y0, x1, y1) in enumerate(boxes.tolist()):
        least = inf
        for host in cells.get(((x0 + x1) / 2 // cell, (y0 + y1) / 2 // cell), ()):
            left, top, right, bottom = host_boxes[host]
            along, across = max(left - x1, x0 - right, 0), max(top - y1, y0 - bottom)
            cost = along + 2 * max(across, 0) + 0.1 * abs(y0 + y1 - top - bottom)
            if along < reach * glyph_size and across < rise * glyph_size and cost < least:
                nearest[index], least = host, cost
    return nearest
