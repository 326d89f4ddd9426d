"""NumPy archives. Pickled arrays are never loaded."""

import math
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from glyphwise.datasets.assembly import assemble, grey_samples
from glyphwise.datasets.dataset import Dataset, join
from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.sample_names import SampleNames
from glyphwise.datasets.source import Source
from glyphwise.datasets.splits import SPLIT_NAMES
from glyphwise.errors import InputError

_ROLES = {
    **dict.fromkeys(("images", "image", "x", "data"), "images"),
    **dict.fromkeys(("labels", "label", "y", "target", "targets", "texts", "text"), "labels"),
    **dict.fromkeys(("writers", "writer"), "writers"),
    **dict.fromkeys(("splits", "split"), "splits"),
}


def load(source: Source) -> Dataset | None:
    files = source.ending(".npz")
    return source.joined([(file, _load_file(file)) for file in files]) if files else None


def _load_file(path: Path) -> Dataset:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = _members(path, archive.namelist())
            members = [member for part in parts.values() for member in part.values()]
            check_fits(path, sum(_byte_count(path, archive, member) for member in members))
            loaded = [_load_part(path, archive, split, part) for split, part in parts.items()]
    except InputError:
        raise
    except (zipfile.BadZipFile, ValueError, RuntimeError, SyntaxError, TokenError) as error:
        raise InputError(f"{path}: is not a whole .npz archive: {error}") from error
    return join(loaded, path.name)


def _members(path: Path, names: list[str]) -> dict[str, dict[str, str]]:
    """Sort the arrays by split and role: "x_train" holds the training images."""
    parts: dict[str, dict[str, str]] = {"": {}, "train": {}, "validation": {}, "test": {}}
    for name in names:
        words = re.split(r"[_\s-]", name.removesuffix(".npy").lower())
        split = next((SPLIT_NAMES[word] for word in words if word in SPLIT_NAMES), "")
        role = _ROLES.get("_".join(word for word in words if word not in SPLIT_NAMES))
        if role and parts[split].setdefault(role, name) != name:
            raise InputError(f"{path}: both {parts[split][role]} and {name} could be the {role}")
    parts = {split: part for split, part in parts.items() if "images" in part}
    if not any(part.keys() & {"labels", "writers"} for part in parts.values()):
        found = ", ".join(name.removesuffix(".npy") for name in names[:10]) or "none"
        raise InputError(
            f"{path}: needs the arrays images and labels, or x_train and y_train; it has {found}"
        )
    return parts


def _byte_count(path: Path, archive: zipfile.ZipFile, member: str) -> int:
    with archive.open(member) as stream:
        is_old = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError(
            f"{path}: {member} is pickled, which is unsafe to load; save numbers or plain strings"
        )
    return math.prod(shape) * max(1, dtype.itemsize)


def _load_part(path: Path, archive: zipfile.ZipFile, split: str, part: dict[str, str]) -> Dataset:
    key = part["images"].removesuffix(".npy")
    if not part.keys() & {"labels", "writers"}:
        return assemble(path.name, [], [], skipped=[f"{path} {key}: has no labels"])
    arrays = {}
    for role, member in part.items():
        with archive.open(member) as stream:
            arrays[role] = npy.read_array(stream, allow_pickle=False)
    images = grey_samples(path, arrays.pop("images"))
    columns = {role: _column(path, role, array) for role, array in arrays.items()}
    before = f"{path.name} {key}[" if split else f"{path.name}["
    dataset = assemble(
        str(path),
        images,
        columns.get("labels"),
        columns.get("writers"),
        columns.get("splits"),
        SampleNames.numbered(before, np.arange(len(images)), "]"),
    )
    return replace(dataset, splits=np.full(len(dataset), split)) if split else dataset


def _column(path: Path, role: str, array: np.ndarray) -> np.ndarray:
    if array.ndim == 1 or array.shape[1:] == (1,):
        return array.ravel()
    is_numeric = array.ndim == 2 and array.dtype.kind in "buif"
    if is_numeric and (np.count_nonzero(array, axis=1) == 1).all() and (array.sum(1) == 1).all():
        return array.argmax(axis=1)
    raise InputError(f"{path}: the {role} must be one an image, got the shape {array.shape}")
