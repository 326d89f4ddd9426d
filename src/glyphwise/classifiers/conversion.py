"""Turn fitted scikit-learn estimators into predictors, which can be saved and need only numpy."""

from functools import singledispatch
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from glyphwise.classifiers.base import only_class
from glyphwise.classifiers.predictors import (
    Activation,
    Chain,
    Kernel,
    KernelExpansion,
    Linear,
    Predictor,
    Trees,
)
from glyphwise.classifiers.predictors.linear import affine
from glyphwise.classifiers.predictors.trees import LEAF
from glyphwise.errors import InputError


class NotConvertible(InputError):
    """An estimator that has no array-only form."""

    def __init__(self, estimator: object) -> None:
        super().__init__(f"this {type(estimator).__name__} cannot be saved as arrays")


@singledispatch
def to_predictor(estimator: Any) -> Predictor:
    """Give the array-only form of a fitted estimator or pipeline.

    A classifier's has a score for each of its `classes_`, and a regressor's has one column.
    """
    if not hasattr(estimator, "predictor_"):
        raise NotConvertible(estimator)
    return estimator.predictor_


@to_predictor.register(Pipeline)
def _pipeline(pipeline: Pipeline) -> Predictor:
    return Chain(tuple(to_predictor(step) for _, step in pipeline.steps))


@to_predictor.register(LogisticRegression)
def _logistic(model: LogisticRegression) -> Predictor:
    return _class_layer(model.coef_.T, model.intercept_)


@to_predictor.register(Ridge)
def _ridge(model: Ridge) -> Predictor:
    return affine(np.atleast_2d(model.coef_).T, model.intercept_)


@to_predictor.register(MLPClassifier)
def _network(model: MLPClassifier) -> Predictor:
    if len(model.classes_) == 1:
        return only_class(model.n_features_in_)
    steps: list[Predictor] = []
    for weights, bias in zip(model.coefs_[:-1], model.intercepts_[:-1], strict=True):
        # Weight decay leaves denormal numbers, which would slow every product.
        weights = np.where(np.abs(weights) < 1e-20, 0, weights)
        steps += [affine(weights, bias), Activation(model.activation, len(bias))]
    return Chain((*steps, _class_layer(model.coefs_[-1], model.intercepts_[-1])))


def _class_layer(weights: np.ndarray, bias: np.ndarray) -> Linear:
    if weights.shape[1] > 1:
        return affine(weights, bias)
    halves = np.array([-0.5, 0.5])  # Two classes come as one column of log-odds.
    return affine(weights * halves, bias * halves)


@to_predictor.register(SVR)
def _support_vector_regression(model: SVR) -> Predictor:
    if not len(model.support_):
        return affine(np.zeros((model.n_features_in_, 1)), model.intercept_)
    if model.kernel == "precomputed" or callable(model.kernel):
        raise NotConvertible(model)
    # scikit-learn has no public name for the value that gamma="scale" took.
    kernel = Kernel(model.kernel, float(model._gamma), int(model.degree), float(model.coef0))
    arrays = model.support_vectors_, model.dual_coef_.T, model.intercept_
    return KernelExpansion(kernel, *(array.astype(np.float32) for array in arrays))


@to_predictor.register(DecisionTreeClassifier)
@to_predictor.register(DecisionTreeRegressor)
@to_predictor.register(RandomForestClassifier)
@to_predictor.register(RandomForestRegressor)
def _trees(model: Any) -> Predictor:
    trees = [member.tree_ for member in getattr(model, "estimators_", [model])]
    children, values = [], []
    n_nodes = n_values = 0
    for tree in trees:
        leaves = tree.children_left < 0
        # Most leaves are pure, so there are few distinct ones.
        distinct, which = np.unique(tree.value[leaves, 0], axis=0, return_inverse=True)
        links = np.column_stack([tree.children_left, tree.children_right]) + n_nodes
        links[leaves, 0], links[leaves, 1] = LEAF, which.ravel() + n_values
        children.append(links)
        values.append(distinct)
        n_nodes, n_values = n_nodes + tree.node_count, n_values + len(distinct)
    mean = Trees(
        int(model.n_features_in_),
        np.array([tree.node_count for tree in trees], np.int32),
        np.concatenate([np.maximum(tree.feature, 0) for tree in trees]).astype(np.int32),
        _rounded_down(np.concatenate([tree.threshold for tree in trees])),
        np.concatenate(children).astype(np.int32),
        np.concatenate(values).astype(np.float32),
    )
    if not is_classifier(model):
        return mean
    return Chain((mean, Activation("smoothed-log", mean.n_outputs)))


def _rounded_down(thresholds: np.ndarray) -> np.ndarray:
    """Give float32 thresholds that split float32 values just as the float64 ones do."""
    rounded = np.minimum(thresholds, np.finfo(np.float32).max).astype(np.float32)
    return np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)
