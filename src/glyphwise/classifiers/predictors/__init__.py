"""Fitted maps from rows to rows, held as arrays alone. Nothing here imports scikit-learn."""

from glyphwise.classifiers.predictors.chain import Chain, Predictor
from glyphwise.classifiers.predictors.kernels import Kernel, KernelExpansion
from glyphwise.classifiers.predictors.linear import Linear

__all__ = ["Chain", "Kernel", "KernelExpansion", "Linear", "Predictor"]
