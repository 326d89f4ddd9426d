"""Fitted maps from rows to rows, held as arrays alone. Nothing here imports scikit-learn."""

from glyphwise.classifiers.predictors.chain import Chain, Predictor
from glyphwise.classifiers.predictors.columns import Columns, Rescale, SideBySide
from glyphwise.classifiers.predictors.duels import DuelCount, Duels
from glyphwise.classifiers.predictors.kernels import Kernel, KernelExpansion, KernelValues
from glyphwise.classifiers.predictors.layers import Activation
from glyphwise.classifiers.predictors.linear import Linear
from glyphwise.classifiers.predictors.neighbours import Neighbours
from glyphwise.classifiers.predictors.trees import Trees

__all__ = [
    "Activation",
    "Chain",
    "Columns",
    "DuelCount",
    "Duels",
    "Kernel",
    "KernelExpansion",
    "KernelValues",
    "Linear",
    "Neighbours",
    "Predictor",
    "Rescale",
    "SideBySide",
    "Trees",
]
