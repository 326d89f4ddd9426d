"""The default way from labelled tiles to a scorer."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from glyphwise.classifiers.predictors import Chain, Kernel, Linear, Predictor
from glyphwise.classifiers.ridge.projection import fit_projection
from glyphwise.classifiers.ridge.shortcut import fit_shortcut
from glyphwise.classifiers.ridge.training import GAMMA, RIDGE, RidgeFit
from glyphwise.classifiers.scores import margins
from glyphwise.features.describer import DirectionDescriber
from glyphwise.grammar import Spec, parse_one
from glyphwise.imaging.distort import random_distortions
from glyphwise.recognition.card import Recipe
from glyphwise.recognition.glyphs.learning import Learnt, Samples, gather_rows
from glyphwise.recognition.holdout import plan_trials

_PROJECTION_ROWS = 4000, 8000
# Few samples a class need bold distortions; many already show how hands vary.
_STRENGTH = (5, 200), (1.0, 0.75)
_GAMMAS, _RIDGES, _TUNING_ROWS = (GAMMA, 0.3, 1.0), (RIDGE, 0.01, 0.3), 6000


class DefaultLearner:
    """Direction planes, a learnt projection, distorted copies and the kernel classifier."""

    describer, quick_up_to = DirectionDescriber(), 6000

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe

    @staticmethod
    def serves(recipe: Recipe) -> bool:
        spec = parse_one(recipe.classifier)
        options = spec.options
        numeric = all(type(value) in (int, float) and value > 0 for value in options.values())
        plain = replace(recipe, classifier=str(replace(spec, options={})), seed=0)
        return plain == Recipe() and set(options) <= {"alpha", "gamma"} and numeric

    def fit(
        self,
        samples: Samples,
        among: np.ndarray,
        tune: bool,
        random: np.random.Generator,
        *,
        rough: bool = False,
    ) -> Learnt:
        tiles, targets = samples.tiles, samples.targets
        n_classes = int(targets.max()) + 1
        strength = strength_of(samples)

        def rows_of(
            chosen: np.ndarray, first_copy: int, projection: Predictor | None
        ) -> np.ndarray:
            distortions = np.zeros((len(chosen), 3, 3, 2), np.float32)
            copied = chosen[first_copy:]
            distortions[first_copy:] = strength[copied] * random_distortions(len(copied), random)

            def block_rows(block: slice) -> np.ndarray:
                rows = self.describer(tiles[chosen[block]], distortions[block])
                return projection(rows) if projection else rows

            length = projection.n_outputs if projection else self.describer.length
            return gather_rows(block_rows, len(chosen), length, "Describing")

        chosen = _evenly(among[targets[among] >= 0], targets, random)
        originals = min(len(chosen), max(_PROJECTION_ROWS[1], 15 * n_classes))
        count = max(originals, min(_PROJECTION_ROWS[0], 60 * originals), 6 * n_classes)
        chosen = np.resize(chosen, count)
        projection = fit_projection(rows_of(chosen, originals, None), targets[chosen])
        rows = rows_of(np.arange(len(tiles)), len(tiles), projection)

        def fit(
            among: np.ndarray, spec: Spec, random: np.random.Generator, rough: bool = True
        ) -> RidgeFit:
            return RidgeFit(
                *(rows, targets, among, random),
                Kernel("rbf", float(spec.options.get("gamma", GAMMA))),
                spec.options.get("alpha", RIDGE),
                copier=lambda copied: rows_of(copied, 0, projection),
                trusted=samples.inherited,
                rough=rough,
            )

        spec = parse_one(self._recipe.classifier)
        if tune:
            spec = _tuned(spec, fit, samples, rows, among, random)
        fitted, recipe = (
            fit(among, spec, random, rough),
            replace(self._recipe, classifier=str(spec)),
        )

        def first_stage() -> Linear | None:
            quick = fit_shortcut(rows, targets, fitted.expansion, random)
            return quick and Linear(
                projection.weights @ quick.weights, quick(projection.bias[None])[0]
            )

        # It must not name `include`: a cycle would keep every trial's kernel values alive.
        def learnt(more: Callable[[np.ndarray], Learnt] | None = None) -> Learnt:
            scorer = Chain((projection, fitted.expansion))
            return Learnt(scorer, recipe, fitted.used, dict(fitted.contradicted), more, first_stage)

        def include(more: np.ndarray) -> Learnt:
            fitted.include(more)
            return learnt()

        return learnt(include if fitted.can_include else None)


def strength_of(samples: Samples) -> np.ndarray:
    """Give the factor by which each sample's distortions are scaled."""
    strata = 2 * (samples.targets + 1) + samples.inherited
    return np.interp(np.bincount(strata)[strata], *_STRENGTH)[:, None, None, None]


def _evenly(among: np.ndarray, targets: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Order samples so that the classes take turns."""
    among = random.permutation(among)
    among = among[np.argsort(targets[among], kind="stable")]
    turns = np.arange(len(among)) - np.searchsorted(targets[among], targets[among])
    return among[np.argsort(turns, kind="stable")]


def _tuned(
    spec: Spec,
    fit: Callable[[np.ndarray, Spec, np.random.Generator], RidgeFit],
    samples: Samples,
    rows: np.ndarray,
    among: np.ndarray,
    random: np.random.Generator,
) -> Spec:
    targets = samples.targets
    part = _evenly(among, targets, random)[: max(_TUNING_ROWS, 5 * (targets.max() + 1))]
    groups = None if samples.groups is None else samples.groups[part]
    trials = plan_trials(targets[part], samples.marks[part], groups, targets[part] >= 0, random)
    if (trial := next(trials, None)) is None:
        return spec
    training, testing = part[trial.training], part[trial.testing]

    def errors(choice: Spec) -> int:
        scorer = fit(training, choice, np.random.default_rng(0)).expansion
        return int(np.sum(margins(scorer, rows[testing], targets[testing])[0] <= 0))

    grid = [Spec(spec.name, (), {"gamma": g, "alpha": a}) for g, a in product(_GAMMAS, _RIDGES)]
    return min(dict.fromkeys(each.with_options(**spec.options) for each in grid), key=errors)
