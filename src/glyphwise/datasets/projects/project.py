"""A project's folder and database."""

import os
import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from glyphwise.datasets.projects.schema import APPLICATION_ID, STEPS
from glyphwise.errors import InputError

DATABASE = "project.sqlite"


class Project:
    """An open project. Threads may share it, and take turns at the database.

    Parameters
    ----------
    folder : path
    create : bool
        Start a project if the folder has none.

    Raises
    ------
    InputError
        If the database is missing, damaged, foreign or from a newer version.
    """

    def __init__(self, folder: str | os.PathLike[str], *, create: bool = False) -> None:
        self.folder, self._lock = Path(folder), threading.RLock()
        with self._faults():
            if create:
                self.folder.mkdir(parents=True, exist_ok=True)
            address = f"{(self.folder / DATABASE).resolve().as_uri()}?mode=rw{'c' * create}"
            self._database = sqlite3.connect(
                address, uri=True, isolation_level=None, check_same_thread=False
            )
        self._database.row_factory = sqlite3.Row
        try:
            # The default journal keeps all in one file, and is safe on a network drive.
            for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                self.run(f"PRAGMA {pragma}")
            self._upgrade()
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self._lock, self._faults():
            return self._database.execute(sql, values).fetchall()

    def value(self, sql: str, *values: Any) -> Any:
        """Give the first value of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def run(self, sql: str, *values: Any) -> int:
        """Run a statement, and give the id of the row that it inserted."""
        with self._lock, self._faults():
            return self._database.execute(sql, values).lastrowid or 0

    def insert(self, table: str, **columns: Any) -> int:
        marks = ", ".join("?" * len(columns))
        return self.run(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", *columns.values()
        )

    def update(self, table: str, row: int, **columns: Any) -> None:
        changes = ", ".join(f"{name} = ?" for name in columns)
        self.run(f"UPDATE {table} SET {changes} WHERE id = ?", *columns.values(), row)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Have all that the block writes on the disk when it ends, or else none of it."""
        with self._lock, self._faults(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def setting(self, name: str) -> str | None:
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    def set(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def original(self, digest: str) -> Path:
        return self._place("originals", digest)

    def preview(self, digest: str, number: int) -> Path:
        return self._place("previews", f"{digest}-{number}.jpg")

    def model_file(self, name: str) -> Path:
        return self._place("models", f"{name}.gw")

    def _place(self, part: str, name: str) -> Path:
        # The name comes from the database, which may have come from anyone.
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise InputError(f"{self.folder}: the project is damaged: it names a file {name!r}")
        (self.folder / part).mkdir(exist_ok=True)
        return self.folder / part / name

    def _upgrade(self) -> None:
        version, is_new = self.value("PRAGMA user_version"), not self.value("PRAGMA schema_version")
        if not is_new and self.value("PRAGMA application_id") != APPLICATION_ID:
            raise InputError(f"{self.folder / DATABASE}: is not a glyphwise project")
        if version > len(STEPS):
            raise InputError(f"{self.folder}: was made by a newer glyphwise; upgrade to open it")
        for number, step in enumerate(STEPS[version:], version + 1):
            with self._faults():
                self._database.executescript(
                    f"BEGIN IMMEDIATE; {step} PRAGMA application_id = {APPLICATION_ID};"
                    f"PRAGMA user_version = {number}; COMMIT;"
                )

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self.folder}: the project cannot be used: {cause}") from error
