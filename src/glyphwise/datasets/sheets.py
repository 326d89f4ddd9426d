"""Tell photos and scans of sample sheets from other images, at next to no cost for the others."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.source import Source
from glyphwise.errors import InputError
from glyphwise.inputs import as_grey
from glyphwise.inputs.page_files import file_pages
from glyphwise.inputs.pages import _opened, pixel_count
from glyphwise.inputs.pillow_guard import decoding
from glyphwise.inputs.rasters import open_image

_FEWEST_PIXELS = 250_000
_GLANCE_SIDE = 700


def load(source: Source) -> Dataset | None:
    # Images in folders may be classes, which must not wait. Loose ones are sheets or nothing.
    are_loose = all(len(source.relative(file).parts) == 1 for file in _spread(source.images, 3))
    for file in _spread(source.images, 9 if are_loose else 3):
        if file.lower().endswith(".pdf") or pixel_count(file) >= _FEWEST_PIXELS:
            from glyphwise.imaging.sample_sheets.markers import find_markers

            if any(len(find_markers(page, thorough=are_loose)) > 1 for page in _glance(file)):
                from glyphwise.datasets.sheet_samples import load_sheets

                return load_sheets(source)
    return None


def _spread[Item](items: Sequence[Item], count: int) -> Sequence[Item]:
    if len(items) <= count:
        return items
    return [items[len(items) * (2 * step + 1) // (2 * count)] for step in range(count)]


def _glance(file: str) -> Iterator[np.ndarray]:
    """Decode a few pages; of a JPEG, only as much as markers need."""
    with suppress(InputError):
        if file.lower().endswith((".pdf", ".tif", ".tiff")):
            yield from (page.grey() for page in _spread(file_pages(Path(file)), 3))
            return
        with _opened(file) as stream, decoding:
            image = open_image(stream)
            image.draft("L", (_GLANCE_SIDE, _GLANCE_SIDE))
            grey = as_grey(image)
        yield grey
