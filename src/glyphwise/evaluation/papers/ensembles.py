"""Govindarajan's bagged and hybrid RBF networks and SVMs, on USPS and MNIST digits."""

from dataclasses import replace

import numpy as np

from glyphwise.datasets import Dataset
from glyphwise.evaluation.comparison.comparing import Experiment
from glyphwise.evaluation.comparison.grid import DEFAULT_RECOGNISER, Method
from glyphwise.evaluation.comparison.splitting import Protocol
from glyphwise.evaluation.papers.paper import LEAKING, OURS, Bench, Paper, interval_of, percent
from glyphwise.evaluation.reports.tables import Cell, Table
from glyphwise.features.registry import ENSEMBLES

FOLDS = 10
# A tenth of USPS, as the paper says. Its figures for NIST are all multiples of a thousandth.
SAMPLES = {"USPS": 930, "NIST": 1000}

# The paper gives no settings, but its descriptions read like Weka's.
_RBF, _SVM = "rbf-network", "svm(C=1, kernel='linear')"
METHODS = {
    name: Method("pixels", classifier, "range")
    for name, classifier in {
        "RBF": _RBF,
        "Bagged RBF": f"bagging({_RBF}, n=2)",
        "ECOC RBF": f"ecoc({_RBF})",
        "Dagged RBF": f"dagging({_RBF})",
        "SVM": _SVM,
        "Bagged SVM": f"bagging({_SVM}, n=2)",
        "ECOC SVM": f"ecoc({_SVM})",
        # Weka averages each member's count of duels won, which ranks the classes as Borda does.
        "Dagged SVM": f"dagging({_SVM}, rule='borda')",
        "Hybrid RBF-SVM": f"hybrid({_RBF}, {_SVM})",
        "Voted RBF-SVM": f"voting({_RBF}, {_SVM})",
        "Stacked RBF-SVM": f"stacking({_RBF}, {_SVM})",
    }.items()
}
_NAMES = {
    "homogeneous": list(METHODS)[:8],
    "heterogeneous": ["RBF", "SVM", *list(METHODS)[8:]],
}
# Each table's number, and its figures in the order of the names.
_CLAIMS = {
    ("USPS", "homogeneous"): (1, (86.46, 97.74, 95.48, 90.97, 93.98, 95.45, 94.20, 87.21)),
    ("NIST", "homogeneous"): (2, (76.50, 91.80, 69.90, 79.10, 89.20, 98.00, 92.40, 86.00)),
    ("USPS", "heterogeneous"): (3, (86.46, 93.98, 99.13, 96.24, 93.23)),
    ("NIST", "heterogeneous"): (4, (76.50, 91.80, 99.30, 90.00, 90.20)),
}


def _experiment(samples: Dataset, bench: Bench) -> list[Table]:
    source = "USPS" if samples.images[0].shape == (16, 16) else "NIST"
    methods = list(METHODS.values())
    honest = bench.test(samples, methods, SAMPLES[source], folds=FOLDS)
    drawn = honest.experiment.study.samples
    resampled = drawn.take(np.random.default_rng(bench.seed).integers(len(drawn), size=len(drawn)))
    rules = Protocol(FOLDS, mix_writers=True, mix_duplicates=True, seed=bench.seed)
    leaking = Experiment.design(replace(resampled, name=f"{drawn.name}, resampled"), rules)
    leaked = bench.run(leaking, methods)

    def row(name: str, method: Method, claim: float | None) -> list[Cell]:
        ours = percent(honest, method), interval_of(honest, method)
        return [name, claim, *ours, percent(leaked, method)]

    tables = []
    for kind, names in _NAMES.items():
        number, claims = _CLAIMS[source, kind]
        rows = [row(name, METHODS[name], claim) for name, claim in zip(names, claims, strict=True)]
        tables.append(
            Table(
                f"Table {number}: {kind} ensembles, accuracy %; the paper's {source} and our "
                f"{samples.name}",
                ["Method", "Paper", "Ours", "95% interval", f"Ours, {LEAKING}"],
                [*rows, row(OURS, DEFAULT_RECOGNISER, None)],
            )
        )
    return tables


PAPER = Paper(
    ENSEMBLES,
    (
        "The paper does not say which digits it drew. Images of 16x16 are set beside its USPS "
        "tables, and others beside its NIST tables.",
        "It gives no settings. Ours are Weka's defaults: a linear SVM with C = 1 on pixels from 0 "
        "to 1, and two RBF centres a class. Our RBF network is a reconstruction, with round "
        "Gaussians. Our pixels are the glyph cropped and scaled to 16x16.",
        "The leaking column resamples with replacement before making the folds, so most test "
        "digits have a copy in training. That the paper did this is a guess.",
    ),
    _experiment,
)
