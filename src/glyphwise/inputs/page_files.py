"""Reach any one page of a file, in grey to be read or in colour to be shown."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from hashlib import file_digest
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, cast

import numpy as np
from PIL import Image

from glyphwise.errors import InputError
from glyphwise.inputs.arrays import grey_array
from glyphwise.inputs.limits import check_page_count
from glyphwise.inputs.pages import _is_pdf, _opened
from glyphwise.inputs.pillow_guard import decoding
from glyphwise.inputs.rasters import (
    _is_cut_to_bytes,
    _orientation,
    _tiff_frames,
    _upright,
    grey_image,
    open_image,
)

if TYPE_CHECKING:
    import pypdfium2 as pdfium

# Cameras state 72 or 96, which says nothing about the paper.
_LEAST_REAL_DPI = 100


class Picture(NamedTuple):
    """A page as a viewer shows it: grey or RGB bytes, and its dots per inch if they are known."""

    pixels: np.ndarray
    dpi: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class FilePage:
    """A page that is not decoded yet, so that any thread or process can decode it.

    The file is opened anew for each page: PDFium keeps every scan that an open file has shown.
    `place` is the index of a PDF's page, or where the directory of a TIFF's page begins.
    """

    path: Path
    place: int = 0
    content: bytes | None = field(default=None, repr=False)

    def grey(self) -> np.ndarray:
        """Decode the page as `read_pages` does."""
        with self._stream() as stream:
            if _is_pdf(stream):
                return grey_array(self._rendered(stream).pixels)
            return grey_image(self._image(stream))

    def picture(self) -> Picture:
        with self._stream() as stream:
            return self._rendered(stream) if _is_pdf(stream) else as_picture(self._image(stream))

    def file_digest(self) -> str:
        with self._stream() as stream:
            return file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]

    def portable(self) -> "FilePage":
        """Give the page with its file's bytes, for a machine that does not have the file."""
        with self._stream() as stream:
            return FilePage(self.path, self.place, stream.read())

    @contextmanager
    def _stream(self) -> Iterator[BinaryIO]:
        if self.content is None:
            with _opened(self.path) as stream:
                yield stream
            return
        try:
            yield io.BytesIO(self.content)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from error

    def _image(self, stream: BinaryIO) -> Image.Image:
        return open_image(cast(BinaryIO, _TiffFrom(stream, self.place)) if self.place else stream)

    def _rendered(self, stream: BinaryIO) -> Picture:
        from glyphwise.inputs.pdf import _render

        with _pdf(stream) as document:
            pixels = _render(document, self.place)
            width, height = document.get_page_size(self.place)
        return Picture(pixels, (72 * pixels.shape[1] / width, 72 * pixels.shape[0] / height))


def file_pages(path: Path) -> list[FilePage]:
    """List the pages of a file from its headers. A pipe, which can be read only once, is kept."""
    whole = FilePage(path) if path.is_file() else FilePage(path).portable()
    with whole._stream() as stream:
        if _is_pdf(stream):
            with _pdf(stream) as document:
                check_page_count(len(document))
                places = list(range(len(document)))
        else:
            image = open_image(stream)
            places = list(_directories(image)) if image.format == "TIFF" else [0]
    return [FilePage(path, place, whole.content) for place in places]


def _directories(tiff: Any) -> Iterator[int]:
    for frame in _tiff_frames(tiff):
        with decoding:
            tiff.seek(frame)
        yield tiff.tag_v2.offset


class _TiffFrom:
    """A TIFF whose header names a later page as its first.

    Pillow would walk through all the pages before it, which over a file is quadratic.
    """

    def __init__(self, stream: BinaryIO, offset: int) -> None:
        self._stream, head = stream, stream.read(8)
        stream.seek(0)
        size = 8 if 43 in head[2:4] else 4  # 43 is BigTIFF.
        self._head = head[:size] + offset.to_bytes(size, "little" if head[:2] == b"II" else "big")

    def read(self, size: int = -1) -> bytes:
        patch = self._head[self._stream.tell() :]
        data = self._stream.read(size)
        return patch[: len(data)] + data[len(patch) :]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def as_picture(image: Image.Image) -> Picture:
    """Keep the colours. An image that would not show on white as it is, is taken in grey."""
    with decoding:
        if image.mode.startswith(("I", "F", "LAB")) or _is_cut_to_bytes(image):
            pixels = grey_image(image)
        else:
            pixels = np.array(_on_white(image))
            is_plain = image.has_transparency_data and pixels.min() == pixels.max()
            pixels = grey_image(image) if is_plain else _upright(pixels, _orientation(image))
        across, down = map(float, image.info.get("dpi", (0, 0)))
    if not (across >= _LEAST_REAL_DPI and down >= _LEAST_REAL_DPI):
        return Picture(pixels)
    return Picture(pixels, (across, down) if pixels.shape[1] == image.width else (down, across))


def _on_white(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


@contextmanager
def _pdf(stream: BinaryIO) -> Iterator["pdfium.PdfDocument"]:
    from glyphwise.inputs.pdf import _pdfium, pdfium

    with _pdfium(), closing(pdfium.PdfDocument(stream)) as document:
        document.init_forms()
        yield document
