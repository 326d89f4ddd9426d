"""Tell the files that may be written from those that are to be read."""

import os
from collections.abc import Iterable
from pathlib import Path

from glyphwise.errors import InputError, ModelFileError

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
    """Tell a searchable PDF, an overlay, a crop or a project's preview from somebody's page."""
    above = Path(os.path.abspath(path)).parent  # noqa: PTH100
    if above.parent.suffix == ".crops":
        return (above.parent / "layout.json").is_file()
    if above.name == "previews" and (above.parent / "project.sqlite").is_file():
        return True
    return path.suffix.lower() in (".pdf", ".png") and _bears(MARK, path)


def spare_originals(path: Path, mark: bytes = MARK) -> Path:
    """Refuse a model, a project, or an image or PDF without our mark: it may be the only copy."""
    if not os.path.isfile(path) or _bears(mark, path):  # noqa: PTH113
        return path
    if path.suffix.lower() in (".gw", ".sqlite") or _is_model(path):
        raise InputError(f"{path}: is a model or a project, and will not be overwritten")
    from glyphwise.inputs.page_files import file_pages

    try:
        file_pages(path)
    except InputError:
        if not _bears(b"%PDF-", path):  # A locked PDF is somebody's too.
            return path
    raise InputError(
        f"{path}: is an image or PDF from elsewhere, and will not be overwritten; "
        "delete it or choose another name"
    )


def _is_model(path: Path) -> bool:
    from glyphwise.modelfile.container import saved_kind

    try:
        return bool(saved_kind(path))
    except ModelFileError:
        return False


def _bears(mark: bytes, path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            return mark in stream.read(128)
    except OSError:
        return False


def _identity(path: str | os.PathLike[str]) -> object:
    """Give what links, and names in another letter case, have in common."""
    try:
        status = Path(path).stat()
    except OSError, ValueError:
        return Path(path).absolute()
    return status.st_dev, status.st_ino
