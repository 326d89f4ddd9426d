"""The estimator that learns writers from images."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from glyphwise.inputs.estimator_tags import ImageEstimator
from glyphwise.modelfile import save_part
from glyphwise.writers.answers import Identification, Verification
from glyphwise.writers.enrolling import as_names, check_method, enrol
from glyphwise.writers.model import WriterModel, background_of, load_writers, samples_for
from glyphwise.writers.samples import one_hand
from glyphwise.writers.verifying import verify


class WriterIdentifier(ClassifierMixin, ImageEstimator):
    """Name the writer of glyphs, lines or pages, in any script and without a transcript.

    Parameters
    ----------
    method : {"default", "pca", "pca-summed"}
        "pca" is the method of Junaidi, Trianingsih and Iqbal, and "pca-summed" sums its
        distances. They are for comparison: they are not calibrated, and know no unknown writer.
    unit : int
        How many glyphs "pca" stacks into one vector. The paper tries 1, 2 and 5.

    Attributes
    ----------
    writers_ : tuple of str
        Sorted, and in NFC.
    model_ : WriterModel
        What is saved.
    """

    model_: WriterModel

    def __init__(self, method: str = "default", *, unit: int = 1) -> None:
        self.method = method
        self.unit = unit

    @property
    def writers_(self) -> tuple[str, ...]:
        return self.model_.names

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self.writers_)

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Enrol writers afresh.

        Parameters
        ----------
        X : images
            An (n, h, w) array, or a list of arrays, PIL images or paths of any sizes.
        y : array-like of shape (n,)
            The writer of each image.
        """
        return self._enrol(X, y, None)

    def partial_fit(self, X: Any, y: ArrayLike) -> Self:
        """Enrol more writers, or more writing of enrolled ones. No earlier image is needed."""
        return self._enrol(X, y, getattr(self, "model_", None))

    def identify(self, images: Any) -> Identification:
        """Rank the writers for an image, or for a list of images that are all by one hand."""
        model = self._model()
        return model.identify(samples_for(one_hand(images), model.method, background_of(model)))

    def predict(self, X: Any) -> np.ndarray:
        """Give the likeliest writer of each image, however unlikely; "" for a blank one."""
        model = self._model()
        samples = samples_for(X, model.method, background_of(model))
        answers = model.identify_groups(samples, [[at] for at in range(len(samples))])
        return np.array([answer[0].writer if answer else "" for answer in answers], str)

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Give the share of images whose writer is ranked first. A number counts as its text."""
        return super().score(X, as_names(y), sample_weight)

    @staticmethod
    def verify(first: Any, second: Any) -> Verification:
        """Say how much likelier two samples are from one hand than from two. It needs no `fit`."""
        return verify(first, second)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, whole or not at all."""
        save_part(self._model(), path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open what `save` wrote."""
        model = load_writers(path)
        loaded = cls(model.method, unit=model.unit)
        loaded.model_ = model
        return loaded

    def _enrol(self, images: Any, names: ArrayLike, base: WriterModel | None) -> Self:
        method, unit = (base.method, base.unit) if base else (self.method, self.unit)
        check_method(method, unit)
        texts, background = as_names(names, base.names if base else ()), background_of(base)
        samples = samples_for(images, method, background)
        self.model_ = enrol(samples, texts, background, base=base, method=method, unit=int(unit))
        return self

    def _model(self) -> WriterModel:
        check_is_fitted(self, "model_")
        return self.model_
