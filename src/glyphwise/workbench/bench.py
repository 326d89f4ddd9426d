"""A project at work: its database, and the jobs that run behind the page."""

import os
import sqlite3
from functools import partial
from pathlib import Path
from shutil import rmtree
from typing import Annotated

from fastapi import Depends, Request

from glyphwise.datasets.projects.project import DATABASE, Project
from glyphwise.errors import InputError
from glyphwise.inputs.finding import walk
from glyphwise.workbench import line_teaching, pages, teaching
from glyphwise.workbench.jobs import Jobs
from glyphwise.workbench.models import GLYPH_MODEL, LINE_MODEL

_SCRATCH, _LOCK = ".incoming", ".lock"
_APPLYING = "Applying the new model"


class Bench:
    """Opens the project in `folder`, or starts one if the folder is new or empty."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        path = Path(folder)
        if path.is_file():
            raise InputError(f"{folder}: is a file; name a project's folder, or a new one")
        if path.is_dir() and not (path / DATABASE).exists() and any(walk(path)):
            raise InputError(f"{folder}: holds other files; name a new folder for the project")
        self.project, self.jobs = Project(path, create=True), Jobs()
        try:
            self._lock = _take_lock(path)
        except InputError:
            self.project.close()
            raise
        # Inside the project, so that an upload is moved into it and not copied.
        self.scratch = path / _SCRATCH
        rmtree(self.scratch, ignore_errors=True)  # What a killed server left.
        try:
            self.scratch.mkdir()
        except OSError as error:
            raise InputError(f"{folder}: cannot be written: {error.strerror}") from error

    def close(self) -> None:
        self.jobs.close()
        self.project.close()
        rmtree(self.scratch, ignore_errors=True)
        self._lock.close()

    def add_file(self, upload: pages.Upload, reader: str | None, writer: str | None) -> None:
        work = partial(pages.add_file, self.project, upload, reader, writer)
        self.jobs.add(f"Adding {upload.name}", work)
        self.regroup()

    def read_again(self, page_ids: list[int], reader: str | None) -> None:
        self.jobs.add("Reading", partial(pages.read_again, self.project, page_ids, reader))
        self.regroup()

    def retrain(self) -> None:
        def train() -> str:
            outcome = teaching.retrain(self.project)
            self.jobs.add_last(_APPLYING, apply)
            return outcome

        def apply() -> None:
            teaching.guess_waiting(self.project)
            pages.read_again(self.project, teaching.outdated_pages(self.project), GLYPH_MODEL)

        self.jobs.cancel(_APPLYING)
        self.jobs.add_last("Training", train)

    def retrain_lines(self, minutes: float | None) -> None:
        def train() -> str:
            outcome = line_teaching.retrain(self.project, minutes)
            self.read_again(line_teaching.outdated_pages(self.project), LINE_MODEL)
            return outcome

        self.jobs.add_last("Training a line reader", train)

    def regroup(self) -> None:
        def work() -> None:
            teaching.guess_waiting(self.project, only_new=True)
            teaching.regroup(self.project)

        self.jobs.add_last("Grouping", work)


def _take_lock(folder: Path) -> sqlite3.Connection:
    """Keep out a second server, which would clear away the uploads that wait for this one.

    SQLite's lock works on every system, and ends with its process.
    """
    try:
        lock = sqlite3.connect(folder / _LOCK, timeout=0, check_same_thread=False)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"{folder}: is open in another workbench; use that one") from error
        raise InputError(f"{folder}: cannot be written: {error}") from error
    return lock


def _bench_of(request: Request) -> Bench:
    return request.app.state.bench


TheBench = Annotated[Bench, Depends(_bench_of)]
