"""Turn arrays of pixels into grey bytes."""

import numpy as np

from glyphwise.errors import InputError
from glyphwise.inputs.colour import merge_channels
from glyphwise.inputs.levels import to_bytes
from glyphwise.inputs.limits import check_size

MAX_CHANNELS = 4
_BLOCK_VALUES = 1 << 18


def grey_array(image: object) -> np.ndarray:
    """Convert one (h, w) or (h, w, channels) array."""
    pixels = as_numbers(image)
    if not pixels.ndim:
        raise InputError(f"expected a path, a PIL image or an array, got {type(image).__name__}")
    if pixels.ndim not in (2, 3) or (pixels.ndim == 3 and pixels.shape[2] > MAX_CHANNELS):
        raise InputError(
            f"an image must have the shape (h, w) or (h, w, 1 to 4 channels), got {pixels.shape}"
        )
    return grey_stack(pixels[None])[0]


def as_numbers(pixels: object) -> np.ndarray:
    try:
        array = np.asarray(pixels)
        return array.astype(float) if array.dtype == object and array.ndim else array
    except (TypeError, ValueError) as error:
        raise InputError(f"pixels must be numbers in rows of one length: {error}") from error


def grey_stack(images: np.ndarray) -> np.ndarray:
    """Convert an (n, h, w) or (n, h, w, channels) array, each image by itself."""
    if 0 in images.shape[1:]:
        raise InputError(f"an image must not be empty, got the shape {images.shape[1:]}")
    check_size(images.shape[2], images.shape[1])
    if images.ndim == 3 and images.dtype == np.uint8:
        return np.ascontiguousarray(to_bytes(images))
    grey = np.empty(images.shape[:3], np.uint8)
    step = max(1, _BLOCK_VALUES // (images.shape[1] * images.shape[2]))
    for start in range(0, len(images), step):
        block = np.expand_dims(images, 3) if images.ndim == 3 else images
        block = block[start : start + step]
        # Alpha is scaled apart from the colours, which may be all black or have another range.
        colour_count = 3 if block.shape[3] >= 3 else 1
        parts = [part for part in np.split(block, [colour_count], axis=3) if part.size]
        channels = [channel for part in parts for channel in np.moveaxis(to_bytes(part), 3, 0)]
        grey[start : start + step] = merge_channels(channels)
    return grey
