"""Ask a model about many files, of which some may be faulty."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from glyphwise.errors import InputError
from glyphwise.parallel import map_threads
from glyphwise.writers.answers import Identification
from glyphwise.writers.background import Background
from glyphwise.writers.glyphs import Glyphs
from glyphwise.writers.model import WriterModel, background_of, samples_for
from glyphwise.writers.samples import Sample

_BLOCK = 64


class Query(NamedTuple):
    """Files in one hand, the glyphs that were cut from them, and the answer."""

    files: Sequence[Path]
    glyphs: Glyphs
    answer: Identification


def open_samples(
    files: Sequence[Path], method: str, background: Background
) -> list[Sample | InputError]:
    """Give each file's sample, or its fault."""

    def open_one(file: Path) -> Sample | InputError:
        try:
            return samples_for([file], method, background)[0]
        except InputError as error:
            return error

    return map_threads(open_one, files, "Reading")


def question(
    model: WriterModel, files: Sequence[Path], *, together: bool
) -> Iterator[Query | InputError]:
    """Answer for each file, or once for all of them."""
    pooled, used, seen = Sample.join([]), [], set()
    for start in range(0, len(files), _BLOCK):
        block, samples = files[start : start + _BLOCK], []
        opened = open_samples(block, model.method, background_of(model))
        for file, found in zip(block, opened, strict=True):
            if isinstance(found, InputError):
                yield found
            elif together:
                samples += [found] * (found.fingerprint not in seen)
                seen.add(found.fingerprint)
                used.append(file)
            else:
                yield Query([file], found.glyphs, model.identify([found]))
        pooled = Sample.join([pooled, *samples])
    if used:
        yield Query(used, pooled.glyphs, model.identify([pooled]))
