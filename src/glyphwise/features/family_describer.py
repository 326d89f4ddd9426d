"""The part of a model that describes glyphs by named feature families."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwise.errors import InputError, ModelFileError
from glyphwise.features.describer import Describer
from glyphwise.features.recipe import SIDE, Recipe, Reduction


@dataclass(frozen=True)
class FamilyDescriber(Describer, kind="families"):
    """Families such as "hog+hotspot(directions=8)", after steps such as "deslant+smooth".

    The steps work on tiles of `side` pixels.
    """

    spec: str
    cleanup: str = ""
    side: int = SIDE

    def __post_init__(self) -> None:
        try:
            _ = self.recipe
        except InputError as error:
            raise ModelFileError(str(error)) from error

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe(self.spec, self.cleanup, self.side)

    @property
    def length(self) -> int:
        return self.recipe.length

    @property
    def reductions(self) -> tuple[Reduction, ...]:
        """The columns that want a PCA, which is for the fitted part of the model to apply."""
        return self.recipe.reductions

    def __call__(self, tiles: np.ndarray) -> np.ndarray:
        return self.recipe(tiles)
