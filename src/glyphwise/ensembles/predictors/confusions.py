"""Naive Bayes over the members' first choices."""

from dataclasses import dataclass

import numpy as np

from glyphwise.classifiers.predictors import Predictor
from glyphwise.classifiers.predictors.scores import is_rejection, softmax
from glyphwise.modelfile import expect_array, require

# Enough of the members' own probabilities to settle ties, and no more.
_TIE_BREAK = 1e-3


@dataclass(frozen=True, eq=False)
class ConfusionVote(Predictor, kind="confusion-vote"):
    """`evidence[m, said, true]` is log P(member m says `said` | the class is `true`)."""

    evidence: np.ndarray
    log_prior: np.ndarray

    def __post_init__(self) -> None:
        expect_array("log_prior", self.log_prior, np.float32, None)
        expect_array("evidence", self.evidence, np.float32, None, self.n_outputs, self.n_outputs)
        require(self.evidence.size, "a vote has no members or no classes")

    @property
    def n_inputs(self) -> int:
        return len(self.evidence) * self.n_outputs

    @property
    def n_outputs(self) -> int:
        return len(self.log_prior)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        scores = rows.reshape(len(rows), len(self.evidence), self.n_outputs)
        heard = self.evidence[np.arange(len(self.evidence)), scores.argmax(axis=2)]
        voting = ~is_rejection(scores)[:, :, None]
        total = (voting * (heard + _TIE_BREAK * softmax(scores))).sum(axis=1) + self.log_prior
        return total * voting.any(axis=1)
