"""A trained glyph recogniser, as arrays alone. Using one never imports scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from glyphwise.classifiers.calibration import Calibration
from glyphwise.classifiers.predictors import Linear, Predictor
from glyphwise.classifiers.predictors.scores import is_rejection
from glyphwise.classifiers.scores import BLOCK
from glyphwise.features.describer import Describer
from glyphwise.imaging.tiles import GreyImages, ink_tiles
from glyphwise.modelfile import Part, require
from glyphwise.parallel import map_blocks
from glyphwise.recognition.card import Card
from glyphwise.recognition.exemplars import Exemplars, fingerprints
from glyphwise.recognition.glyphs.judge import Judge

LABEL_TYPES: dict[str, Callable[[str], Any]] = {
    "text": str,
    "int": int,
    "float": float,
    "bool": lambda label: label == "True",
}


@dataclass(frozen=True, eq=False)
class GlyphModel(Part, kind="glyph-model"):
    """Tile > describer > scorer > calibration.

    Labels are held as text; `label_type` says what they were when the model was fitted.
    The `judge`, if there is one, has a say only when lines are read. The `shortcut` answers
    for the scorer where its best score leads by 1, but not on ink that may be no glyph.
    """

    labels: tuple[str, ...]
    label_type: str
    describer: Describer
    scorer: Predictor
    calibration: Calibration
    exemplars: Exemplars
    card: Card
    judge: Judge | None = None
    shortcut: Linear | None = None

    def __post_init__(self) -> None:
        count, targets = len(self.labels), self.exemplars.targets
        require(len(set(self.labels) - {""}) == count > 1, "the labels are empty or repeated")
        require(self.scorer.n_outputs == count, "the labels do not fit the classifier")
        require(self.scorer.n_inputs == self.describer.length, "the features do not fit it")
        require(((targets >= -1) & (targets < count)).all(), "an exemplar has no class")
        if self.shortcut:
            shape = self.describer.length, count
            require(self.shortcut.weights.shape == shape, "the shortcut does not fit the model")
        if self.judge:
            shared = set(self.labels) & set(self.judge.labels)
            require(any(map(str.isalnum, shared)), "the judge knows none of the model's glyphs")
            reader = self.judge.reader
            require(
                not reader or set(self.labels) <= set(reader.labels),
                "a label is unknown to the line model",
            )
        try:
            "".join(self.labels).encode()
            _ = self.classes
        except KeyError, ValueError:
            require(False, f"the labels are not of the type {self.label_type!r}")

    @property
    def classes(self) -> np.ndarray:
        """The labels in the type that they were given in."""
        return np.array([LABEL_TYPES[self.label_type](label) for label in self.labels])

    def best(self, images: GreyImages) -> tuple[np.ndarray, np.ndarray]:
        """Give the index of each image's likeliest label, and its probability: 0 if rejected."""

        def top(scores: np.ndarray) -> np.ndarray:
            sure = np.exp(self.calibration.log_probabilities(scores).max(axis=1))
            return np.column_stack([scores.argmax(axis=1), sure * ~is_rejection(scores)])

        found = self._map(top, images)
        return found[:, 0].astype(int), found[:, 1]

    def probabilities(self, images: GreyImages) -> np.ndarray:
        """Give (n, labels) probabilities, given that each image is one of the labels."""
        return self._map(
            lambda scores: np.exp(self.calibration.log_probabilities(scores.astype(float))), images
        )

    def log_evidence(self, crops: GreyImages) -> np.ndarray:
        """Give (n, labels) log-probabilities for ink that is high on zero and may be no glyph.

        What each row lacks of a sum of 1 is the probability that it is nothing the model knows.
        """

        def weigh(scores: np.ndarray) -> np.ndarray:
            known = self.calibration.log_known(scores)
            return self.calibration.log_probabilities(scores) + known[:, None]

        return self._map(weigh, crops, is_ink=True)

    def has_seen(self, images: GreyImages) -> np.ndarray:
        """Flag the images that the model was trained on."""
        return np.isin(fingerprints(ink_tiles(images)), self.exemplars.seen)

    def _glyph_scores(self, rows: np.ndarray) -> np.ndarray:
        if self.shortcut is None:
            return self.scorer(rows)
        scores = self.shortcut(rows)
        scores -= np.partition(scores, -2, axis=1)[:, -2:-1]
        unsettled = np.flatnonzero(scores.max(axis=1) < 1)
        # A lead of 1 becomes that of a usual winner, so that one calibration serves both.
        scores *= self.calibration.winner - self.calibration.runner_up
        scores += self.calibration.runner_up
        scores[unsettled] = self.scorer(rows[unsettled])
        return scores

    def _map(
        self, finish: Callable[[np.ndarray], np.ndarray], images: GreyImages, is_ink: bool = False
    ) -> np.ndarray:
        def run(block: slice) -> np.ndarray:
            tiles = ink_tiles(images[block], side=self.describer.side, is_ink=is_ink)
            rows = self.describer(tiles)
            return finish(self.scorer(rows) if is_ink else self._glyph_scores(rows))

        if not len(images):
            return finish(np.zeros((0, len(self.labels)), np.float32))
        return np.concatenate(
            map_blocks(run, len(images), BLOCK, None if is_ink else "Recognising")
        )
