"""Shubhangi and Hiremath's SVMs on statistical and structural features of Latin letters."""

from glyphwise.datasets import Dataset
from glyphwise.evaluation.comparison.grid import DEFAULT_RECOGNISER, Method
from glyphwise.evaluation.papers.paper import OURS, Bench, Paper
from glyphwise.evaluation.reports.tables import Cell, Table, interval
from glyphwise.features.registry import ENGLISH

_SAMPLES, _FOLDS = 5000, 5
_BOTH = "projections+primitives"
# The features, the classifier and the paper's figure.
_ROWS = {
    "Statistical": ("projections", "svm", 98.0),
    "Structural": ("primitives", "svm", 97.0),
    "Both, one SVM": (_BOTH, "svm", 99.9),
    "Fusion: mean": (_BOTH, "fusion(rule='mean')", None),
    "Fusion: product": (_BOTH, "fusion(rule='product')", None),
    "Fusion: Borda count": (_BOTH, "fusion(rule='borda')", None),
    "Fusion: naive Bayes": (_BOTH, "fusion(rule='bayes')", None),
    "Rule: in each one's first two": (_BOTH, "fusion(rule='top-two')", None),
    "Rule: first choices agree": (_BOTH, "fusion(rule='agree')", None),
}


def _experiment(samples: Dataset, bench: Bench) -> list[Table]:
    methods = {
        name: (Method(features, classifier, cleanup="erode+dilate", side=128), claim)
        for name, (features, classifier, claim) in _ROWS.items()
    }
    found = bench.test(samples, [method for method, _ in methods.values()], _SAMPLES, folds=_FOLDS)
    rows = []
    for name, (method, claim) in (methods | {OURS: (DEFAULT_RECOGNISER, None)}).items():
        figures: list[Cell] = [None] * 5
        if result := found.result_of(method):
            right, accepted = 100 * result.accuracy, 100 * (1 - result.rejected)
            reliability = 100 * right / accepted if accepted else None
            figures = [right, interval(result), accepted - right, 100 - accepted, reliability]
        rows.append([name, claim, *figures])
    header = ["Method", "Paper", "Ours", "95% interval", "Wrong", "Rejected", "Reliability"]
    return [Table(f"Table 1: recognition %, ours on {samples.name}", header, rows)]


PAPER = Paper(
    ENGLISH,
    (
        "The paper's 25,000 characters are private. It holds out 7,000 once, and does not say "
        "whether their writers are also in training.",
        "Its primitives and zone patterns are given only as pictures, and its fusions only by "
        "name and without figures, so ours are reconstructions.",
        "Its Table 2 sets its letters beside other people's results on USPS digits, and is not "
        "run again.",
    ),
    _experiment,
)
