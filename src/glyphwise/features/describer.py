"""The part of a model that turns tiles into rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from glyphwise.features import directions
from glyphwise.imaging.normalise import normalise
from glyphwise.imaging.tiles import TILE
from glyphwise.modelfile import Part


class Describer(Part, ABC):
    """A fixed description of glyphs. It learns nothing, and runs in the caller's thread."""

    @property
    @abstractmethod
    def side(self) -> int:
        """The side of the tiles that it takes."""

    @property
    @abstractmethod
    def length(self) -> int:
        """The length of its rows."""

    @abstractmethod
    def __call__(self, tiles: np.ndarray) -> np.ndarray:
        """Give (n, length) float32 rows for (n, side, side) uint8 tiles."""


@dataclass(frozen=True)
class DirectionDescriber(Describer, kind="directions"):
    """The direction planes of the normalised glyph."""

    side = TILE
    length = directions.LENGTH

    def __call__(self, tiles: np.ndarray, distortions: np.ndarray | None = None) -> np.ndarray:
        return directions.describe_directions(normalise(tiles, distortions))
