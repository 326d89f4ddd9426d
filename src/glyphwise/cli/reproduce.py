"""glyphwise reproduce"""

import json
from typing import Annotated

import typer

from glyphwise.cli.compare import (
    CacheOption,
    ClusterOption,
    Holding,
    JsonOption,
    NoCacheOption,
    SeedOption,
    cache_folder,
    load_samples,
    report_on_run,
    say_lines,
)
from glyphwise.cli.first_run import announce_compiling
from glyphwise.cli.terminal import checking_options


def reproduce(
    paper: Annotated[
        str,
        typer.Argument(
            metavar="PAPER", help="ensembles, english-svm, vspca, lampung-writers or survey."
        ),
    ],
    data: Annotated[list[str], typer.Argument(metavar="DATA...", help="Sets of labelled glyphs.")],
    samples: Annotated[
        int | None,
        typer.Option(min=2, metavar="N", help="Draw so many; by default, what takes minutes."),
    ] = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
    kind: Annotated[Holding | None, typer.Option(help="What the samples are.")] = None,
    cache: CacheOption = None,
    no_cache: NoCacheOption = False,
    cluster: ClusterOption = None,
) -> None:
    """Run a paper's experiment again, and show its claims beside honest figures."""
    from glyphwise.evaluation.papers import reproducing
    from glyphwise.evaluation.papers.paper import Bench
    from glyphwise.grammar import look_up

    with checking_options():
        chosen = look_up(paper, reproducing.PAPERS, "paper")
    datasets = [load_samples(source, kind) for source in data]
    announce_compiling()
    bench = Bench(samples, seed, cache_folder(cache, no_cache), cluster)
    found = reproducing.reproduce(chosen, datasets, bench)
    for comparison in found.comparisons:
        report_on_run(comparison)
    if as_json:
        print(json.dumps(found.to_dict(), ensure_ascii=False))
    else:
        say_lines(str(found))
    if any(comparison.failures for comparison in found.comparisons):
        raise typer.Exit(1)
