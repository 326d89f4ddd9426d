"""Keep each page as soon as it is read, so that a later run need not read it again."""

import json
import typing
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from glyphwise import __version__
from glyphwise.batches.jobs import Reader
from glyphwise.cluster import code_digest
from glyphwise.document import Box, Page
from glyphwise.errors import InputError
from glyphwise.modelfile.parts import encode


def reader_digest(reader: Reader) -> str:
    """Hash the version, the code, the model's content and the options, with a lexicon's words."""
    arrays: dict[str, np.ndarray] = {}
    recipe = [__version__, code_digest(), encode(reader.model, arrays), repr(reader.options)]
    digest = sha256(json.dumps(recipe).encode())
    for array in arrays.values():
        digest.update(array.tobytes())
    return digest.hexdigest()


class Journal:
    """One input's pages, a line of JSON each, under a first line that says how they were read.

    Pages under another key do not count, and nor does anything from a damaged line on.
    """

    def __init__(self, path: Path, key: str) -> None:
        self.path, self.key = path, key
        self._head = f"{key}\n".encode()
        self._offsets: dict[int, int] = {}
        self._end = 0
        with suppress(OSError, ValueError, TypeError), path.open("rb") as stream:
            if stream.readline() == self._head:
                self._end = len(self._head)
                while (line := stream.readline()).endswith(b"\n"):
                    self._offsets[_page(line).number] = self._end
                    self._end += len(line)
        self.page_count = len(self._offsets)

    def __contains__(self, number: int) -> bool:
        """Tell whether an earlier run read this page."""
        return number in self._offsets

    def __getitem__(self, number: int) -> Page:
        try:
            with self.path.open("rb") as stream:
                stream.seek(self._offsets[number])
                if (page := _page(stream.readline())).number == number:
                    return page
        except OSError, ValueError, TypeError:
            pass
        raise InputError(f"{self.path}: changed meanwhile; is another batch writing there?")

    def add(self, page: Page) -> None:
        line = json.dumps(page, default=_plain, separators=(",", ":")).encode() + b"\n"
        content = line if self._end else self._head + line
        try:
            with self.path.open("ab") as stream:
                stream.truncate(self._end)
                stream.write(content)
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {error.strerror}") from error
        self._end += len(content)
        self.page_count += 1


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return [getattr(value, field.name) for field in fields(value)]


def _page(line: bytes) -> Page:
    return _builder(Page)(json.loads(line))


@cache
def _builder(kind: Any) -> Callable[[Any], Any]:
    """Follow the annotations, so that a field that is added to a result is kept too."""
    if typing.get_origin(kind) is tuple:
        build = _builder(typing.get_args(kind)[0])
        return lambda values: tuple(map(build, values))
    if isinstance(kind, type) and is_dataclass(kind):
        builds = [_builder(hint) for hint in typing.get_type_hints(kind).values()]
        return lambda values: kind(*(b(v) for b, v in zip(builds, values, strict=True)))
    return Box._make if kind is Box else kind
