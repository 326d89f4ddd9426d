"""An output folder: a result for each input, and a receipt that says what it was made from."""

import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import file_digest
from itertools import count
from pathlib import Path
from typing import NamedTuple

from glyphwise.batches.sources import Source
from glyphwise.batches.streaming import Plan, journal_path
from glyphwise.errors import InputError
from glyphwise.exports import Format, Reading
from glyphwise.exports.targets import Targets
from glyphwise.saving import replacing

_RECORDS = ".glyphwise"


def make_folder(folder: Path, mode: int = 0o777) -> Path:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from error
    return folder


class OutputFolder:
    """Mirrors the inputs' own folders, and keeps their suffixes, so that no two results collide."""

    def __init__(
        self, folder: Path, form: Format, targets: Targets, on_note: Callable[[str], None]
    ) -> None:
        self._folder, self._form, self._targets, self._note = folder, form, targets, on_note
        self._records = make_folder(make_folder(folder) / _RECORDS)

    def journal_of(self, source: Source) -> Path:
        return journal_path(self._records, source.name + self._form.suffixes[0])

    def store(self, plan: Plan, reading: Reading | None) -> None:
        """Bring a file's results up to date. `reading` is None if none of its pages was read."""
        receipt = self.journal_of(plan.source).with_suffix(".files")
        made_from, earlier = _load(receipt)
        origin = _origin(plan)
        intact = {
            name for name, digest in earlier.items() if _digest(self._folder / name) == digest
        }
        was_read = all(map(plan.has_done, range(1, len(plan.pages) + 1)))
        if reading and was_read and made_from == origin and intact == set(earlier):
            for _ in reading.pages:  # Their doubts are still to be told.
                pass
            return
        # Two folders of scans may each have a 001.jpg.
        is_namesake = (
            bool(earlier)
            and made_from.real_path != origin.real_path
            and made_from.file != origin.file
        )
        if is_namesake and not reading:
            return
        written = {}
        for name, part in self._parts(plan, reading):
            if name not in earlier:
                reason = "is not on record as a result"
            elif name not in intact:
                reason = "was changed since it was written"
            else:
                reason = f"was read from {made_from.real_path}" if is_namesake else ""
            written[name] = self._write(self._folder / name, part, reason)
            if len(plan.pages) > 1:  # So that a rerun knows these files, if this one is cut short.
                unfinished = made_from if is_namesake else origin
                _append(receipt, unfinished._replace(reading=""), {name: written[name]})
        for name in sorted(earlier.keys() - written.keys()):
            self._set_aside(self._folder / name, "no longer fits its input")
        if written or earlier:
            with replacing(receipt) as stream:
                stream.write(json.dumps([origin, written]).encode())

    def _write(self, path: Path, reading: Reading, reason_to_keep: str) -> str | None:
        """What the path holds now is kept aside if there is a reason, and it differs."""
        make_folder(path.parent)
        self._targets.claim(path)
        if reason_to_keep and path.exists():
            draft = self._records / f"draft-{uuid.uuid4().hex}"
            with replacing(draft) as stream:
                self._form.write([reading], stream)
            if _digest(draft) != _digest(path):
                self._set_aside(path, reason_to_keep)
                with replacing(path) as stream, draft.open("rb") as content:
                    shutil.copyfileobj(content, stream)
            draft.unlink()
        else:
            with replacing(path) as stream:
                self._form.write([reading], stream)
        return _digest(path)

    def _parts(self, plan: Plan, reading: Reading | None) -> Iterator[tuple[str, Reading]]:
        name, suffix, total = plan.source.name, self._form.suffixes[0], len(plan.pages)
        if reading and self._form.holds == "page" and total > 1:
            for page in reading.pages:
                number = f"{page.number:0{len(str(total))}}"
                yield f"{name}.{number}{suffix}", reading._replace(pages=[page])
        elif reading:
            yield name + suffix, reading

    def _set_aside(self, path: Path, reason: str) -> None:
        """It may hold a person's corrections, or be all that is left of a damaged input."""
        names = (f"{path}.bak{number or ''}" for number in count())
        free = next(name for name in map(Path, names) if not name.exists())
        try:
            path.rename(free)
        except FileNotFoundError:
            return
        except OSError as error:
            raise InputError(f"{path}: {reason}, and cannot be moved: {error.strerror}") from error
        self._note(f"{path}: {reason}; it is kept as {free.name}")


class _Origin(NamedTuple):
    """An input's real path and digest, and all else that its results depend on."""

    real_path: str = ""
    file: str = ""
    reading: str = ""


def _origin(plan: Plan) -> _Origin:
    """Results name their input's path, and may lack pages that failed."""
    path = plan.source.path
    if plan.journal is None:
        return _Origin(os.path.realpath(path))
    reader, file = plan.journal.key.split()
    return _Origin(os.path.realpath(path), file, f"{reader} {plan.journal.page_count} {path}")


def _append(receipt: Path, origin: _Origin, digests: dict[str, str | None]) -> None:
    with suppress(OSError), receipt.open("ab") as stream:  # At worst, a rerun makes a .bak.
        stream.write(b"\n" + json.dumps([origin, digests]).encode())


def _load(receipt: Path) -> tuple[_Origin, dict[str, str]]:
    """A receipt has a line of JSON, and more if a run was cut short."""
    origin, digests, lines = _Origin(), {}, []
    with suppress(OSError):
        lines = receipt.read_bytes().splitlines()
    for line in lines:
        with suppress(ValueError, TypeError, AttributeError):
            made_from, named = json.loads(line)
            origin = _Origin(*made_from)
            for name, digest in named.items():
                if not Path(name).is_absolute() and ".." not in Path(name).parts:
                    digests[name] = digest
    return origin, digests


def _digest(path: Path) -> str | None:
    try:
        with path.open("rb") as stream:
            return file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None
