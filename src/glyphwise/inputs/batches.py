"""Convert the batches that estimators are given."""

import itertools
import math
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import Image

from glyphwise.errors import InputError
from glyphwise.inputs.arrays import MAX_CHANNELS, as_numbers, grey_stack
from glyphwise.inputs.pages import as_grey
from glyphwise.inputs.pillow_guard import pillow_settings

_SINGLE = "expected a batch of images, got {}; for one image, pass [image]"
# A square array narrower than this is one image, not a batch of flattened tiny ones.
_SMALLEST_FLAT_IMAGE = 8 * 8
_BLOCK, _SMALL_PIXELS = 256, 256 * 256
_BYTE = np.dtype(np.uint8)


def as_grey_images(images: Any) -> np.ndarray | list[np.ndarray]:
    """Convert a batch of images to grey bytes, each as `as_grey` would.

    Parameters
    ----------
    images : array, DataFrame or iterable
        An (n, h, w) or (n, h, w, channels) array; (n, side * side) rows of square images; or
        arrays, PIL images and paths of any sizes.

    Returns
    -------
    grey : ndarray of uint8, shape (n, h, w), or list of 2-D ndarray of uint8
        An array for an array or rows, not copied if it needed no change; otherwise a list.
    """
    if isinstance(images, str | os.PathLike):
        raise InputError(_SINGLE.format(f"the single path {images}"))
    if isinstance(images, Image.Image):
        raise InputError(_SINGLE.format("a single PIL image"))
    if hasattr(images, "toarray"):
        images = images.toarray()
    if hasattr(images, "__array__"):
        images = np.asarray(images)
        if images.dtype.kind not in "OU" or images.ndim != 1:
            return _from_array(as_numbers(images))
    elif not isinstance(images, Iterable):
        raise InputError(f"expected a batch of images, got {type(images).__name__}")
    items = list(images)
    if items and all(_is_flat(item) for item in items):
        return _from_array(as_numbers(items))
    with pillow_settings:
        for start in range(0, len(items), _BLOCK):
            if not _need_no_change(block := items[start : start + _BLOCK]):
                items[start : start + _BLOCK] = map(_from_item, block, itertools.count(start))
    return items


def _need_no_change(items: list[Any]) -> bool:
    """Check small images together: a numpy call for each would cost more than all its pixels."""
    sizes = [
        item.size
        if type(item) is np.ndarray
        and item.dtype == _BYTE
        and item.ndim == 2
        and item.flags.c_contiguous
        else 0
        for item in items
    ]
    if min(sizes) == 0 or max(sizes) > _SMALL_PIXELS:
        return False
    pixels = np.frombuffer(b"".join(items), np.uint8)
    return 1 not in np.maximum.reduceat(pixels, np.cumsum(sizes) - sizes)


def _is_flat(item: object) -> bool:
    if isinstance(item, list | tuple):
        return bool(item) and np.isscalar(item[0])
    return getattr(item, "ndim", None) == 1


def _from_item(item: Any, index: int) -> np.ndarray:
    try:
        return as_grey(item)
    except InputError as error:
        if isinstance(item, str | os.PathLike):
            raise
        raise InputError(f"image {index}: {error}") from error


def _from_array(images: np.ndarray) -> np.ndarray:
    shape = images.shape
    if images.ndim == 2:
        side = math.isqrt(shape[1])
        if side < 2 or side * side != shape[1] or shape[0] == shape[1] < _SMALLEST_FLAT_IMAGE:
            raise InputError(
                _SINGLE.format(f"the shape {shape}, which is not rows of flattened square images")
            )
        return grey_stack(images.reshape(-1, side, side))
    if images.ndim == 3 and shape[2] in (1, 3, 4) and min(shape[:2]) > 2 * MAX_CHANNELS:
        raise InputError(_SINGLE.format(f"the shape {shape} of a single image with channels"))
    if images.ndim == 4 and shape[1] <= MAX_CHANNELS < shape[3]:  # As PyTorch lays them out.
        images = np.moveaxis(images, 1, 3)
    if images.ndim not in (3, 4) or (images.ndim == 4 and images.shape[3] > MAX_CHANNELS):
        raise InputError(
            f"images must have the shape (n, h, w), (n, h, w, channels) or (n, pixels), got {shape}"
        )
    return grey_stack(images)
