"""Ensembles of any classifiers, as scikit-learn estimators that are loaded on first use."""

from glyphwise.lazy import lazy_exports

_HOMES = {
    "ArcX4": "resampling",
    "BaggedRegressor": "regression",
    "Bagging": "resampling",
    "Dagging": "resampling",
    "ENSEMBLES": "registry",
    "Fusion": "fusion",
    "Hybrid": "resampling",
    "HybridRegressor": "regression",
    "OutputCodes": "output_codes",
    "Stacking": "voting",
    "Voting": "voting",
    "WeightedMajority": "voting",
}

__all__ = list(_HOMES)
__getattr__ = lazy_exports(__name__, _HOMES)
__dir__ = __all__.copy
