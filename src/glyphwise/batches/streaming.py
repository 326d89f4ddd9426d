"""Turn files into one ordered stream of pages, from a journal or from the workers."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from hashlib import sha256
from itertools import chain, islice, tee
from os import fsencode
from pathlib import Path
from typing import NamedTuple

from glyphwise.batches.cores import read_on_cores
from glyphwise.batches.jobs import Job, Outcome, Reader, as_fault
from glyphwise.batches.journal import Journal, reader_digest
from glyphwise.batches.machines import read_on_cluster
from glyphwise.batches.sources import Source
from glyphwise.document import Page
from glyphwise.errors import InputError
from glyphwise.inputs.page_files import FilePage, file_pages


class Plan(NamedTuple):
    """What is known of a file before any of it is decoded: its pages, or else its fault."""

    source: Source
    pages: list[FilePage]
    journal: Journal | None = None
    fault: InputError | None = None

    def has_done(self, number: int) -> bool:
        return self.journal is not None and number in self.journal


def journal_path(folder: Path, name: str) -> Path:
    return folder / f"{sha256(fsencode(name)).hexdigest()[:32]}.pages"


def plan_files(
    sources: Iterable[Source], reader: Reader, place: Callable[[Source], Path] | None
) -> Iterator[Plan]:
    """Count each file's pages, and open its journal if there is a `place` for one."""
    digest = reader_digest(reader) if place else ""
    for source in sources:
        try:
            if not (pages := file_pages(source.path)):
                raise InputError("has no pages")
            journal = (
                Journal(place(source), f"{digest} {pages[0].file_digest()}") if place else None
            )
        except Exception as error:
            yield Plan(source, [], fault=as_fault(source.path, error))
        else:
            yield Plan(source, pages, journal)


def stream_outcomes(
    plans: Iterable[Plan], reader: Reader, cluster: str | None
) -> Generator[tuple[Plan, Iterator[Outcome]]]:
    """Give each file with the outcomes of its pages. The workers run ahead, across files."""
    ahead, behind = tee((plan, job) for plan in plans for job in _jobs(plan))
    jobs = (job for _, job in ahead)
    workers = read_on_cluster(reader, jobs, cluster) if cluster else read_on_cores(reader, jobs)
    with closing(workers):
        stream = zip(workers, behind, strict=True)
        for first, (plan, _) in stream:
            rest = (outcome for outcome, _ in islice(stream, max(len(plan.pages) - 1, 0)))
            outcomes = _journalled(plan, chain([first], rest))
            yield plan, outcomes
            for _ in outcomes:  # Keep in step with a caller that gave up on the file.
                pass


def _jobs(plan: Plan) -> list[Job | None]:
    return [
        None if plan.has_done(number) else Job(page, number, len(plan.pages))
        for number, page in enumerate(plan.pages, 1)
    ] or [None]


def _journalled(plan: Plan, outcomes: Iterator[Outcome | None]) -> Iterator[Outcome]:
    for number, outcome in enumerate(outcomes, 1):
        if plan.fault:
            outcome = plan.fault
        elif plan.journal is not None and outcome is None:
            outcome = plan.journal[number]
        elif plan.journal is not None and isinstance(outcome, Page):
            plan.journal.add(outcome)
        assert outcome is not None
        yield outcome
