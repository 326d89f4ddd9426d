"""Read pages on a Dask cluster, and give them back in order."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from glyphwise.batches.jobs import Job, Outcome, Reader, run_job
from glyphwise.cluster import WorkerCrash, map_cluster
from glyphwise.inputs.page_files import FilePage

# These bound the results that wait for their turn, and the pages that are on their way.
_PAGES_A_ROUND = 512
_BYTES_A_SHIPMENT = 1 << 26

Stamp = tuple[Path, int, int]
"""A file's whole path, size and time of change, which tell it from another of its name."""


def read_on_cluster(
    reader: Reader, jobs: Iterable[Job | None], address: str
) -> Generator[Outcome | None]:
    """Give the outcome of each job, and None for each None.

    A worker that has the file under the same path reads it there. To others the page is sent.
    """
    jobs = iter(jobs)
    while batch := list(islice(jobs, _PAGES_A_ROUND)):
        outcomes = _outcomes(reader, {at: job for at, job in enumerate(batch) if job}, address)
        early: dict[int, Outcome] = {}
        for at, job in enumerate(batch):
            while job and at not in early:
                early.update([next(outcomes)])
            yield early.pop(at, None)


def _outcomes(reader: Reader, jobs: dict[int, Job], address: str) -> Iterator[tuple[int, Outcome]]:
    def run(items: dict[int, tuple[Job, Stamp | None]]) -> Iterator[tuple[int, Outcome]]:
        places = list(items)
        for index, result in map_cluster(_run_if_there, reader, list(items.values()), address):
            if result is not None:
                job = jobs.pop(places[index])
                yield (
                    places[index],
                    job.fault(result) if isinstance(result, WorkerCrash) else result,
                )

    if on_disk := {at: job for at, job in jobs.items() if job.page.content is None}:
        yield from run({at: (job, _stamp(job.page.path)) for at, job in on_disk.items()})
    while jobs:
        shipment: dict[int, tuple[Job, Stamp | None]] = {}
        size = 0
        for at, job in list(jobs.items()):
            try:
                page = job.page.portable() if job.page_count == 1 else _cut_out(job.page)
            except Exception as error:
                yield at, jobs.pop(at).fault(error)
                continue
            shipment[at] = job._replace(page=page), None
            if (size := size + len(page.content or b"")) > _BYTES_A_SHIPMENT:
                break
        if shipment:
            yield from run(shipment)


def _cut_out(page: FilePage) -> FilePage:
    """Give one page of a long file as a PGM of its own."""
    grey = page.grey()
    return FilePage(page.path, 0, b"P5 %d %d 255\n" % grey.shape[::-1] + grey.tobytes())


def _stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return path.absolute(), status.st_size, status.st_mtime_ns


def _run_if_there(reader: Reader, item: tuple[Job, Stamp | None]) -> Outcome | None:
    job, stamp = item
    if job.page.content is not None:
        return run_job(reader, job)
    if stamp is None or stamp != _stamp(stamp[0]):
        return None
    return run_job(reader, job._replace(page=replace(job.page, path=stamp[0])))
