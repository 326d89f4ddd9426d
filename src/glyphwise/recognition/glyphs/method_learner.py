"""Learn from tiles with any named features and classifier."""

from dataclasses import replace

import numpy as np

from glyphwise.features.family_describer import FamilyDescriber
from glyphwise.features.recipe import SIDE
from glyphwise.recognition.card import Recipe
from glyphwise.recognition.glyphs.learning import Learnt, Samples, gather_rows
from glyphwise.recognition.methods import build_pipeline, families_of, fit_method


class MethodLearner:
    """Fits on the samples as they are, with no distorted copies, as the papers do."""

    quick_up_to = 0

    def __init__(self, recipe: Recipe) -> None:
        side = SIDE if recipe.side is None else recipe.side
        self.describer = FamilyDescriber(recipe.features, recipe.cleanup, side)
        self._recipe, self._rows = recipe, np.zeros((0, 0), np.float32)
        self._options: dict = {
            "classifier": recipe.classifier,
            "families": families_of(self.describer.recipe),
            "scale": recipe.scale,
            "pca": recipe.pca,
            "seed": recipe.seed,
        }
        build_pipeline(**self._options)  # It checks them.

    def fit(
        self,
        samples: Samples,
        among: np.ndarray,
        tune: bool,
        random: np.random.Generator,
        *,
        rough: bool = False,
    ) -> Learnt:
        tiles, describer = samples.tiles, self.describer
        if len(self._rows) != len(tiles):
            self._rows = gather_rows(
                lambda block: describer(tiles[block]), len(tiles), describer.length, "Describing"
            )
        among = among[samples.targets[among] >= 0]
        groups = samples.marks if samples.groups is None else samples.groups
        scorer, spec = fit_method(
            self._rows[among],
            samples.targets[among],
            tune=tune,
            groups=groups[among],
            **self._options,
        )
        return Learnt(scorer, replace(self._recipe, classifier=spec), among)
