"""Load samples that are one image file each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphwise.datasets import memory
from glyphwise.datasets.assembly import assemble
from glyphwise.datasets.dataset import Dataset
from glyphwise.errors import InputError
from glyphwise.inputs import MAX_PIXELS, as_grey
from glyphwise.inputs.pages import pixel_count
from glyphwise.inputs.pillow_guard import pillow_settings
from glyphwise.parallel import map_blocks
from glyphwise.progress import task

_PROBES = 32
_BLOCK = 256
# Smaller images spend their time in Python, where threads only get in each other's way.
_PIXELS_WORTH_THREADS = 20_000


class Entry(NamedTuple):
    file: str
    label: str | None
    writer: str | None = None
    split: str | None = None


def load_files(name: str, entries: Sequence[Entry], skipped: Sequence[str] = ()) -> Dataset:
    """Decode every entry's file; one that cannot be decoded is named among the skipped."""
    results = _decode_all(name, [entry.file for entry in entries])
    images = [result for result in results if not isinstance(result, str)]
    kept = [e for e, result in zip(entries, results, strict=True) if not isinstance(result, str)]
    labels = [entry.label for entry in kept]
    return assemble(
        name,
        _stacked(images),
        None if all(label is None for label in labels) else labels,
        [entry.writer for entry in kept],
        [entry.split for entry in kept],
        [entry.file for entry in kept],
        [*skipped, *(result for result in results if isinstance(result, str))],
    )


def _stacked(images: list[np.ndarray]) -> np.ndarray | list[np.ndarray]:
    return np.stack(images) if len({image.shape for image in images}) == 1 else images


def _decode_all(name: str, files: list[str]) -> list[np.ndarray | str]:
    probed = _sizes(files[:: len(files) // _PROBES + 1])
    typical = sum(probed) / max(1, len(probed))
    # Reading every header costs a third of the load, so it is done only near the limit.
    if typical * len(files) > memory.budget() / 4:
        memory.check_fits(name, sum(_sizes(files)))
    results: list[np.ndarray | str] = [""] * len(files)
    held = 0

    def decode(part: slice) -> None:
        nonlocal held
        for index in range(part.start, part.stop):
            try:
                results[index] = image = as_grey(files[index])
            except InputError as error:
                results[index] = str(error)
            else:
                held += image.size
                memory.check_fits(name, held)
        advance(part.stop - part.start)

    with task(f"Loading {name}", len(files)) as advance, pillow_settings:
        if typical >= _PIXELS_WORTH_THREADS:
            map_blocks(decode, len(files), 4)
        else:
            for start in range(0, len(files), _BLOCK):
                decode(slice(start, min(start + _BLOCK, len(files))))
    return results


def _sizes(files: list[str]) -> list[int]:
    return [size for size in map(pixel_count, files) if size <= MAX_PIXELS]
