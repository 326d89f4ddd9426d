"""Check the paths that a command will write, before it does any work."""

import os
from collections.abc import Iterable
from pathlib import Path

from glyphwise.cli.terminal import UsageFault


class Outputs:
    """Hands out paths that are no input, and none of them twice."""

    def __init__(self, inputs: Iterable[str | Path | None]) -> None:
        self._inputs = {_identity(Path(path)) for path in inputs if path}
        self._claimed: set[Path] = set()

    def claim(self, path: Path) -> Path:
        if _identity(path) in self._inputs:
            raise UsageFault(f"{path}: is also an input, and will not be overwritten")
        if os.path.isdir(path):  # noqa: PTH112
            raise UsageFault(f"{path}: is a folder; name a file")
        if not os.path.isdir(path.parent):  # noqa: PTH112
            raise UsageFault(f"{path}: the folder {path.parent} does not exist")
        if path.resolve() in self._claimed:
            raise UsageFault(f"{path}: would be written twice")
        self._claimed.add(path.resolve())
        return path


def _identity(path: Path) -> object:
    """Give what links, and names in another letter case, have in common."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return path.absolute()
    return status.st_dev, status.st_ino
