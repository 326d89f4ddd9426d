"""Classifiers of feature rows, as scikit-learn estimators.

They are loaded on first use, so reading a page never imports scikit-learn.
"""

from glyphwise.lazy import lazy_exports

_HOMES = {
    "CLASSIFIERS": "registry",
    "KNN": "knn",
    "KernelRidge": "ridge.estimator",
    "Preparation": "preparation",
    "RBFNetwork": "rbf_network",
    "RBFNetworkRegressor": "rbf_network",
    "SVM": "svm.estimator",
}

__all__ = list(_HOMES)
__getattr__ = lazy_exports(__name__, _HOMES)
__dir__ = __all__.copy
