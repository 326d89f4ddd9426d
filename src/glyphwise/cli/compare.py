"""glyphwise compare"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glyphwise.cli.data import claim_beside_data
from glyphwise.cli.first_run import announce_compiling
from glyphwise.cli.outputs import Outputs
from glyphwise.cli.terminal import checking_options, complain, note, say

if TYPE_CHECKING:
    from glyphwise.datasets import Dataset
    from glyphwise.evaluation.comparison.comparing import Comparison


class Holding(StrEnum):
    glyphs = "glyphs"
    features = "features"


def _alternatives(summary: str) -> Any:
    return typer.Option(metavar="A,B", help=summary)


def _flag(name: str, summary: str) -> Any:
    return typer.Option(name, help=summary)


JsonOption = Annotated[bool, _flag("--json", "Print one JSON object.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="0 by default.")]
CacheOption = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Keep finished fits here, for resuming.")
]
NoCacheOption = Annotated[bool, _flag("--no-cache", "Fit everything anew, and keep nothing.")]
ClusterOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Spread the fits over a Dask cluster.")
]


def compare(
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="Labelled glyphs, or a CSV or ARFF of features.")
    ],
    features: Annotated[
        str | None, _alternatives("Such as hog,hog+lbp; pixels,hog,directions by default.")
    ] = None,
    classifiers: Annotated[
        str | None, _alternatives('Such as "default,svm,bagging(knn)". See: glyphwise info')
    ] = None,
    scale: Annotated[
        str | None, _alternatives("Of balanced (the default), standard, range, none.")
    ] = None,
    pca: Annotated[str | None, _alternatives("Numbers of components, such as 10,40,none.")] = None,
    cleanup: Annotated[
        str | None, _alternatives("Steps before the features, such as none,deslant+smooth.")
    ] = None,
    tune: Annotated[bool, _flag("--tune", "Search options inside each training part.")] = False,
    folds: Annotated[
        int | None,
        typer.Option(metavar="K", help="Cross-validate; 5 if the data has no own split."),
    ] = None,
    holdout: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Test on this share, such as 0.2.")
    ] = None,
    own_split: Annotated[bool, _flag("--own-split", "Insist on the data's own split.")] = False,
    repeats: Annotated[int, typer.Option(metavar="N", help="Split so many times.")] = 1,
    samples: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Use a stratified draw of so many.")
    ] = None,
    seed: SeedOption = 0,
    outputs: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", metavar="FILE", help=".html, .json or .csv; repeatable."),
    ] = None,
    as_json: JsonOption = False,
    kind: Annotated[Holding | None, typer.Option(help="What a table's rows hold.")] = None,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A table's column of labels.")
    ] = None,
    writer: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A table's column of writers.")
    ] = None,
    mix_writers: Annotated[
        bool, _flag("--mix-writers", "INVALID: let a writer be in training and test.")
    ] = False,
    mix_duplicates: Annotated[
        bool, _flag("--mix-duplicates", "INVALID: let copies be in training and test.")
    ] = False,
    keep_telltales: Annotated[
        bool, _flag("--keep-telltales", "INVALID: use columns that give the label away.")
    ] = False,
    cache: CacheOption = None,
    no_cache: NoCacheOption = False,
    cluster: ClusterOption = None,
) -> None:
    """Find which method is best on your data, and whether the difference is real."""
    from glyphwise.datasets.feature_tables import FeatureSet
    from glyphwise.evaluation.comparison.comparing import Experiment
    from glyphwise.evaluation.comparison.grid import build_grid
    from glyphwise.evaluation.comparison.splitting import Protocol
    from glyphwise.evaluation.reports import files, tables

    with checking_options():
        protocol = Protocol(folds, holdout, own_split, repeats, mix_writers, mix_duplicates, seed)
        claimed = Outputs([data])
        for output in outputs or ():
            files.format_for(output)
            claim_beside_data(claimed.claim(output), [data])
    found = load_samples(data, kind, label, writer)
    with checking_options():
        held = Holding.features if isinstance(found, FeatureSet) else Holding.glyphs
        grid = build_grid(
            held, features, classifiers, scale=scale, pca=pca, cleanup=cleanup, tune=tune
        )
    announce_compiling()
    experiment = Experiment.design(found, protocol, samples, keep_telltales)
    note(f"Comparing {len(grid):,} methods on {experiment.summary}")
    for finding in experiment.findings:
        note(f"{'LEAK' if finding.leaks else 'Audit'}: {finding.message}")
    if not experiment.findings:
        note("Audit: nothing was found")

    comparison = experiment.run(grid, cache_folder(cache, no_cache), cluster)
    report_on_run(comparison)
    if as_json:
        print(files.as_json(comparison), end="")
    elif comparison.results:
        say_lines(f"{tables.ranking(comparison)}\n\n{tables.conclusion(comparison)}")
    for output in outputs or ():
        comparison.save(output)
        note(f"Saved {output}")
    if comparison.failures:
        raise typer.Exit(1)


def load_samples(
    data: str, kind: Holding | None, label: str | None = None, writer: str | None = None
) -> "Dataset":
    from glyphwise.evaluation.comparison.study import gather

    samples = gather(data, kind=kind and kind.value, label=label, writer=writer)
    for reason in samples.skipped:
        note(f"skipped {reason}")
    return samples


def cache_folder(cache: Path | None, no_cache: bool) -> Path | None:
    from glyphwise.evaluation.comparison.cache import usual_folder

    return None if no_cache else cache or usual_folder()


def report_on_run(comparison: "Comparison") -> None:
    if comparison.resumed:
        note(f"Took {comparison.resumed:,} fits, with their times, from an earlier run")
    if comparison.cache_fault:
        note(f"Fits could not be kept for resuming: {comparison.cache_fault}")
    for method, reason in comparison.failures.items():
        complain(f"{method} failed: {reason}")


def say_lines(text: str) -> None:
    for line in text.split("\n"):
        say(line)
