"""The scikit-learn estimator that learns joined-up writing from transcribed lines."""

import os
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from glyphwise.datasets import Dataset
from glyphwise.inputs import as_grey_images
from glyphwise.inputs.estimator_tags import ImageEstimator
from glyphwise.modelfile import save_part
from glyphwise.recognition.lines.model import LineModel
from glyphwise.recognition.lines.training import Settings, train_line_model
from glyphwise.recognition.lines.transcribing import transcribe
from glyphwise.recognition.loading import ModelSource, as_line_model
from glyphwise.recognition.spelling import tidy


class LineRecognizer(ImageEstimator):
    """Read lines or words of any script. Fitting needs PyTorch, and predicting does not.

    Parameters
    ----------
    minutes : float, optional
        How long to train. By default that follows the amount of text, up to 18 minutes.
    steps : int, optional
        Train for so many batches, which gives the same model on every run.
    text : str
        More text in the language, from which to learn what tends to follow what.
    fonts : sequence of paths
        TrueType or OpenType files from which to compose more lines.
    glyphs : Dataset, optional
        Single characters from which to compose more lines.
    random_state : int

    Attributes
    ----------
    report_ : LineReport
        The held-out `estimate`, the `suspects` and what was `skipped`, after `fit`.
    model_ : LineModel
        What is saved.
    """

    def __init__(
        self,
        minutes: float | None = None,
        *,
        steps: int | None = None,
        text: str = "",
        fonts: Sequence[str | os.PathLike[str]] = (),
        glyphs: Dataset | None = None,
        random_state: int = 0,
    ) -> None:
        self.minutes = minutes
        self.steps = steps
        self.text = text
        self.fonts = fonts
        self.glyphs = glyphs
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Sequence[str] | np.ndarray,
        groups: ArrayLike | None = None,
        *,
        base: ModelSource | None = None,
    ) -> Self:
        """Learn from images and their transcripts. Ctrl-C keeps the best weights so far.

        Parameters
        ----------
        X : images
            Arrays, PIL images or paths: lines, words, or pages if the text has several lines.
        y : sequence of str
        groups : array-like of shape (n,), optional
            Each image's writer. The estimate is then made on writers that were held out.
        base : str, path or fitted LineRecognizer, optional
            A model to start from. It is left unchanged.
        """
        options = self.get_params(deep=False)
        settings = Settings(seed=options.pop("random_state"), **options)
        earlier = None if base is None else as_line_model(base)
        self.model_, self.report_ = train_line_model(
            as_grey_images(X), y, settings, base=earlier, groups=groups
        )
        return self

    def predict(self, X: Any) -> list[str]:
        """Give the text of each image of one line. For pages, use `glyphwise.read`."""
        return transcribe(self._model(), as_grey_images(X))

    def score(self, X: Any, y: Sequence[str]) -> float:
        """Give the share of lines that are read exactly."""
        return float(np.mean([a == tidy(b) for a, b in zip(self.predict(X), y, strict=True)]))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, whole or not at all."""
        save_part(self._model(), path)

    def _model(self) -> LineModel:
        check_is_fitted(self, "model_")
        return self.model_
