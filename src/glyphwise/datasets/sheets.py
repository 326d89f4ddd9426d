"""Tell photos and scans of sample sheets from other images, at next to no cost for the others."""

from pathlib import Path

import numpy as np
from PIL import Image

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
    images = source.images
    if not images:
        return None
    probes = list(dict.fromkeys(images[len(images) * sixth // 6] for sixth in (3, 1, 5)))
    large = [f for f in probes if f.lower().endswith(".pdf") or pixel_count(f) >= _FEWEST_PIXELS]
    if not large:
        return None
    # Images in folders may be classes, and then they are loaded without further ado.
    is_flat = all(len(source.relative(file).parts) == 1 for file in probes)
    if not is_flat and not any(map(_shows_markers, large)):
        return None
    from glyphwise.datasets.sheet_samples import load_sheets

    return load_sheets(source)


def _shows_markers(file: str) -> bool:
    from glyphwise.imaging.sheet_markers import find_markers

    try:
        return len(find_markers(_glance(file), thorough=False)) >= 2
    except InputError:
        return False


def _glance(file: str) -> np.ndarray:
    """Decode the first page; of a JPEG, only as much as markers need."""
    if file.lower().endswith(".pdf"):
        return next((page.grey() for page in file_pages(Path(file))), np.zeros((1, 1), np.uint8))
    with _opened(file) as stream, decoding:
        image: Image.Image = open_image(stream)
        image.draft("L", (_GLANCE_SIDE, _GLANCE_SIDE))
        return as_grey(image)
