"""The ways to combine members' scores, as arrays alone. Nothing here imports scikit-learn."""

from glyphwise.ensembles.predictors.confusions import ConfusionVote
from glyphwise.ensembles.predictors.rejection import Rejection
from glyphwise.ensembles.predictors.votes import Vote

__all__ = ["ConfusionVote", "Rejection", "Vote"]
