"""The scikit-learn estimator that learns glyphs from images."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from glyphwise.inputs import as_grey_images
from glyphwise.inputs.estimator_tags import ImageEstimator
from glyphwise.modelfile import save_part
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.glyphs.training import choose_recipe, train_glyph_model
from glyphwise.recognition.loading import ModelSource, as_glyph_model


class GlyphRecognizer(ClassifierMixin, ImageEstimator):
    """Recognise single glyphs of any script, whatever their size, polarity or pen.

    With no options, it sets its own size and augmentation from the data. An option that is None
    takes the value of the model that `fit` starts from, or else the default.

    Parameters
    ----------
    features : str, optional
        Feature families, such as "hog+lbp". The default is "directions".
    classifier : str or estimator, optional
        Such as "bagging(svm(kernel='poly'), n=2)". The default is "kernel-ridge".
    cleanup : str, optional
        Steps before the features, such as "deslant+smooth".
    side : int, optional
        The size in pixels at which those steps work; 64 by default.
    scale : str, optional
        How the features are scaled, as in `glyphwise.classifiers.Preparation`.
    pca : int, optional
        Keep so many principal components.
    tune : bool
        Search the classifier's open options inside the training data.
    random_state : int, optional
        The same data and seed give the same model. The default is 0.

    Attributes
    ----------
    classes_ : ndarray
        Sorted. Text is in NFC.
    report_ : TrainingReport
        The held-out `estimate`, the `confusions` and the mislabelled `suspects`, after `fit`.
    model_ : GlyphModel
        What is saved. Its `card` holds the recipe and the estimate.
    """

    def __init__(
        self,
        features: str | None = None,
        classifier: Any = None,
        *,
        cleanup: str | None = None,
        side: int | None = None,
        scale: str | None = None,
        pca: int | None = None,
        tune: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.features = features
        self.classifier = classifier
        self.cleanup = cleanup
        self.side = side
        self.scale = scale
        self.pca = pca
        self.tune = tune
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        *,
        base: ModelSource | None = None,
        non_glyphs: Any = (),
    ) -> Self:
        """Learn from labelled images.

        Parameters
        ----------
        X : images
            An (n, h, w) array, rows of flattened square images, or a list of arrays, PIL images
            or paths of any sizes.
        y : array-like of shape (n,)
            Text or whole numbers.
        groups : array-like of shape (n,), optional
            Each sample's writer. The estimate is then made on writers that its fit never saw.
        base : str, path or fitted GlyphRecognizer, optional
            A model to add these samples, and any new classes, to. It is left unchanged.
        non_glyphs : images, optional
            Shapes that must not pass for any class on a page, such as fragments and scribbles.
        """
        earlier = None if base is None else as_glyph_model(base)
        options = self.get_params(deep=False)
        del options["tune"]
        recipe = choose_recipe(earlier, seed=options.pop("random_state"), **options)
        model, self.report_ = train_glyph_model(
            as_grey_images(X),
            y,
            recipe,
            groups=groups,
            base=earlier,
            non_glyphs=as_grey_images(non_glyphs),
            tune=self.tune,
        )
        return self._holding(model)

    def predict(self, X: Any) -> np.ndarray:
        """Give the label of each image."""
        best, _ = self._model().best(as_grey_images(X))
        return self.classes_[best]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give calibrated (n, n_classes) probabilities, in the order of `classes_`."""
        return self._model().probabilities(as_grey_images(X))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, whole or not at all."""
        save_part(self._model(), path)

    def _model(self) -> GlyphModel:
        check_is_fitted(self, "model_")
        return self.model_

    def _holding(self, model: GlyphModel) -> Self:
        self.model_, self.classes_ = model, model.classes
        return self
