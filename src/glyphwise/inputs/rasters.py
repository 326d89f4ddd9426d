"""Decode image files with Pillow."""

import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from glyphwise.errors import InputError
from glyphwise.inputs.arrays import grey_array
from glyphwise.inputs.colour import merge_channels
from glyphwise.inputs.levels import to_bytes
from glyphwise.inputs.limits import MAX_PAGES, MAX_PIXELS, check_page_count, check_size

# Left to itself Pillow tries every format, and hands PostScript to Ghostscript.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "JPEG2000")
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8")
_DECODER_ERRORS = (
    *(OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError),
    *(TypeError, ArithmeticError, struct.error),
)
_THUMBNAIL_OR_MASK = 0b101  # Bits of TIFF's NewSubfileType.
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

_settings_lock = threading.Lock()
_settings = ExitStack()
_decoders: list[None] = []


def open_image(stream: BinaryIO) -> Image.Image:
    """Read an image's header, and none of its pixels."""
    head = stream.read(12)
    stream.seek(0)
    with _decoding():
        if head[4:8] == b"ftyp":
            from pillow_heif import HeifImageFile

            return HeifImageFile(stream)
        try:
            return Image.open(stream, formats=_FORMATS)
        except UnidentifiedImageError as error:
            if head.startswith(_SIGNATURES):
                raise InputError("is truncated or damaged: its header cannot be read") from error
            raise InputError(
                "is not an image in a known format (PNG, JPEG, BMP, TIFF, WebP, HEIC, PDF)"
            ) from error


def image_pages(image: Image.Image) -> Iterator[np.ndarray]:
    """Decode each page. Only TIFF has several: elsewhere further frames are previews or film."""
    if image.format != "TIFF":
        yield grey_image(image)
        return
    for frame in _tiff_frames(image):
        with _decoding():
            image.seek(frame)
        yield grey_image(image)


def grey_image(image: Image.Image) -> np.ndarray:
    """Decode the current frame, and turn it as its EXIF orientation says."""
    if image.format == "EPS":
        raise InputError("PostScript is not read; save it as PDF or PNG")
    check_size(*image.size)
    if 0 in image.size:
        raise InputError("an image must not be empty")
    with _decoding():
        image.load()
        grey = _grey_pixels(image)
        turn = _UPRIGHT.get(_orientation(image))
    return grey if turn is None else np.array(Image.fromarray(grey).transpose(turn))


def _tiff_frames(image: Image.Image) -> list[int]:
    frames = []
    with _decoding(), suppress(EOFError):
        # Pillow's own count would walk through any number of pages.
        for frame in range(2 * MAX_PAGES + 1):
            image.seek(frame)
            if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & _THUMBNAIL_OR_MASK:
                check_size(*image.size)
                frames.append(frame)
            check_page_count(max(len(frames), frame // 2 + 1))
    return frames or [0]


def _grey_pixels(image: Image.Image) -> np.ndarray:
    if image.mode.startswith(("I", "F")):  # Pillow's conversion would clip these at 255.
        return grey_array(np.asarray(image))
    if image.mode == "LAB":
        image = image.getchannel("L")
    is_grey = image.mode in ("1", "L", "LA", "La")
    mode = ("L" if is_grey else "RGB") + ("A" if image.has_transparency_data else "")
    if image.mode != mode:
        image = image.convert(mode)
    if mode == "L":
        return to_bytes(np.array(image)[None])[0]
    shape = (1, image.height, image.width)
    bands = [np.frombuffer(band.tobytes(), np.uint8).reshape(shape) for band in image.split()]
    return merge_channels(bands)[0]


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except _DECODER_ERRORS:  # Viewers show a picture with broken metadata as it is stored.
        return 1


@contextmanager
def _decoding() -> Iterator[None]:
    """Put our size limit in place of Pillow's, and our errors in place of its errors and warnings.

    Both settings are process-wide, so the last thread to leave restores them.
    """
    with _settings_lock:
        if not _decoders:
            _settings.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", module=r"PIL\.")
            if (Image.MAX_IMAGE_PIXELS or MAX_PIXELS) < MAX_PIXELS:
                _settings.callback(setattr, Image, "MAX_IMAGE_PIXELS", Image.MAX_IMAGE_PIXELS)
                Image.MAX_IMAGE_PIXELS = MAX_PIXELS
        _decoders.append(None)
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"is past the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except _DECODER_ERRORS as error:
        raise InputError(f"is truncated or damaged: {' '.join(str(error).split())}") from error
    finally:
        with _settings_lock:
            _decoders.pop()
            if not _decoders:
                _settings.close()
