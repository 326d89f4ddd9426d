"""Fit a ShapeMatcher, and calibrate it on glyphs and writers that are left out in closed form."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, cho_solve, cholesky, eigh, solve_triangular
from scipy.optimize import minimize
from scipy.special import log_softmax

from glyphwise.classifiers.predictors.linear import Linear, affine
from glyphwise.classifiers.ridge.projection import class_sums
from glyphwise.writers.glyphs import GROUPS, Glyphs
from glyphwise.writers.shape_matcher import KERNEL, ShapeMatcher, ShapeOdds, describe

# For each group of features: the dimensions kept, and their share of the distance.
_KEPT, _SHARES = (200, 100, GROUPS[2]), (0.8, 0.5, 0.32)
_RIDGE = 0.05
# Past the first number of glyphs, only the second number of them become centres.
EXACT_UP_TO, CENTRES = 9000, 5000
_HELD_ROWS, _BLOCK = 2000, 4096
# The directions in which hands differ most count twice: their number and added share.
_TELLING, _TELLING_SHARE = 30, 0.55
_QUERY_SIZES, _QUERIES = (1, 2, 4, 8, 16), 500
# What is assumed until held-out glyphs say otherwise.
_GUESS = ShapeOdds(np.array([8, 0.1], np.float32), 0.1, 0.5, np.array([10, -6, 0], np.float32))
# With fewer writers, leaving one out is not like meeting a stranger.
_FEWEST_FOR_STRANGERS = 5


class _Ridge(NamedTuple):
    """A fit. For the last rows, it holds their residuals and the identity less the hat matrix."""

    centres: np.ndarray
    weights: np.ndarray
    residuals: np.ndarray
    freedom: np.ndarray


def fit_shapes(glyphs: Glyphs, owners: np.ndarray, writers: int) -> ShapeMatcher:
    """Learn from glyphs whose `owners` are numbered from 0 to below `writers`."""
    random = np.random.default_rng(0)
    box = glyphs.places.mean(axis=0) * (np.ptp(glyphs.places[:, :2], axis=0) == 0).all()
    box[:2] = box[:2].round()
    projection = _fit_projection(describe(glyphs[random.permutation(len(owners))[:8000]], box))
    ranks, counts = random.permutation(writers), np.bincount(owners, minlength=writers)
    order = np.lexsort([random.random(len(owners)), -ranks[owners]])
    glyphs, owners = glyphs[order], owners[order]
    sizes = np.cumsum(counts[np.argsort(ranks)])
    held = int(sizes[sizes <= max(_HELD_ROWS, sizes[0])][-1])
    blocks = (glyphs[start : start + _BLOCK] for start in range(0, len(owners), _BLOCK))
    rows = np.concatenate([projection(describe(block, box)) for block in blocks])
    # The writers that calibrate have no say in this, or they would seem too easy to tell apart.
    turn = _stress_habits(rows[:-held], owners[:-held]).astype(np.float32)
    projection, rows = affine(projection.weights @ turn, projection.bias @ turn), rows @ turn

    solve = _exact_ridge if len(rows) <= EXACT_UP_TO else _ridge_on_centres
    ridge = solve(rows, owners, writers, held)
    odds = _calibrate(ridge, rows, owners, random)
    return ShapeMatcher(box, projection, *ridge[:2], _fit_habits(rows, owners, writers), odds)


def _fit_projection(rows: np.ndarray) -> Linear:
    """Keep each group's widest directions, and whiten them halfway."""
    mean, blocks = rows.mean(axis=0), []
    *groups, places = np.split(rows - mean, np.cumsum(GROUPS), axis=1)
    for group, kept, share in zip(groups, _KEPT, _SHARES, strict=True):
        # The measures of the whole glyph come in different units.
        scales = group.std(axis=0)[:, None] + 0.01 if kept == group.shape[1] else np.ones((1, 1))
        spreads, axes = np.linalg.eigh(group.T @ group / len(group) / scales / scales.T)
        kept = min(kept, len(rows))
        spreads, axes = spreads[-kept:].clip(1e-6), axes[:, -kept:] / scales
        gains = 1 / (spreads + 0.7 * spreads.mean())
        blocks.append(axes * np.sqrt(gains / (gains @ spreads)) * share)
    weights = block_diag(*blocks, np.eye(places.shape[1]))
    return affine(weights, -mean @ weights)


def _stress_habits(rows: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Give a matrix that keeps the rows, and adds their discriminant directions if it can."""
    size, (present, owners) = rows.shape[1], np.unique(owners, return_inverse=True)
    if len(present) <= _TELLING or len(rows) < 4 * size:
        return np.eye(size)
    sums, counts = class_sums(rows, owners, len(present))
    means = sums / counts[:, None]
    within = np.cov((rows - means[owners]).T)
    within += (0.1 * np.trace(within) / size + 1e-6) * np.eye(size)
    ratios, axes = eigh(np.cov(means.T), within, subset_by_index=(size - _TELLING, size - 1))
    axes *= np.sqrt(np.abs(ratios) / (1 + ratios))
    return np.hstack(
        [np.eye(size), axes * _TELLING_SHARE / np.sqrt((rows @ axes).var(0).sum() + 1e-9)]
    )


def _fit_habits(rows: np.ndarray, owners: np.ndarray, writers: int) -> Linear:
    """Fit a linear discriminant, shrunk as much as the number of rows asks."""
    sums, counts = class_sums(rows, owners, writers)
    means, size = sums / (counts[:, None] + 1), rows.shape[1]
    offsets = rows - means[owners].astype(np.float32)
    scatter = (offsets.T @ offsets).astype(np.float64) / len(rows)
    shrinkage = (0.01 + 0.3 * size / len(rows)) * np.trace(scatter) / size + 1e-6
    weights = np.linalg.solve(scatter + shrinkage * np.eye(size), means.T)
    return affine(weights, -(means.T * weights).sum(axis=0) / 2)


def _exact_ridge(rows: np.ndarray, owners: np.ndarray, writers: int, held: int) -> _Ridge:
    gram = KERNEL.against(rows)(rows)
    gram[np.diag_indices(len(rows))] += _RIDGE
    factor = cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
    weights = cho_solve((factor, True), _one_hot(owners, writers), check_finite=False)
    # The last block of an inverse needs only the last block of the factor.
    corner = solve_triangular(factor[-held:, -held:], np.eye(held, dtype=np.float32), lower=True)
    return _Ridge(rows, weights, _RIDGE * weights[-held:], _RIDGE * corner.T @ corner)


def _ridge_on_centres(rows: np.ndarray, owners: np.ndarray, writers: int, held: int) -> _Ridge:
    """Regress on the likeness to some of the rows, in time that is linear in all of them."""
    centres = rows[np.arange(CENTRES) * len(rows) // CENTRES]
    gram = KERNEL.against(centres)
    # Taking the usual likeness out keeps the sums exact enough in single precision.
    usual, normal = gram(centres[::10]).mean(axis=0), _RIDGE * gram(centres).astype(np.float64)
    sums, total = np.zeros((writers, CENTRES)), np.zeros(CENTRES)
    for start in range(0, len(rows), _BLOCK):
        values = gram(rows[start : start + _BLOCK])
        sums += class_sums(values, owners[start : start + _BLOCK], writers)[0]
        values -= usual
        normal += values.T @ values
        total += values.sum(axis=0, dtype=np.float64)
    shift = np.outer(total + len(rows) / 2 * usual.astype(np.float64), usual)
    normal += shift + shift.T
    normal[np.diag_indices(CENTRES)] += 1e-3
    factor = cholesky(normal.T, lower=True, overwrite_a=True, check_finite=False)
    weights = cho_solve((factor, True), sums.T, check_finite=False).astype(np.float32)
    values = gram(rows[-held:])
    reach = solve_triangular(factor.astype(np.float32), values.T, lower=True)
    residuals = _one_hot(owners[-held:], writers) - values @ weights
    return _Ridge(centres, weights, residuals, np.eye(held, dtype=np.float32) - reach.T @ reach)


def _one_hot(owners: np.ndarray, writers: int) -> np.ndarray:
    return (owners[:, None] == np.arange(writers)).astype(np.float32)


def _calibrate(
    ridge: _Ridge, rows: np.ndarray, owners: np.ndarray, random: np.random.Generator
) -> ShapeOdds:
    held, writers = ridge.residuals.shape
    tested = owners[-held:]
    members = [np.flatnonzero(tested == owner) for owner in np.unique(tested)]
    members = [each for each in members if len(each) >= 4]
    if not members:
        return _GUESS
    targets = _one_hot(tested, writers)
    opinions = np.zeros((held, 2, writers), np.float32)
    opinions[:, 0] = targets - ridge.residuals / np.diag(ridge.freedom)[:, None]
    for part in range(4):
        kept = np.ones(len(rows), bool)
        kept[-held:][part::4] = False
        opinions[part::4, 1] = _fit_habits(rows[kept], owners[kept], writers)(rows[~kept])
    as_strangers = np.zeros((held, writers), np.float32)
    for each in members:
        missed = np.linalg.solve(ridge.freedom[np.ix_(each, each)], ridge.residuals[each])
        as_strangers[each] = targets[each] - missed

    queries = [
        random.permutation(members[at % len(members)])[:size]
        for size in _QUERY_SIZES
        for at in range(_QUERIES)
    ]
    counts = np.array([len(query) for query in queries])
    truths = tested[[query[0] for query in queries]]
    means = np.array([opinions[query].mean(axis=0) for query in queries])
    # The queries overlap, so they are worth no more than the glyphs that they are made of.
    worth = min(1.0, sum(map(len, members)) / len(queries))
    odds = _fit_blend(means, counts, truths, worth)
    odds = replace(odds, usual=float(means[np.arange(len(truths)), 0, truths].mean()))
    if writers < _FEWEST_FOR_STRANGERS:
        return odds
    strangers = np.array([as_strangers[query].mean(axis=0).max() for query in queries])
    own = odds.clues(means[:, 0].max(axis=1), counts, writers)
    signed = np.concatenate([own, -odds.clues(strangers, counts, writers - 1)])

    def loss(weights: np.ndarray) -> float:
        prior = ((weights - _GUESS.presence) ** 2).sum() / 20
        return float(worth * np.logaddexp(0, -signed @ weights).sum() + prior)

    return replace(
        odds, presence=minimize(loss, _GUESS.presence.astype(float)).x.astype(np.float32)
    )


def _fit_blend(
    means: np.ndarray, counts: np.ndarray, truths: np.ndarray, worth: float
) -> ShapeOdds:
    def candidate(logs: np.ndarray) -> ShapeOdds:
        gains = np.exp(logs)
        blend = (_GUESS.blend * gains[:2]).astype(np.float32)
        return replace(_GUESS, blend=blend, echo=float(min(_GUESS.echo * gains[2], 1)))

    def loss(logs: np.ndarray) -> float:
        chances = log_softmax(candidate(logs).scores(means, counts), axis=1)
        return float(logs @ logs - worth * chances[np.arange(len(truths)), truths].sum())

    found = minimize(loss, np.zeros(3), bounds=[(-4, 3)] * 3, options={"eps": 1e-3, "ftol": 1e-5})
    return candidate(found.x)
