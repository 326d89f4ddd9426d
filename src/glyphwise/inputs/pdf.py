"""Render the pages of a PDF."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO

import numpy as np
import pypdfium2 as pdfium

from glyphwise.errors import InputError
from glyphwise.inputs.arrays import grey_array
from glyphwise.inputs.limits import check_page_count, check_size
from glyphwise.parallel import fork_safe_lock

_POINTS_PER_INCH = 72
_DRAWING_DPI = 200
_MAX_DRAWING_PIXELS = 16_000_000
_MAX_SCAN_PIXELS = 64_000_000
# Pen strokes may be drawn over a coarse picture, so no page is rendered smaller than this.
_MIN_PIXELS = 500_000
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)

# PDFium is not thread-safe, even across documents. The lock is re-entrant because the garbage
# collector may close an abandoned document in a thread that already holds it.
_lock = fork_safe_lock()


def pdf_pages(stream: BinaryIO) -> Iterator[np.ndarray]:
    with _pdfium():
        document = pdfium.PdfDocument(stream)
    try:
        with _pdfium():
            document.init_forms()
            count = len(document)
        check_page_count(count)
        for index in range(count):
            yield grey_array(_render(document, index))
    finally:
        with _lock:
            document.close()


def _render(document: pdfium.PdfDocument, index: int) -> np.ndarray:
    with _pdfium(), closing(document[index]) as page:
        # Sizes are rounded up, so rounding error would add a pixel and blur a scan.
        scale = _scale(page) * (1 - 1e-6)
        with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
            return bitmap.to_numpy()[..., :3].copy()


def _scale(page: pdfium.PdfPage) -> float:
    """Choose pixels per point: a scan's own, or a resolution that suits drawn strokes."""
    area = max(1.0, math.prod(page.get_size()))
    covered, finest = 0.0, 0.0
    for picture in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        width, height = picture.get_px_size()
        check_size(width, height)
        extent, part = 1.0, picture
        while part is not None:
            matrix = part.get_matrix()
            extent *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
            part = part.container
        covered += extent
        if extent >= 0.02 * area:  # Not a logo.
            finest = max(finest, width * height / extent)
    pixels = min(finest * area, _MAX_SCAN_PIXELS)
    if covered < 0.5 * area or not finest:
        drawn = area * (_DRAWING_DPI / _POINTS_PER_INCH) ** 2
        pixels = max(pixels, min(drawn, _MAX_DRAWING_PIXELS))
    return math.sqrt(max(pixels, _MIN_PIXELS) / area)


@contextmanager
def _pdfium() -> Iterator[None]:
    with _lock:
        try:
            yield
        except pdfium.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise InputError("is locked with a password; save a copy without one") from error
            raise InputError("is a truncated or damaged PDF") from error
