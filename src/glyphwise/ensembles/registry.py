"""The ensembles that have names, with their sources and the values that tuning tries."""

from glyphwise.classifiers.registry import Method
from glyphwise.ensembles.fusion import Fusion
from glyphwise.ensembles.output_codes import OutputCodes
from glyphwise.ensembles.resampling import ArcX4, Bagging, Dagging, Hybrid
from glyphwise.ensembles.voting import Stacking, Voting, WeightedMajority

_GOVINDARAJAN = "Govindarajan, Analysis of Ensemble Models for Handwriting Recognition"

ENSEMBLES = {
    "bagging": Method(Bagging, "copies on bootstrap samples, weighted by accuracy", _GOVINDARAJAN),
    "hybrid": Method(Hybrid, 'a bootstrap RBF network and SVM ("arcing")', _GOVINDARAJAN),
    "arc-x4": Method(
        ArcX4,
        "copies in turn, drawn to the samples that were missed",
        "Breiman",
    ),
    "dagging": Method(Dagging, "copies on disjoint stratified parts", _GOVINDARAJAN),
    "ecoc": Method(OutputCodes, "a two-class copy for each column of a code", _GOVINDARAJAN),
    "voting": Method(
        Voting,
        "different classifiers under a fixed rule",
        _GOVINDARAJAN,
        search={"rule": ("mean", "majority", "product")},
    ),
    "weighted-majority": Method(
        WeightedMajority, "a vote in which each mistake lowers a member's weight", _GOVINDARAJAN
    ),
    "stacking": Method(Stacking, "a classifier on its members' out-of-fold outputs", _GOVINDARAJAN),
    "fusion": Method(
        Fusion,
        "one classifier for each feature family, with rejection",
        "Shubhangi and Hiremath, Handwritten English character recognition by combining SVM "
        "classifier (reconstruction)",
        search={"rule": ("product", "mean", "borda")},
    ),
}
