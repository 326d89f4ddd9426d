"""glyphwise writers"""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyphwise.cli.compare import JsonOption, SeedOption, say_lines
from glyphwise.cli.data import claim_beside_data
from glyphwise.cli.first_run import announce_compiling
from glyphwise.cli.outputs import Outputs
from glyphwise.cli.terminal import (
    UsageFault,
    checking_options,
    complain,
    note,
    say,
)
from glyphwise.errors import InputError, ModelFileError

if TYPE_CHECKING:
    from glyphwise.writers.questioning import Query

app = typer.Typer(
    help="Say who wrote a glyph, a line or a page.", no_args_is_help=True, rich_markup_mode=None
)


class Method(StrEnum):
    default = "default"
    pca = "pca"
    pca_summed = "pca-summed"


_DATA_HELP = "A folder per writer, or any data set with a writer column."
MethodOption = Annotated[Method, typer.Option(help="pca is the Lampung paper's, for comparison.")]
UnitOption = Annotated[int, typer.Option(metavar="N", help="Glyphs that pca stacks: 1 to 5.")]


@app.command()
def enroll(
    data: Annotated[list[str], typer.Argument(metavar="DATA...", help=_DATA_HELP)],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="A .gw file.")],
    start: Annotated[
        Path | None, typer.Option("--from", metavar="MODEL", help="Add to these writers.")
    ] = None,
    writer: Annotated[
        str | None, typer.Option(metavar="NAME", help="DATA is images, all by this writer.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let the output lose writers that it has now.")
    ] = False,
    method: MethodOption = Method.default,
    unit: UnitOption = 1,
) -> None:
    """Learn the hands of known writers from glyphs, lines or pages."""
    from glyphwise.evaluation.writers.corpus import examine, load_corpus
    from glyphwise.modelfile import save_part
    from glyphwise.writers import enrolling
    from glyphwise.writers.model import background_of, load_writers

    if start and (method, unit) != (Method.default, 1):
        raise UsageFault("--from keeps the model's own method and unit")
    with checking_options():
        enrolling.check_method(method, unit)
    claim_beside_data(output, data)
    base = load_writers(start) if start else None
    corpora = [load_corpus(source, writer) for source in data]
    given = [item for corpus in corpora for item in corpus.items]
    items = [item for item in given if item.split in (None, "train")] or given
    kept = base.names if base else ()
    names = enrolling.as_names([item.writer for item in items], kept)
    present = set() if replace else _writers_in(output)
    _spare(output, present - {*names, *kept})
    announce_compiling()
    how, unit = (base.method, base.unit) if base else (method.value, unit)
    items, samples, faults = examine(items, how, background_of(base))
    for reason in [*(reason for corpus in corpora for reason in corpus.skipped), *faults]:
        note(f"skipped {reason}")
    if not items:
        raise InputError("there is no writing to enrol")
    names = [item.writer for item in items]
    _spare(output, present - {*names, *kept})
    model = enrolling.enrol(samples, names, background_of(base), base=base, method=how, unit=unit)
    save_part(model, output)
    part = " of the training part" * (len(items) + len(faults) < len(given))
    note(f"Enrolled {len(items):,} images{part}. Writers in {output}: {len(model.names):,}")
    raise typer.Exit(int(bool(faults)))


def _writers_in(output: Path) -> set[str]:
    from glyphwise.writers.model import load_writers

    if not (output.is_file() and output.stat().st_size):
        return set()
    try:
        return set(load_writers(output).names)
    except ModelFileError as error:
        raise UsageFault(f"{output}: holds something else; pass --replace to lose it") from error


def _spare(output: Path, lost: set[str]) -> None:
    """A model may be all that is left of a writer's samples."""
    if lost:
        raise UsageFault(
            f"{output}: has writers who would be lost, such as {min(lost)}; "
            f"pass --from {output} to add to them, or --replace"
        )


@app.command()
def identify(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="What enroll made.")],
    images: Annotated[
        list[str], typer.Argument(metavar="IMAGE|PDF|FOLDER...", help="Each file is one query.")
    ],
    together: Annotated[
        bool, typer.Option("--together", help="All are by one hand: add up their evidence.")
    ] = False,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Candidates to show.")] = 5,
    report: Annotated[
        Path | None, typer.Option(metavar="HTML", help="Show the candidates' most similar pieces.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print an object a query.")] = False,
) -> None:
    """Rank the enrolled writers, or say "unknown writer" or "too little writing"."""
    from glyphwise.inputs import find_images
    from glyphwise.writers.model import load_writers
    from glyphwise.writers.questioning import question

    files = find_images(images)
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise UsageFault(f"{report}: a report's name must end in .html")
    if report:
        Outputs([model, *files]).claim(report)
    writers = load_writers(model)
    announce_compiling()
    queries: list[Query] = []
    failed = False
    for found in question(writers, files, together=together):
        if isinstance(found, InputError):
            failed = True
            complain(found)
            continue
        _show(found, top, as_json)
        queries += [found] * bool(report)
    if len(files) > 1 and not together:
        note("Each file was judged alone. If one hand wrote them all, --together is surer.")
    if report and queries:
        from glyphwise.evaluation.writers.report import save_report

        save_report(writers, queries, report)
    raise typer.Exit(int(failed))


def _show(query: "Query", top: int, as_json: bool) -> None:
    sources, answer = [str(file) for file in query.files], query.answer
    if as_json:
        print(json.dumps({"sources": sources, **answer.to_dict(top)}, ensure_ascii=False))
        return
    more = f" and {len(sources) - 1:,} more" * (len(sources) > 1)
    say(f"{sources[0]}{more}: {answer.summary()}")
    for rank, each in enumerate(answer[:top], 1):
        figure = f"{each.probability:6.1%}" if answer.calibrated else f"{each.score:8.2f}"
        say(f"{rank:3}. {figure}  {each.writer}")


@app.command()
def verify(
    first: Annotated[str, typer.Argument(metavar="A", help="An image, PDF or folder of one hand.")],
    second: Annotated[str, typer.Argument(metavar="B", help="Another, in the same script.")],
    as_json: JsonOption = False,
) -> None:
    """Say how much likelier two samples are from one hand than from two."""
    from glyphwise.inputs import find_images
    from glyphwise.writers import verifying

    announce_compiling()
    found = verifying.verify(find_images(first), find_images(second))
    say(json.dumps(found.to_dict()) if as_json else found.summary())


@app.command()
def evaluate(
    data: Annotated[str, typer.Argument(metavar="DATA", help=_DATA_HELP)],
    writers: Annotated[int, typer.Option(min=2, metavar="N", help="The most to draw.")] = 82,
    enrolled: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most images to enrol for each.")
    ] = 80,
    method: MethodOption = Method.default,
    unit: UnitOption = 1,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Enrol a part of each writer's samples, and measure the answers for the rest."""
    from glyphwise.evaluation.writers.corpus import load_corpus
    from glyphwise.evaluation.writers.evaluating import evaluate_writers
    from glyphwise.evaluation.writers.protocol import plan_trial
    from glyphwise.writers.enrolling import check_method

    with checking_options():
        check_method(method, unit)
    corpus = load_corpus(data)
    announce_compiling()
    found = evaluate_writers(plan_trial(corpus, writers, enrolled, seed), method.value, unit)
    for reason in [*corpus.skipped, *found.skipped]:
        note(f"skipped {reason}")
    for remark in found.notes:
        note(remark)
    if as_json:
        print(json.dumps(asdict(found), ensure_ascii=False))
    else:
        say_lines(str(found))
