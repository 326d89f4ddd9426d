"""Tell the files that may be written from those that are to be read."""

import os
from collections.abc import Iterable
from pathlib import Path

from glyphwise.errors import InputError

MARK = b"Written by glyphwise read"
"""Stands near the start of each PDF and PNG that reading makes."""


class Targets:
    """Hands out paths that are no input, and none of them twice."""

    def __init__(self, inputs: Iterable[str | os.PathLike[str] | None]) -> None:
        self._inputs = {_identity(path) for path in inputs if path}
        self._claimed: set[str] = set()

    def claim(self, path: Path) -> Path:
        if _identity(path) in self._inputs:
            raise InputError(f"{path}: is also an input, and will not be overwritten")
        if os.path.isdir(path):  # noqa: PTH112
            raise InputError(f"{path}: is a folder; name a file")
        if not os.path.isdir(path.parent):  # noqa: PTH112
            raise InputError(f"{path}: the folder {path.parent} does not exist")
        if (real := os.path.realpath(path)) in self._claimed:
            raise InputError(f"{path}: would be written twice")
        self._claimed.add(real)
        return path


def is_own_output(path: Path) -> bool:
    """Tell a searchable PDF or an overlay from a page that somebody wrote."""
    try:
        if path.suffix.lower() not in (".pdf", ".png") or not path.is_file():
            return False
        with path.open("rb") as stream:
            return MARK in stream.read(128)
    except OSError:
        return False


def _identity(path: str | os.PathLike[str]) -> object:
    """Give what links, and names in another letter case, have in common."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return Path(path).absolute()
    return status.st_dev, status.st_ino
