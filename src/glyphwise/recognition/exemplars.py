"""What a model remembers of its training samples."""

import hashlib
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from glyphwise.errors import ModelFileError
from glyphwise.modelfile import Part, expect_array, require

# Deflate cannot shrink anything further.
_BEST_RATIO = 1040


def fingerprints(tiles: Iterable[Any]) -> np.ndarray:
    """Hash each tile to an int64, which is the same for any polarity, margin or lossless format."""
    return np.frombuffer(b"".join([hashlib.sha256(tile).digest()[:8] for tile in tiles]), "<i8")


@dataclass(frozen=True, eq=False)
class Exemplars(Part, kind="exemplars"):
    """The tiles from which a model can be fitted again, and the fingerprints of all that it saw.

    Attributes
    ----------
    packed : ndarray of uint8
        The tiles in 16 grey levels, compressed by zlib.
    targets : ndarray of int32
        Each tile's class; -1 for a shape that is no glyph.
    marks, seen : ndarray of int64
        The fingerprints of these samples, and of all samples.
    """

    packed: np.ndarray
    targets: np.ndarray
    marks: np.ndarray
    seen: np.ndarray

    def __post_init__(self) -> None:
        expect_array("packed", self.packed, np.uint8, None)
        expect_array("targets", self.targets, np.int32, None)
        expect_array("marks", self.marks, np.int64, len(self.targets))
        expect_array("seen", self.seen, np.int64, None)
        require(len(self.targets) <= _BEST_RATIO * len(self.packed), "exemplars are missing")

    @classmethod
    def of(
        cls, tiles: np.ndarray, targets: np.ndarray, marks: np.ndarray, seen: np.ndarray
    ) -> Exemplars:
        levels = (np.rint(np.arange(256) / 17) * 17).astype(np.uint8)[tiles]
        packed = np.frombuffer(zlib.compress(levels.data, 3), np.uint8)
        return cls(packed, targets.astype(np.int32), marks, np.unique(seen))

    def tiles(self, side: int) -> np.ndarray:
        size = len(self.targets) * side * side
        try:
            pixels = zlib.decompressobj().decompress(self.packed.data, size + 1)
        except zlib.error as error:
            raise ModelFileError("the model's exemplars are damaged") from error
        require(len(pixels) == size, "the model's exemplars are damaged")
        return np.frombuffer(pixels, np.uint8).reshape(-1, side, side)
