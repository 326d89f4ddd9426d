"""Fixed rules that combine the scores of several members."""

from dataclasses import dataclass

import numpy as np

from glyphwise.classifiers.predictors import Predictor
from glyphwise.classifiers.predictors.scores import favour, is_rejection, levelled, log_softmax
from glyphwise.modelfile import expect_array, require

RULES = ("mean", "majority", "product", "min", "max", "median", "borda")
REJECTING_RULES = ("agree", "top-two")
_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Vote(Predictor, kind="vote"):
    """Class scores from those of the members, which lie side by side.

    A tie goes to the class with the highest mean probability. A member that rejects a row casts
    no vote, and the row is rejected if all do. The `weights` count in "mean", "majority",
    "product" and "borda". "agree" rejects unless all first choices are the same; "top-two" unless
    some first choice is among the first two of every member.
    """

    rule: str
    weights: np.ndarray
    n_classes: int

    def __post_init__(self) -> None:
        require(self.rule in RULES + REJECTING_RULES, f"the rule {self.rule!r} is unknown")
        expect_array("weights", self.weights, np.float32, None)
        require((self.weights >= 0).all() and self.weights.any(), "a vote has impossible weights")
        require(self.n_classes > 0, "a vote has no classes")

    @property
    def n_inputs(self) -> int:
        return len(self.weights) * self.n_classes

    @property
    def n_outputs(self) -> int:
        return self.n_classes

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        logs = log_softmax(rows.reshape(len(rows), len(self.weights), self.n_classes).astype(float))
        voting = ~is_rejection(logs)
        accepted = (voting & (self.weights > 0)).any(axis=1)
        voting[~accepted] = True
        shares = (voting * self.weights.astype(float))[:, :, None]
        shares /= shares.sum(axis=1, keepdims=True)
        mean = np.log((shares * np.exp(logs)).sum(axis=1) + 1e-300)

        if self.rule in ("majority", "borda"):
            places = _places(logs)
            support = (shares * (places == 0 if self.rule == "majority" else -places)).sum(axis=1)
            scores = mean
        elif self.rule in REJECTING_RULES:
            places = _places(logs)
            depth = 1 if self.rule == "agree" else 2
            allowed = (places.min(axis=1) == 0) & (places.max(axis=1) < depth)
            accepted &= allowed.any(axis=1) & voting.all(axis=1)
            scores = (shares * logs).sum(axis=1)
            support = np.where(allowed, scores, -np.inf)
        elif self.rule in ("mean", "product"):
            scores = support = mean if self.rule == "mean" else (shares * logs).sum(axis=1)
        else:
            pick = getattr(np.ma, self.rule)
            cast = np.ma.array(np.exp(logs), mask=np.broadcast_to(~voting[:, :, None], logs.shape))
            scores = support = np.log(np.asarray(pick(cast, axis=1)) + 1e-300)

        tied = support >= support.max(axis=1, keepdims=True) - _TIE
        scores = favour(scores, np.where(tied, mean, -np.inf).argmax(axis=1))
        return levelled(scores, ~accepted)


def _places(scores: np.ndarray) -> np.ndarray:
    """Count the classes that beat each class, so that equal scores share a place."""
    order = np.argsort(-scores, axis=-1)
    ranked = np.take_along_axis(scores, order, axis=-1)
    drops = np.diff(ranked, axis=-1, prepend=np.inf) < 0
    shared = np.maximum.accumulate(drops * np.arange(scores.shape[-1]), axis=-1)
    places = np.empty_like(order)
    np.put_along_axis(places, order, shared, axis=-1)
    return places
