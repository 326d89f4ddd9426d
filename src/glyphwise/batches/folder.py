"""An output folder: a result for each input, and a receipt that says what it was made from."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import file_digest
from itertools import count
from pathlib import Path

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
        intact = {
            name for name, digest in earlier.items() if _digest(self._folder / name) == digest
        }
        was_read = all(map(plan.has_done, range(1, len(plan.pages) + 1)))
        if reading and was_read and made_from == _origin(plan) and intact == set(earlier):
            for _ in reading.pages:  # Their doubts are still to be told.
                pass
            return
        written = {}
        for name, part in self._parts(plan, reading):
            make_folder((path := self._folder / name).parent)
            self._targets.claim(path)
            if name in earlier and name not in intact:
                self._set_aside(path, "was changed since it was written")
            with replacing(path) as stream:
                self._form.write([part], stream)
            written[name] = _digest(path)
        for name in earlier.keys() - written.keys():
            self._set_aside(self._folder / name, "no longer fits its input")
        if written or earlier:
            with replacing(receipt) as stream:
                stream.write(json.dumps([_origin(plan), written]).encode())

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


def _origin(plan: Plan) -> object:
    """Results name their input's path, and may lack pages that failed."""
    return plan.journal and [plan.journal.key, plan.journal.page_count, str(plan.source.path)]


def _load(receipt: Path) -> tuple[object, dict[str, str]]:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        made_from, digests = json.loads(receipt.read_bytes())
        inside = (n for n in digests if not Path(n).is_absolute() and ".." not in Path(n).parts)
        return made_from, {name: digests[name] for name in inside}
    return None, {}


def _digest(path: Path) -> str | None:
    try:
        with path.open("rb") as stream:
            return file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None
