"""A trained glyph recogniser, as arrays alone."""

from dataclasses import dataclass

import numpy as np

from glyphwise.classifiers.predictors import Predictor
from glyphwise.features.describer import Describer
from glyphwise.imaging.tiles import GreyImages, ink_tiles
from glyphwise.modelfile import Part
from glyphwise.parallel import map_blocks


@dataclass(frozen=True, eq=False)
class GlyphModel(Part, kind="glyph-model"):
    labels: tuple[str, ...]
    describer: Describer
    scorer: Predictor

    def log_evidence(self, images: GreyImages) -> np.ndarray:
        if not len(images):
            return np.zeros((0, len(self.labels)), np.float32)
        tiles = ink_tiles(images, is_ink=True)
        scores = np.concatenate(
            map_blocks(lambda b: self.scorer(self.describer(tiles[b])), len(tiles), 128)
        )
        logits = 12 * np.column_stack([scores, np.full(len(scores), 0.35, np.float32)])
        return (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))[:, :-1]
