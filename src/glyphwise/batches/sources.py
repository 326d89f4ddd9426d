"""Find a batch's files, and the name that each has in an output folder."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from glyphwise.exports.targets import is_own_output
from glyphwise.inputs import find_images


class Source(NamedTuple):
    """A file, and its path from the folder that holds everything that was asked for."""

    path: Path
    name: str


def find_sources(
    given: Iterable[str | os.PathLike[str]], output_folder: Path | None
) -> tuple[list[Source], list[Path]]:
    """Give the files to read, and those that glyphwise made, which are passed over.

    Those are read only if they are named, or are all that a folder other than the output holds.
    """
    paths, roots, passed = [], [], set()
    for path in map(Path, given):
        found = find_images(path)
        paths += found
        roots.append(os.path.abspath(path.parent if found == [path] else path))  # noqa: PTH100
        own = set() if found == [path] else set(filter(is_own_output, found))
        passed |= own if len(own) < len(found) else _inside(own, output_folder)
    # A shell's * names a.png.pdf along with the a.png that it was made from.
    names = {path.name for path in paths}
    twins = (path for path in paths if path.stem in names)
    passed |= _inside(filter(is_own_output, twins), output_folder)
    root = os.path.commonpath(roots) if roots else ""
    sources = [Source(path, os.path.relpath(path, root)) for path in paths if path not in passed]
    return sources, sorted(passed)


def passed_over(passed: list[Path]) -> str:
    more = f" and {len(passed) - 1:,} more" if len(passed) > 1 else ""
    return f"passed over {passed[0]}{more}: written by glyphwise"


def _inside(paths: Iterable[Path], folder: Path | None) -> set[Path]:
    return {path for path in paths if folder and path.resolve().is_relative_to(folder.resolve())}
