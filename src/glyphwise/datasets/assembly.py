"""Make a data set from what a form has read: clean its text, and name what is left out."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.splits import split_named
from glyphwise.errors import InputError
from glyphwise.inputs import as_grey_images

Column = Sequence[Any] | np.ndarray

# Below this, rows of numbers are more likely features than pixels.
SMALLEST_SIDE = 5
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
# Pasting brings these along, above all in right-to-left text, and would make two classes of one.
_INVISIBLE = "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_SPREADSHEET_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")


def assemble(
    name: str,
    images: np.ndarray | list[np.ndarray],
    labels: Column | None,
    writers: Column | None = None,
    splits: Column | None = None,
    sources: Sequence[str] = (),
    skipped: Sequence[str] = (),
) -> Dataset:
    """Build a set, leaving out samples that lack a label or split that the others have."""
    dataset = Dataset(
        name,
        images,
        np.full(len(images), "") if labels is None else as_texts(labels),
        _unless_blank(writers),
        _unless_blank(splits),
        sources,
    )
    if dataset.writers is not None:
        _refuse_unfilled(name, dataset.writers)
    faults: dict[int, str] = {}
    if dataset.splits is not None:
        marked = _standard_splits(dataset.splits, dataset.sources)
        dataset = replace(dataset, splits=marked)
        faults |= dict.fromkeys(np.flatnonzero(marked == ""), "is in no split, as the others are")
    if labels is not None:
        faults |= dict.fromkeys(np.flatnonzero(dataset.labels == ""), "has no label")
        # No output format could hold such a label.
        garbled = [label for label in set(dataset.labels.tolist()) if _CONTROL.search(label)]
        is_garbled = np.isin(dataset.labels, garbled)
        faults |= dict.fromkeys(np.flatnonzero(is_garbled), "its label holds a control character")
        is_error = np.isin(dataset.labels, _SPREADSHEET_ERRORS)
        faults |= dict.fromkeys(np.flatnonzero(is_error), "its label is a spreadsheet's error")
    reasons = [f"{dataset.sources[index]}: {faults[index]}" for index in sorted(faults)]
    if faults:
        dataset = dataset.take(np.delete(np.arange(len(dataset)), list(faults)))
    return replace(dataset, skipped=(*skipped, *reasons))


def as_text(value: object) -> str:
    """Spell a label in NFC; a whole number has no decimal point, and NaN is blank."""
    if isinstance(value, bytes):
        value = value.decode()
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value) if value.is_integer() else value)
    return "" if value is None else unicodedata.normalize("NFC", str(value).strip(_INVISIBLE))


def as_texts(values: Column) -> np.ndarray:
    if isinstance(values, np.ndarray) and values.dtype != object:
        distinct, which = np.unique(values, return_inverse=True)
        return as_texts(list(distinct))[which]
    texts = [as_text(value) for value in values]
    # numpy gives every entry the room of the longest.
    check_fits("the labels", 4 * len(texts) * max(map(len, texts), default=0))
    return np.array(texts, dtype=str)


def grey_samples(name: object, pixels: np.ndarray) -> np.ndarray:
    """Convert a stack, or flat rows, of images that share one range."""
    if pixels.ndim == 2:
        side = pixel_side(name, pixels.shape[1])
        pixels = pixels.reshape(-1, side, side)
    if pixels.ndim < 3 or pixels.dtype.kind not in "buif":
        raise InputError(f"{name}: expected images, got {pixels.dtype} of shape {pixels.shape}")
    # Left to itself, a faint image among bright ones would be taken for one of a smaller range.
    if pixels.max(initial=0) > 16:
        pixels = compact(pixels)
    elif pixels.dtype == np.uint8:  # Bytes would be left as dark as they are.
        pixels = pixels.astype(np.int8)
    try:
        return np.asarray(as_grey_images(pixels))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def compact(pixels: np.ndarray) -> np.ndarray:
    """Store pixels as bytes if that loses nothing."""
    if pixels.dtype == np.uint8:
        return pixels
    with np.errstate(invalid="ignore"):
        small = pixels.astype(np.uint8)
    return small if np.array_equal(small, pixels) else pixels


def pixel_side(name: object, count: int) -> int:
    side = round(count**0.5)
    if side < SMALLEST_SIDE or side * side != count:
        raise InputError(
            f"{name}: {count} values a sample are not the pixels of a square image "
            f"of {SMALLEST_SIDE} x {SMALLEST_SIDE} or more"
        )
    return side


def _refuse_unfilled(name: str, writers: np.ndarray) -> None:
    """Merged cells lose all but their first row in CSV, which would put writers on both sides."""
    named = writers[writers != ""]
    if writers[0] and 1 < len(named) == len(set(named)) <= len(writers) / 2:
        raise InputError(f"{name}: names each writer on one row only; fill the writer in on each")


def _unless_blank(values: Column | None) -> np.ndarray | None:
    texts = as_texts(() if values is None else values)
    return texts if (texts != "").any() else None


def _standard_splits(splits: np.ndarray, sources: Sequence[str]) -> np.ndarray:
    names, first, which = np.unique(splits, return_index=True, return_inverse=True)
    standard = [split_named(name) for name in names]
    for name, split, index in zip(names.tolist(), standard, first, strict=True):
        if name and not split:
            raise InputError(f"{sources[index]}: split {name!r} is not train, test or validation")
    # People often mark only what they hold out.
    blank = "" if "train" in standard else "train"
    return np.array([split or blank for split in standard])[which]
