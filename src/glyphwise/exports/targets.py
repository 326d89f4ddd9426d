"""Tell the files that may be written from those that are to be read."""

import os
from pathlib import Path

MARK = b"Written by glyphwise read"
"""Stands near the start of each PDF and PNG that reading makes."""


def is_own_output(path: Path) -> bool:
    """Tell a searchable PDF or an overlay from a page that somebody wrote."""
    try:
        if path.suffix.lower() not in (".pdf", ".png") or not path.is_file():
            return False
        with path.open("rb") as stream:
            return MARK in stream.read(128)
    except OSError:
        return False


def file_identity(path: str | os.PathLike[str]) -> object:
    """Give what links, and names in another letter case, have in common."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return Path(path).absolute()
    return status.st_dev, status.st_ino
