"""Run a paper's experiment by name."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from glyphwise.datasets import Dataset
from glyphwise.datasets.feature_tables import FeatureSet
from glyphwise.errors import InputError
from glyphwise.evaluation.comparison.comparing import Comparison
from glyphwise.evaluation.papers import english_svm, ensembles, lampung_writers, survey, vspca
from glyphwise.evaluation.papers.paper import Bench, Paper
from glyphwise.evaluation.reports.tables import Table

PAPERS = {
    "ensembles": ensembles.PAPER,
    "english-svm": english_svm.PAPER,
    "vspca": vspca.PAPER,
    "lampung-writers": lampung_writers.PAPER,
    "survey": survey.PAPER,
}


class Reproduction(NamedTuple):
    """A paper's tables with our figures. `str` gives them as Markdown."""

    paper: Paper
    tables: Sequence[Table]
    comparisons: Sequence[Comparison]

    @property
    def runs(self) -> list[str]:
        """What the honest figures were measured on, with what the audit found."""
        return [
            ". ".join([experiment.summary, *(finding.message for finding in experiment.findings)])
            for experiment in (comparison.experiment for comparison in self.comparisons)
            if not experiment.leaks
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "paper": self.paper.citation,
            "differences": self.paper.differences,
            "tables": [table._asdict() for table in self.tables],
            "comparisons": [comparison.to_dict() for comparison in self.comparisons],
        }

    def __str__(self) -> str:
        runs = ["Our data and protocol:", *(f"- {run}." for run in self.runs)] if self.runs else []
        differences = ["What differs:", *(f"- {each}" for each in self.paper.differences)]
        parts = self.paper.citation, "\n".join(runs), *self.tables, "\n".join(differences)
        return "\n\n".join(filter(None, map(str, parts)))


def reproduce(paper: Paper, datasets: Sequence[Dataset], bench: Bench) -> Reproduction:
    """Run the experiment of `paper` on each set of glyphs."""
    for samples in datasets:
        if isinstance(samples, FeatureSet):
            raise InputError(
                f"{samples.name}: holds features, and a paper's experiment needs glyphs"
            )
    tables = [table for samples in datasets for table in paper.experiment(samples, bench)]
    return Reproduction(paper, tables, bench.comparisons)
