"""More, Yawalkar and Kharat's VSPCA: honestly, and with the label among the features."""

from dataclasses import replace
from itertools import chain

import numpy as np

from glyphwise.datasets import Dataset
from glyphwise.datasets.feature_tables import FeatureSet
from glyphwise.evaluation.comparison.audit import Finding
from glyphwise.evaluation.comparison.comparing import Comparison, Experiment
from glyphwise.evaluation.comparison.grid import ALL_COLUMNS, DEFAULT_RECOGNISER, Method
from glyphwise.evaluation.papers.paper import LEAKING, OURS, Bench, Paper, percent
from glyphwise.evaluation.papers.vspca_claims import CLAIMS, CLASSIFIERS, STEPS, WITHOUT_LABELS
from glyphwise.evaluation.reports.tables import Cell, Table
from glyphwise.features.recipe import Recipe
from glyphwise.features.registry import VSPCA
from glyphwise.features.transformers import GlyphFeatures

_SAMPLES, _HELD_OUT = 2300, 0.2
_VOTE = f"voting({', '.join(CLASSIFIERS.values())}, rule='majority')"

Rows = list[list[Method]]


def with_labels_appended(experiment: Experiment, features: str) -> Experiment:
    """Give the same trials over the paper's "vectorization": features and the one-hot label."""
    study = experiment.study
    rows = GlyphFeatures(features).fit_transform(study.samples.images)
    rows = np.hstack([rows, np.eye(len(study.classes))[study.targets]])
    name = f"{features} and the labels of {study.samples.name}"
    table = FeatureSet.of(replace(study.samples, images=rows, name=name))
    leak = Finding("telltales", len(study.classes), "The label is among the features", leaks=True)
    return experiment._replace(study=replace(study, samples=table), findings=(leak,))


def _rows(features: str, width: int) -> Rows:
    """Give the methods of each step. Only the last, the full scheme, has the vote."""
    # Sizes past the width all give one PCA, which is then fitted once.
    rows = [
        [Method(features, name, scale, pca and min(pca, width)) for name in CLASSIFIERS.values()]
        for scale, pca in STEPS
    ]
    rows[-1].append(replace(rows[-1][0], classifier=_VOTE))
    return rows


def _experiment(samples: Dataset, bench: Bench) -> list[Table]:
    grids = {features: _rows(features, Recipe(features).length) for features, _ in CLAIMS}
    methods = [method for rows in grids.values() for row in rows for method in row]
    honest = bench.test(samples, methods, _SAMPLES, holdout=_HELD_OUT)
    default = percent(honest, DEFAULT_RECOGNISER)
    tables, summary = [], []
    for (features, numbers), claims in CLAIMS.items():
        experiment = with_labels_appended(honest.experiment, features)
        grid = _rows(ALL_COLUMNS, experiment.study.samples.images[0].size)
        leaked = bench.run(experiment, [method for row in grid for method in row])
        figures: dict[str, list[list[float | None]]] = {
            f"paper, {LEAKING}": [list(row) for row in claims],
            f"ours, {LEAKING}": _percents(leaked, grid),
            "paper, honest": [list(row) for row in WITHOUT_LABELS if features == "lbp"],
            "ours, honest": _percents(honest, grids[features]),
        }
        tables.append(_table(f"Tables {numbers}: {features}, accuracy %", figures, default))
        best = [max(filter(None, chain(*rows)), default=None) for rows in figures.values()]
        summary.append([features, *best, figures["ours, honest"][-1][-1]])
    header = ["Features", *(name.capitalize().replace("invalid", "INVALID") for name in figures)]
    last: list[Cell] = [OURS, None, None, None, default, None]
    title = f"Table XVII: the best accuracy % of each table, ours on {samples.name}"
    return [*tables, Table(title, [*header, "Our honest vote"], [*summary, last])]


def _percents(comparison: Comparison, rows: Rows) -> list[list[float | None]]:
    return [[percent(comparison, method) for method in row] for row in rows]


def _table(
    title: str, figures: dict[str, list[list[float | None]]], default: float | None
) -> Table:
    header = ["Protocol", "Scaling", "PCA", *CLASSIFIERS, "Vote", "Default"]
    rows: list[list[Cell]] = [
        [whose, *step, *row]
        for whose, found in figures.items()
        for step, row in zip(STEPS, found, strict=False)
    ]
    rows = [row + [None] * (len(header) - len(row)) for row in rows]
    return Table(title, header, [*rows, [OURS, *[None] * (len(header) - 2), default]])


PAPER = Paper(
    VSPCA,
    (
        'The paper\'s "vectorization" appends the one-hot label to the features, of test samples '
        "too. A glyph that is to be read has no label, so every figure made that way is invalid.",
        "Its 9,434 characters were cut from PHDIndic_11 pages, which we do not use. Like the "
        "paper we hold out a fifth, but we try 3 of its 18 PCA sizes.",
        "It gives no settings, so the classifiers have scikit-learn's usual ones. HOG, LBP and "
        "the statistics are reconstructions of the lengths it gives.",
        "It describes the five-classifier vote but gives no figure for it.",
    ),
    _experiment,
)
