"""Read pages on this machine's cores, and give them back in order.

A page holds the GIL for a good third of its time, so threads fill two cores but not many more.
With more cores, a batch that proves long moves to processes, which are slow to start.
"""

import signal
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import Any

from glyphwise.batches.jobs import Job, Outcome, Reader, run_job
from glyphwise.errors import GlyphwiseError
from glyphwise.parallel import core_count, single_blas_thread

_CORES_FOR_THREADS = 2
_MOST_THREADS = 4
_PAGES_BEFORE_PROCESSES = 32
_JOBS_A_WORKER = 3
_MOST_AHEAD = 256

_worker_reader: list[Reader] = []


def read_on_cores(reader: Reader, jobs: Iterable[Job | None]) -> Generator[Outcome | None]:
    """Give the outcome of each job, and None for each None. Only a few are taken ahead."""
    jobs, cores = iter(jobs), core_count()
    first = list(islice(jobs, 2))
    if len(first) < 2 or cores < 2:
        yield from (job and run_job(reader, job) for job in chain(first, jobs))
        return
    ahead: deque[tuple[Job, Future[Outcome]] | None] = deque()
    with ExitStack() as stack:
        stack.enter_context(single_blas_thread())
        threads = ThreadPoolExecutor(min(cores, _MOST_THREADS))
        stack.callback(threads.shutdown, cancel_futures=True)
        processes = stack.enter_context(closing(_Processes(reader, cores)))
        lone_process = stack.enter_context(closing(_Processes(reader, 1)))

        def oldest() -> Outcome | None:
            if (entry := ahead.popleft()) is None:
                return None
            job, future = entry
            # A crash takes all of a pool's jobs with it. Alone, only the one at fault fails again.
            if isinstance(future.exception(), BrokenExecutor):
                future = lone_process.submit(job)
            if isinstance(future.exception(), BrokenExecutor):
                return job.fault(GlyphwiseError("the process that read it crashed or was killed"))
            return future.result()

        started = 0
        for job in chain(first, jobs):
            started += job is not None
            if job is None:
                ahead.append(None)
            elif cores > _CORES_FOR_THREADS and started > _PAGES_BEFORE_PROCESSES:
                ahead.append((job, processes.submit(job)))
            else:
                ahead.append((job, threads.submit(run_job, reader, job)))
            while ahead and (
                ahead[0] is None
                or ahead[0][1].done()
                or len(ahead) > max(_MOST_AHEAD, _JOBS_A_WORKER * cores)
                or len(ahead) - ahead.count(None) >= _JOBS_A_WORKER * cores
            ):
                yield oldest()
        while ahead:
            yield oldest()


class _Processes:
    """A pool that starts with its first job, and again after a crash."""

    def __init__(self, reader: Reader, count: int) -> None:
        self._reader, self._count = reader, count
        self._pool: Any = None

    def submit(self, job: Job) -> Future[Outcome]:
        if self._pool is not None:
            try:
                return self._pool.submit(_run_in_worker, job)
            except BrokenExecutor:
                self.close()
        # Unlike multiprocessing, loky neither forks our threads nor runs the caller's script again.
        from joblib.externals.loky import ProcessPoolExecutor

        one_thread = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
        self._pool = ProcessPoolExecutor(
            self._count,
            initializer=_start_worker,
            initargs=(self._reader,),
            env=one_thread | {"OPENCV_FOR_THREADS_NUM": "1"},
        )
        return self._pool.submit(_run_in_worker, job)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)


def _start_worker(reader: Reader) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the caller to act on.
    _worker_reader.append(reader)


def _run_in_worker(job: Job) -> Outcome:
    return run_job(_worker_reader[0], job)
