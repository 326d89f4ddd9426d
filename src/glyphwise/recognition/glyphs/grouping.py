"""Gather unlabelled glyphs into groups of one shape, for a person to name."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage, to_tree

from glyphwise import progress
from glyphwise.classifiers.ridge.projection import fit_projection
from glyphwise.features.describer import DirectionDescriber
from glyphwise.imaging.distort import random_distortions
from glyphwise.recognition.glyphs.learning import gather_rows

LARGEST_GROUP = 40
"""A person can check about so many glyphs at a glance."""

_ORIGINALS, _COPIES = 1000, 3000
_NEIGHBOURS = 3
# Ward's distance, between rows of unit length.
_FARTHEST_JOIN = 1.3
# Linkage takes quadratic time and memory, so a large set is first divided into such blocks.
_BLOCK = 2500
_ORDERED = 600


@dataclass(frozen=True, eq=False)
class _Group:
    members: np.ndarray
    centre: np.ndarray
    worth: float


def group_by_shape(tiles: np.ndarray, named: np.ndarray | None = None) -> list[np.ndarray]:
    """Divide glyphs into groups that look alike, and put the most rewarding first.

    Parameters
    ----------
    tiles : ndarray of uint8, shape (n, 32, 32)
        From `ink_tiles`.
    named : ndarray of bool, shape (n,), optional
        Glyphs that have a label already. They join no group, and shapes like theirs come late.

    Returns
    -------
    groups : list of ndarray of int
        Positions in `tiles`, the most typical of each group first. Large, tight groups of a shape
        that has not come up yet lead the list.
    """
    named = np.zeros(len(tiles), bool) if named is None else named
    waiting = np.flatnonzero(~named)
    if len(waiting) < 2:
        return [waiting] if len(waiting) else []
    random = np.random.default_rng(0)
    rows = _embed(tiles, random)
    groups: list[_Group] = []
    with progress.task("Grouping by shape", len(waiting)) as advance:
        for block in _blocks(rows, waiting):
            groups += [_described(rows, block[members]) for members in _clusters(rows[block])]
            advance(len(block))
    known = rows[random.permutation(np.flatnonzero(named))[:_BLOCK]]
    return [group.members for group in _by_reward(groups, known)]


def _embed(tiles: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """With no labels, each glyph is a class of its own, whose samples are distorted copies."""
    describer, originals = DirectionDescriber(), random.permutation(len(tiles))[:_ORIGINALS]
    targets = np.resize(np.arange(len(originals)), _COPIES)
    distortions = random_distortions(_COPIES, random)
    copies = gather_rows(
        lambda block: describer(tiles[originals[targets[block]]], distortions[block]),
        _COPIES,
        describer.length,
    )
    project = fit_projection(copies, targets)
    return _unit(
        gather_rows(
            lambda block: project(describer(tiles[block])),
            len(tiles),
            project.n_outputs,
            "Describing",
        )
    )


def _blocks(rows: np.ndarray, members: np.ndarray) -> Iterator[np.ndarray]:
    """Halve the set across its widest direction until the parts are small enough."""
    if len(members) <= _BLOCK:
        yield members
        return
    centred = rows[members] - rows[members].mean(axis=0)
    widest = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    for half in np.array_split(members[np.argsort(centred @ widest)], 2):
        yield from _blocks(rows, half)


def _clusters(rows: np.ndarray) -> Iterator[list[int]]:
    if len(rows) > 10 * _NEIGHBOURS:
        # A step towards its nearest neighbours takes a glyph's own quirks off it.
        nearest = np.argpartition(-rows @ rows.T, _NEIGHBOURS, axis=1)[:, : _NEIGHBOURS + 1]
        rows = _unit(rows + rows[nearest].mean(axis=1))
    likeness = (rows @ rows.T)[np.triu_indices(len(rows), 1)]
    nodes = [to_tree(linkage(np.sqrt(np.maximum(2 - 2 * likeness, 0)), "ward"))]
    while nodes:
        node = nodes.pop()
        if node.count <= LARGEST_GROUP and node.dist <= _FARTHEST_JOIN:
            yield node.pre_order()
        else:
            nodes += [node.left, node.right]


def _described(rows: np.ndarray, members: np.ndarray) -> _Group:
    own, count = rows[members], len(members)
    total = own.sum(axis=0)
    likeness = (own @ total - 1) / max(count - 1, 1)
    worth = np.sqrt(count) * max(likeness.mean(), 0.01) ** 2
    return _Group(members[np.argsort(-likeness)], _unit(total), float(worth))


def _by_reward(groups: list[_Group], known: np.ndarray) -> Iterator[_Group]:
    """Take the worthiest group again and again, discounting those that resemble one taken."""
    centres = np.array([group.centre for group in groups])
    worth = np.array([group.worth for group in groups])
    resemblance = (centres @ known.T).max(axis=1, initial=0)
    for _ in range(min(len(groups), _ORDERED)):
        best = int(np.argmax(worth * (1.01 - resemblance)))
        yield groups[best]
        worth[best] = -1
        resemblance = np.maximum(resemblance, centres @ centres[best])
    yield from (groups[index] for index in np.argsort(-worth) if worth[index] > 0)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6)
