"""Find a file by a path that was typed by hand, or on another machine."""

import os
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from glyphwise.errors import InputError
from glyphwise.inputs.finding import is_image_name, walk


class FileIndex:
    """The images at any depth in a folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find(self, written: str) -> str:
        """Allow backslashes, other letter case, a missing suffix, and more or fewer folders."""
        exact = self._folder / written.replace("\\", "/")
        if os.path.isfile(exact):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
            return str(exact)
        parts = _parts(written)
        by_tail, by_path = self._tables
        # The file may lie deeper than was written, or the path may start above the folder.
        for found in (
            by_path.get(parts),
            by_tail.get(parts),
            *(by_path.get(parts[start:]) for start in range(1, len(parts))),
        ):
            if found and len(found) > 1:
                raise InputError(f"{written} could be {found[0]} or {found[1]}")
            if found:
                return found[0]
        raise InputError(f"there is no image {written}")

    @cached_property
    def _tables(self) -> tuple[dict[tuple[str, ...], list[str]], ...]:
        by_tail, by_path = defaultdict(list), defaultdict(list)
        for file in map(Path, filter(is_image_name, walk(self._folder))):
            relative = file.relative_to(self._folder)
            for parts in (_parts(str(relative)), _parts(str(relative.with_suffix("")))):
                by_path[parts].append(str(file))
                for start in range(1, len(parts)):
                    by_tail[parts[start:]].append(str(file))
        return by_tail, by_path


def _parts(path: str) -> tuple[str, ...]:
    names = unicodedata.normalize("NFC", path).casefold().replace("\\", "/").split("/")
    return tuple(name for name in names if name not in ("", "."))
