"""From samples and a grid of methods to a ranking."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from glyphwise import __version__
from glyphwise.classifiers.options import check_count
from glyphwise.datasets import Dataset
from glyphwise.datasets.feature_tables import FeatureSet
from glyphwise.evaluation.comparison import splitting
from glyphwise.evaluation.comparison.audit import Finding, audit, screen_columns
from glyphwise.evaluation.comparison.cache import FitCache
from glyphwise.evaluation.comparison.fitting import Outcome
from glyphwise.evaluation.comparison.grid import Choices, Method, build_grid
from glyphwise.evaluation.comparison.results import Result, rank
from glyphwise.evaluation.comparison.running import run_grid
from glyphwise.evaluation.comparison.splitting import Plan, Protocol
from glyphwise.evaluation.comparison.study import Study, gather, subsample

Folder = str | os.PathLike[str]


class Experiment(NamedTuple):
    """Samples, their trials and what the audit found: all that is settled before any fit."""

    study: Study
    plan: Plan
    findings: tuple[Finding, ...]
    drawn_from: int

    @classmethod
    def design(
        cls,
        samples: Dataset,
        protocol: Protocol,
        most: int | None = None,
        keep_telltales: bool = False,
    ) -> Experiment:
        """Audit and split `samples`, or a stratified draw of `most` of them."""
        if most is not None:
            check_count("samples", most, least=2)
        samples, findings = screen_columns(samples, keep_telltales)
        study = Study.of(subsample(samples, most, protocol.seed))
        plan = splitting.plan(study, protocol)
        return cls(study, plan, (*findings, *audit(study, plan)), len(samples))

    @property
    def leaks(self) -> bool:
        return any(finding.leaks for finding in self.findings)

    @property
    def summary(self) -> str:
        samples = self.study.samples
        what, classes = "glyphs", f"{len(self.study.classes):,} classes"
        if isinstance(samples, FeatureSet):
            what = f"rows of {len(samples.columns):,} features"
            classes += f" (column {samples.label_column!r})" * bool(samples.label_column)
        drawn = f", subsampled from {self.drawn_from:,}," * (self.drawn_from > len(samples))
        return f"{samples.name}: {len(samples):,} {what}{drawn} in {classes}; {self.plan.summary}"

    def run(
        self, methods: Sequence[Method], cache: Folder | None = None, cluster: str | None = None
    ) -> Comparison:
        kept = None if cache is None else FitCache(cache, self.study, self.plan)
        found, resumed = run_grid(
            self.study, self.plan, list(dict.fromkeys(methods)), kept, cluster
        )
        finished, failures = {}, {}
        for method, outcomes in found.items():
            if faults := [each for each in outcomes if isinstance(each, str)]:
                failures[method] = faults[0]
            else:
                finished[method] = [each for each in outcomes if isinstance(each, Outcome)]
        results = tuple(rank(self.study, self.plan, finished))
        return Comparison(self, results, failures, resumed, kept.fault if kept else "")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` found. `str` gives the ranking as a table.

    Attributes
    ----------
    experiment : Experiment
    results : tuple of Result
        The most accurate first.
    failures : mapping
        The reason for each method that failed in any trial. It is not among the results.
    resumed : int
        How many fits came from the cache.
    cache_fault : str
        Why fits could not be kept, if so.
    """

    experiment: Experiment
    results: tuple[Result, ...]
    failures: Mapping[Method, str]
    resumed: int
    cache_fault: str

    def result_of(self, method: Method) -> Result | None:
        return next((result for result in self.results if result.method == method), None)

    def to_dict(self) -> dict[str, Any]:
        """Give what `compare --json` prints."""
        study, plan, findings, drawn_from = self.experiment
        return {
            "version": __version__,
            "data": study.samples.name,
            "kind": study.kind,
            "n": len(study.samples),
            "n_available": drawn_from,
            "n_tested": len(np.unique(plan.tested)),
            "classes": study.classes,
            "protocol": plan.summary,
            "seed": plan.seed,
            "leaks": self.experiment.leaks,
            "audit": [finding._asdict() for finding in findings],
            "results": [result.to_dict() for result in self.results],
            "failures": [asdict(each) | {"error": why} for each, why in self.failures.items()],
        }

    def save(self, path: Folder) -> None:
        """Write a .html report, or the results as .json or .csv."""
        from glyphwise.evaluation.reports.files import save_comparison

        save_comparison(self, path)

    def __repr__(self) -> str:
        from glyphwise.evaluation.reports.tables import ranking

        return str(ranking(self))


def compare(
    data: Any,
    labels: ArrayLike | None = None,
    *,
    writers: ArrayLike | None = None,
    features: Choices = None,
    classifiers: Choices = None,
    scale: Choices = None,
    pca: int | Choices = None,
    cleanup: Choices = None,
    tune: bool = False,
    samples: int | None = None,
    kind: str | None = None,
    label: str | None = None,
    writer: str | None = None,
    keep_telltales: bool = False,
    cache: Folder | None = None,
    cluster: str | None = None,
    **protocol: Any,
) -> Comparison:
    """Find which method is best on `data`, and whether the difference is real.

    Parameters
    ----------
    data : path, Dataset, images or (n, n_features) array
        Glyphs or a table of features. Arrays need `labels`, and may have `writers`.
    features, classifiers, scale, pca, cleanup : str or list, optional
        The alternatives, such as "hog, hog+lbp" or [10, 40, None]. Every combination is tested.
    tune : bool
        Search each classifier's open options inside each training part.
    samples : int, optional
        Use a stratified draw of so many.
    kind : {"glyphs", "features"}, optional
        What a table or a 2-D array holds.
    label, writer : str, optional
        The columns of a table that have the labels and the writers.
    keep_telltales : bool
        Use even the columns that give the label away.
    cache : path, optional
        Keep each fit in this folder, and use those that are there.
    cluster : str, optional
        The address of a Dask scheduler.
    **protocol
        `folds`, `holdout`, `own_split`, `repeats`, `mix_writers`, `mix_duplicates` and `seed`,
        as in `Protocol`.
    """
    rules = Protocol(**protocol)
    found = gather(data, labels, writers, kind=kind, label=label, writer=writer)
    experiment = Experiment.design(found, rules, samples, keep_telltales)
    grid = build_grid(
        experiment.study.kind,
        features,
        classifiers,
        scale=scale,
        pca=pca,
        cleanup=cleanup,
        tune=tune,
    )
    return experiment.run(grid, cache, cluster)
