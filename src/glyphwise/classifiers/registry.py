"""The classifiers that have names, with their sources and the values that tuning tries."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from glyphwise.classifiers.knn import KNN
from glyphwise.classifiers.rbf_network import RBFNetwork
from glyphwise.classifiers.ridge.estimator import KernelRidge
from glyphwise.classifiers.svm.estimator import SVM
from glyphwise.parallel import core_count

# Parameters that a spec does not set: members, the data's columns, and the manner of running.
_NOT_OPTIONS = {"estimator", "estimators", "families", "n_jobs", "verbose", "warm_start"}


@dataclass(frozen=True)
class Method:
    """An estimator as it goes by name. Its options are the parameters of its class.

    `defaults` replace those of the class, `search` lists the values that tuning tries, and
    `by_kernel` replaces both for some values of the option `kernel`.
    """

    estimator: type
    summary: str
    source: str
    defaults: Mapping[str, Any] = field(default_factory=dict)
    search: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    by_kernel: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def given(self, options: Mapping[str, Any]) -> Method:
        """Give the method with the defaults and search that suit `options`."""
        return replace(self, **self.by_kernel.get(str(options.get("kernel")), {}))

    @property
    def options(self) -> dict[str, Any]:
        """Each option, with its default."""
        parameters = self.estimator(**self.defaults).get_params(deep=False)
        return {name: value for name, value in parameters.items() if name not in _NOT_OPTIONS}

    def make(self, **parameters: Any) -> Any:
        """Give a new estimator."""
        estimator = self.estimator(**{**self.given(parameters).defaults, **parameters})
        if isinstance(estimator, RandomForestClassifier):
            estimator.set_params(n_jobs=core_count())
        return estimator


_WIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0)

CLASSIFIERS = {
    "kernel-ridge": Method(
        KernelRidge,
        "least squares on an RBF kernel; the default recogniser's classifier",
        "glyphwise",
        search={"gamma": (0.1, 0.25, 0.5, 1.0, 2.0), "alpha": (0.001, 0.01, 0.1, 1.0)},
    ),
    "svm": Method(
        SVM,
        "support vector machines, one against one",
        "libsvm",
        {"C": 10.0},
        {"gamma_factor": _WIDTHS, "C": (1.0, 3.0, 10.0, 100.0)},
        {
            "linear": {"defaults": {"C": 0.1}, "search": {"C": (0.01, 0.03, 0.1, 0.3, 1.0)}},
            "poly": {
                "defaults": {"C": 10.0, "coef0": 1.0},
                "search": {"degree": (2, 3, 4), "gamma_factor": _WIDTHS, "C": (0.1, 1.0, 10.0)},
            },
            "sigmoid": {
                "defaults": {"C": 10.0, "coef0": -1.0},
                "search": {"gamma_factor": _WIDTHS[:4], "C": (1.0, 3.0, 10.0, 30.0)},
            },
        },
    ),
    "rbf-network": Method(
        RBFNetwork,
        "Gaussians at each class's k-means centres, under a logistic regression",
        "Weka's RBFNetwork (reconstruction)",
        search={"centres": (2, 5, 10, 20), "width": (0.5, 1.0, 2.0), "C": (0.1, 1.0, 10.0)},
    ),
    "knn": Method(
        KNN,
        "the majority of the nearest samples",
        "glyphwise",
        search={"k": (1, 3, 5, 7, 11), "weights": ("uniform", "distance")},
    ),
    "mlp": Method(
        MLPClassifier,
        "a multilayer perceptron",
        "scikit-learn",
        {"hidden_layer_sizes": (256,), "tol": 1e-3},
        {"hidden_layer_sizes": ((128,), (256,), (256, 128)), "alpha": (1e-4, 1e-2)},
    ),
    "random-forest": Method(
        RandomForestClassifier,
        "a forest of randomised trees",
        "scikit-learn",
        search={"max_features": ("sqrt", "log2"), "min_samples_leaf": (1, 3)},
    ),
    "tree": Method(
        DecisionTreeClassifier,
        "one decision tree",
        "scikit-learn",
        search={"criterion": ("gini", "entropy"), "min_samples_leaf": (1, 3, 10)},
    ),
    "logistic": Method(
        LogisticRegression,
        "multinomial logistic regression",
        "scikit-learn",
        {"max_iter": 200},
        {"alpha": (100.0, 10.0, 1.0, 0.1)},
    ),
}
