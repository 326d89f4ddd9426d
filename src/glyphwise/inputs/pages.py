"""Read pages from a path, a PIL image or an array."""

import io
import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from glyphwise.errors import InputError
from glyphwise.inputs.arrays import grey_array
from glyphwise.inputs.finding import find_images
from glyphwise.inputs.rasters import grey_image, image_pages, open_image

type ImageSource = str | os.PathLike[str] | Image.Image | np.ndarray

# Decoders seek a lot, which is cheaper in memory.
_SMALL_FILE = 1 << 16


def read_pages(source: ImageSource) -> Generator[np.ndarray]:
    """Decode the pages of `source` one at a time, as a viewer shows them.

    Parameters
    ----------
    source : path, PIL image or array
        A file is known by its content, whatever its suffix.

    Yields
    ------
    page : ndarray of uint8, shape (height, width)
        C-contiguous. Light ink on a dark ground stays light.

    Raises
    ------
    InputError
        "path: cause", for a file that is missing, damaged, locked or past the limits.
    """
    if isinstance(source, Image.Image):
        yield from image_pages(source)
    elif not isinstance(source, str | os.PathLike):
        yield grey_array(source)
    else:
        with _opened(source) as stream:
            if _is_pdf(stream):
                from glyphwise.inputs.pdf import pdf_pages

                yield from pdf_pages(stream)
            else:
                yield from image_pages(open_image(stream))


def as_grey(image: ImageSource) -> np.ndarray:
    """Convert one image to grey bytes.

    Parameters
    ----------
    image : path, PIL image or array of shape (h, w) or (h, w, channels)
        An array may be boolean, or span 0-1, -1 to 1, 0-16, 0-255 or up to 16 bits.

    Returns
    -------
    grey : ndarray of uint8, shape (h, w)
        C-contiguous. It shares memory with an array that needed no change.
    """
    if isinstance(image, Image.Image):
        return grey_image(image)
    if not isinstance(image, str | os.PathLike):
        return grey_array(image)
    pages = read_pages(image)
    first = next(pages)
    if next(pages, None) is not None:
        pages.close()
        raise InputError(f"{image}: has several pages where one image is needed")
    return first


def pixel_count(path: str | os.PathLike[str]) -> int:
    """Tell from an image file's header how large its first page is; 0 if it does not say."""
    try:
        with _opened(path) as stream:
            width, height = open_image(stream).size
    except InputError:
        return 0
    return width * height


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    try:
        with open(path, "rb") as stream:  # noqa: PTH123 - a Path costs a tenth of a small file.
            if not (head := stream.read(_SMALL_FILE)):
                raise InputError("is empty")
            if len(head) < _SMALL_FILE:
                yield io.BytesIO(head)
            elif stream.seekable():
                stream.seek(0)
                yield stream
            else:
                yield io.BytesIO(head + stream.read())
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {_cause(Path(path), error)}") from error


def _cause(path: Path, error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "no such file"
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where access is denied.
        if find_images(path) != [path]:
            return "is a folder, not an image"
        return "is a folder that holds no images or cannot be listed"
    return error.strerror or str(error)


def _is_pdf(stream: BinaryIO) -> bool:
    head = stream.read(1024)
    stream.seek(0)
    # Mail programs put text before the signature; an image's metadata may merely mention it.
    before, signature, _ = head.partition(b"%PDF-")
    return bool(signature) and b"\0" not in before
