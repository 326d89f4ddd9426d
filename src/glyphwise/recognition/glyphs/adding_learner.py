"""Add a few samples to a large default model, by a correction to its scores."""

from typing import Self

import numpy as np

from glyphwise.classifiers.predictors import Chain, KernelExpansion, Linear
from glyphwise.classifiers.ridge.correction import MOST_ADDED_CENTRES, corrected
from glyphwise.imaging.distort import random_distortions
from glyphwise.recognition.card import Recipe
from glyphwise.recognition.glyphs.default_learner import DefaultLearner, strength_of
from glyphwise.recognition.glyphs.learning import Learnt, Samples, gather_rows
from glyphwise.recognition.glyphs.model import GlyphModel

# Otherwise a new fit is quick, or has enough to learn a better projection from, or is needed to
# keep the model from growing.
_FEWEST_EXEMPLARS, _MOST_NEW, _MOST_CENTRES = 2000, 600, 9000
_COPIES, _MOST_COPIES_EACH = 3000, 60


class AddingLearner:
    """Keeps the earlier model's projection and weights, so old classes are hardly disturbed."""

    describer, quick_up_to = DefaultLearner.describer, np.inf

    def __init__(
        self, recipe: Recipe, projection: Linear, expansion: KernelExpansion, samples: Samples
    ) -> None:
        self._recipe, self._projection, self._expansion = recipe, projection, expansion
        # Every trial uses the same rows, less those of the samples that it is tested on.
        new, random = np.flatnonzero(~samples.inherited), np.random.default_rng(self._recipe.seed)
        sizes = np.bincount(samples.targets[new])[samples.targets[new]]
        shares = np.minimum(_COPIES / sizes / np.sum(1 / sizes), _MOST_COPIES_EACH)
        copied = np.repeat(new, np.ceil(shares).astype(int))
        self._sources = sources = np.append(np.arange(len(samples.tiles)), copied)
        distortions = np.zeros((len(sources), 3, 3, 2), np.float32)
        distortions[-len(copied) :] = strength_of(samples)[copied] * random_distortions(
            len(copied), random
        )
        self._rows = rows = gather_rows(
            lambda at: projection(self.describer(samples.tiles[sources[at]], distortions[at])),
            len(sources),
            projection.n_outputs,
            "Describing",
        )
        self._scores = gather_rows(lambda at: expansion(rows[at]), len(rows), expansion.n_outputs)

    @classmethod
    def of(cls, base: GlyphModel, names: tuple[str, ...], samples: Samples) -> Self | None:
        """Give None where a whole new fit serves better."""
        new = samples.targets[~samples.inherited]
        if samples.inherited.sum() < _FEWEST_EXEMPLARS or len(new) > _MOST_NEW or new.min() < 0:
            return None
        match base.scorer:
            case Chain((Linear() as projection, KernelExpansion() as old)) if (
                DefaultLearner.serves(base.card.recipe)
                and len(old.centres) + MOST_ADDED_CENTRES <= _MOST_CENTRES
            ):
                places = [names.index(label) for label in base.labels]
                weights = np.zeros((len(old.centres), len(names)), np.float32)
                bias = np.full(len(names), min(base.calibration.runner_up, 0), np.float32)
                weights[:, places], bias[places] = old.weights, old.bias
                widened = KernelExpansion(old.kernel, old.centres, weights, bias)
                return cls(base.card.recipe, projection, widened, samples)
        return None

    def fit(
        self,
        samples: Samples,
        among: np.ndarray,
        tune: bool,
        random: np.random.Generator,
        *,
        rough: bool = False,
    ) -> Learnt:
        chosen = np.flatnonzero(np.isin(self._sources, among))
        sources = self._sources[chosen]
        expansion = corrected(
            self._expansion,
            self._rows[chosen],
            self._scores[chosen],
            samples.targets[sources],
            samples.inherited[sources],
            random,
        )
        return Learnt(Chain((self._projection, expansion)), self._recipe, among)
