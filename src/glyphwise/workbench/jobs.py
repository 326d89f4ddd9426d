"""Long work, done one job at a time behind the page, with progress and cancelling."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

from glyphwise import progress
from glyphwise.errors import GlyphwiseError

_REMEMBERED = 500

State = Literal["waiting", "running", "done", "failed", "cancelled"]


class Cancelled(BaseException):
    """Raised inside a job at its next report of progress. No library's handler will catch it."""


@dataclass(eq=False)
class _Task:
    description: str
    total: int | None
    done: int = 0


@dataclass(eq=False)
class Job:
    """`work` gives a line that says what came of it, or nothing if that is not worth saying."""

    id: int
    title: str
    work: Callable[[], str | None]
    state: State = "waiting"
    message: str | None = None
    is_cancelled: bool = False
    tasks: list[_Task] = field(default_factory=list)

    def summary(self) -> dict[str, Any]:
        task = next(iter(self.tasks), None)
        return {
            **{"id": self.id, "title": self.title, "state": self.state, "message": self.message},
            "step": task and task.description,
            "share": task.done / task.total if task and task.total and task.done else None,
        }

    def run(self) -> None:
        self.state = "running"
        try:
            self._stop_if_cancelled()
            with progress.shown_by(self._show):
                self.message, self.state = self.work(), "done"
        except Cancelled:
            self.state = "cancelled"
        except Exception as error:
            self.message, self.state = describe_fault(error), "failed"

    def _stop_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise Cancelled

    @contextmanager
    def _show(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        def advance(steps: int) -> None:
            task.done += steps
            self._stop_if_cancelled()

        self._stop_if_cancelled()
        self.tasks.append(task := _Task(description, total))
        try:
            yield advance
        finally:
            self.tasks.remove(task)


class Jobs:
    """A queue of jobs, and the thread that works through it."""

    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._numbers, self._worker = count(1), ThreadPoolExecutor(1)

    def add(self, title: str, work: Callable[[], str | None]) -> None:
        job = Job(next(self._numbers), title, work)
        self._jobs.append(job)
        if len(self._jobs) > _REMEMBERED and self._jobs[0].state not in ("waiting", "running"):
            del self._jobs[0]
        self._worker.submit(job.run)

    def add_last(self, title: str, work: Callable[[], str | None]) -> None:
        """Add a job in place of one with the same title that has not started."""
        for job in list(self._jobs):
            if job.title == title and job.state == "waiting":
                job.work = lambda: None
        self.add(title, work)

    def cancel(self, title: str | None = None) -> None:
        """Stop the job that is running and drop those that wait, or only those of one title."""
        for job in list(self._jobs):
            job.is_cancelled |= title in (None, job.title)

    def summaries(self) -> list[dict[str, Any]]:
        return [job.summary() for job in list(self._jobs)]

    def wait(self) -> None:
        """Return when no job is left. One may add another."""
        while any(job.state in ("waiting", "running") for job in list(self._jobs)):
            self._worker.submit(lambda: None).result()

    def close(self) -> None:
        self.cancel()
        self._worker.shutdown(cancel_futures=True)


def describe_fault(error: Exception) -> str:
    """Give one line for the page. What nobody expected also goes to the terminal in full."""
    if isinstance(error, GlyphwiseError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory for this job"
    if isinstance(error, OSError):
        return error.strerror or str(error)
    logging.getLogger(__name__).error("A fault in glyphwise", exc_info=error)
    return f"a fault in glyphwise ({type(error).__name__}); the terminal has the details"
