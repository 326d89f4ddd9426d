"""The feature families of Patel, Jagtap and Kale's survey, all on one data set."""

from typing import NamedTuple

from glyphwise.datasets import Dataset
from glyphwise.evaluation.comparison.grid import DEFAULT_RECOGNISER, Method
from glyphwise.evaluation.papers.paper import OURS, Bench, Paper, percent
from glyphwise.evaluation.reports.tables import Cell, Table
from glyphwise.features.recipe import Recipe
from glyphwise.features.registry import SURVEY

# That leaves 10,000 to train on, as in the survey's only two timings.
_SAMPLES, _HELD_OUT = 12_500, 0.2
_CLASSIFIERS = {"MLP": "mlp", "SVM": "svm", "k-NN": "knn"}


class _Entry(NamedTuple):
    name: str
    features: str
    claims: dict[str, float]
    data: str
    training_samples: int
    time: str | None = None


_ENTRIES = (
    _Entry("Diagonal", "diagonal", {"MLP": 98.54}, "own", 1300),
    _Entry("Hotspot", "hotspot", {"SVM": 92.70}, "MNIST", 10_000, "35 ms"),
    _Entry("Reservoirs and holes", "reservoir+holes+max-profile", {"k-NN": 96.94}, "MNIST", 50_000),
    _Entry("Contour angular", "contour-angular", {"SVM": 96.00}, "own", 10_000, "37 ms"),
    _Entry("Distance profile", "distance-profile", {"SVM": 98.13, "k-NN": 94.58}, "own", 1500),
    _Entry("Centroid zones", "centroid-zones", {"MLP": 94.60, "k-NN": 94.70}, "own", 1000),
    _Entry("Hough", "hough", {"MLP": 72.50, "SVM": 93.12}, "own", 1200),
    _Entry("Four views", "four-view", {"MLP": 98.73, "SVM": 96.04}, "own", 1200),
)


def _experiment(samples: Dataset, bench: Bench) -> list[Table]:
    grid = [[Method(entry.features, name) for name in _CLASSIFIERS.values()] for entry in _ENTRIES]
    found = bench.test(samples, [each for row in grid for each in row], _SAMPLES, holdout=_HELD_OUT)

    def costs(methods: list[Method]) -> list[Cell]:
        results = [found.result_of(method) for method in methods]
        describing = next((round(1e6 * each.describe_seconds) for each in results if each), None)
        fits = [each.fit_seconds if each else None for each in results]
        return [Recipe(methods[0].features).length, describing, *fits]

    rates: list[list[Cell]] = []
    times: list[list[Cell]] = []
    for entry, methods in zip(_ENTRIES, grid, strict=True):
        claims = ", ".join(f"{name} {rate:.2f}" for name, rate in entry.claims.items())
        rates.append([entry.name, claims, entry.data, *(percent(found, each) for each in methods)])
        times.append([entry.name, entry.training_samples, entry.time, *costs(methods)])
    blanks = [None] * len(_CLASSIFIERS)
    length, describing, fit = costs([DEFAULT_RECOGNISER])
    rates = [[*row, None] for row in rates]
    times = [[*row, None] for row in times]
    rates.append([OURS, None, None, *blanks, percent(found, DEFAULT_RECOGNISER)])
    times.append([OURS, None, None, length, describing, *blanks, fit])
    ours, trained = [*_CLASSIFIERS, "Default"], len(found.experiment.plan.trials[0].training)
    return [
        Table(
            f"Table 1: accuracy %, ours on {samples.name}",
            ["Features", "Paper", "Paper's data", *ours],
            rates,
        ),
        Table(
            f"Table 2: CPU time to describe a glyph, and to train on {trained:,}",
            ["Features", "Paper's samples", "Paper's time", "Length", "Describe µs"]
            + [f"{name} s" for name in ours],
            times,
        ),
    ]


PAPER = Paper(
    SURVEY,
    (
        "The survey copies its figures from papers that used different data, sizes and scripts, "
        "so they do not rank the features. Ours share one split.",
        "Its rows for water reservoirs and for hole density are one experiment with 10 features, "
        "and are one row here.",
        "Hotspot, contour angular, Hough, four views and the deepest profiles are reconstructions.",
    ),
    _experiment,
)
