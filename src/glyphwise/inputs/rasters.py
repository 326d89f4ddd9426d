"""Decode image files with Pillow."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from glyphwise.errors import InputError
from glyphwise.inputs.arrays import grey_array
from glyphwise.inputs.colour import merge_channels
from glyphwise.inputs.levels import to_bytes
from glyphwise.inputs.limits import MAX_PAGES, check_page_count, check_size
from glyphwise.inputs.pillow_guard import DECODER_ERRORS, decoding

# Left to itself Pillow tries every format, and hands PostScript to Ghostscript.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "JPEG2000")
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8")
_UNKNOWN = "is not an image in a known format (PNG, JPEG, BMP, TIFF, WebP, HEIC, PDF)"
_ORIENTED_BY = frozenset(("exif", "Raw profile type exif", "xmp", "XML:com.adobe.xmp"))
_STRIP_PIXELS = 1 << 16
_THUMBNAIL_OR_MASK = 0b101  # Bits of TIFF's NewSubfileType.
# OpenCV's flip code for each EXIF orientation. Those from 5 on are transposed first.
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}


def open_image(stream: BinaryIO) -> Image.Image:
    """Read an image's header, and none of its pixels."""
    head = stream.read(12)
    stream.seek(0)
    with decoding:
        if head[4:8] == b"ftyp":
            from pillow_heif import HeifImageFile, is_supported

            if not is_supported(head):
                raise InputError(_UNKNOWN)
            return HeifImageFile(stream)
        try:
            return Image.open(stream, formats=_FORMATS)
        except UnidentifiedImageError as error:
            if head.startswith(_SIGNATURES):
                raise InputError("is truncated or damaged: its header cannot be read") from error
            raise InputError(_UNKNOWN) from error


def image_pages(image: Image.Image) -> Iterator[np.ndarray]:
    """Decode each page. Only TIFF has several: elsewhere further frames are previews or film."""
    if image.format != "TIFF":
        yield grey_image(image)
        return
    for frame in _tiff_frames(image):
        with decoding:
            image.seek(frame)
        yield grey_image(image)


def grey_image(image: Image.Image) -> np.ndarray:
    """Decode the current frame, and turn it as its EXIF orientation says."""
    if image.format == "EPS":
        raise InputError("PostScript is not read; save it as PDF or PNG")
    check_size(*image.size)
    if 0 in image.size:
        raise InputError("an image must not be empty")
    with decoding:
        is_cut = _is_cut_to_bytes(image)
        image.load()
        grey = _grey_pixels(image)
        if is_cut:  # If a scanner used 12 of the 16 bits, what is left is nearly black.
            grey = grey_array(grey * np.uint16(257))
        orientation = _orientation(image)
    return _upright(grey, orientation)


def _upright(grey: np.ndarray, orientation: int) -> np.ndarray:
    if not 2 <= orientation <= 8:
        return grey
    import cv2

    grey = cv2.transpose(grey) if orientation >= 5 else grey
    return cv2.flip(grey, _FLIPS[orientation], grey) if orientation in _FLIPS else grey


def _tiff_frames(image: Image.Image) -> list[int]:
    frames = []
    with decoding, suppress(EOFError):
        # Pillow's own count would walk through any number of pages.
        for frame in range(2 * MAX_PAGES + 1):
            image.seek(frame)
            if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & _THUMBNAIL_OR_MASK:
                check_size(*image.size)
                frames.append(frame)
            check_page_count(max(len(frames), frame // 2 + 1))
    return frames or [0]


def _is_cut_to_bytes(image: Image.Image) -> bool:
    """Tell, before it is loaded, a 16-bit colour image, of which Pillow keeps the high bytes."""
    tiles = getattr(image, "tile", None)
    return image.mode == "RGB" and bool(tiles and ";16" in str(tiles[0].args))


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
        return to_bytes(_planes(image))[0]
    return merge_channels(list(_planes(image)[:, None]))[0]


def _planes(image: Image.Image) -> np.ndarray:
    """Copy out the bands in strips, so that Pillow's intermediate copies stay in cache."""
    (width, height), bands = image.size, image.getbands()
    planes = np.empty((len(bands), height, width), np.uint8)
    step = max(1, _STRIP_PIXELS // width)
    for top in range(0, height, step):
        strip = image.crop((0, top, width, min(height, top + step))) if step < height else image
        for index, band in enumerate(strip.split() if len(bands) > 1 else [strip]):
            pixels = np.frombuffer(band.tobytes(), np.uint8)
            planes[index, top : top + step] = pixels.reshape(-1, width)
    return planes


def _orientation(image: Image.Image) -> int:
    if _ORIENTED_BY.isdisjoint(image.info):  # Pillow has already turned a TIFF.
        return 1
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except DECODER_ERRORS:  # Viewers show a picture with broken metadata as it is stored.
        return 1
