"""IDX files, in which MNIST, QMNIST and EMNIST are published."""

import gzip
import math
import re
import string
from pathlib import Path

import numpy as np

from glyphwise.datasets.assembly import assemble, grey_samples
from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.sample_names import SampleNames
from glyphwise.datasets.source import Source
from glyphwise.errors import InputError
from glyphwise.inputs.finding import is_image_name

_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_NAME = re.compile(
    r"(?P<part>.*?)(?P<role>images|labels)(?P<rest>.*?)[-._](idx\d?([-._]\w+?)?|ubyte)(\.gz)?",
    re.IGNORECASE,
)
_SPLIT = re.compile(r"(train|test|t10k)[-._]*$", re.IGNORECASE)
_MERGED = string.digits + string.ascii_uppercase + "abdefghnqrt"
_EMNIST_CLASSES = {
    "emnist-balanced-": _MERGED,
    "emnist-bymerge-": _MERGED,
    "emnist-byclass-": string.digits + string.ascii_uppercase + string.ascii_lowercase,
    "emnist-letters-": " " + string.ascii_uppercase,
}
_QMNIST_COLUMNS, _QMNIST_WRITER = 8, 2


def load(source: Source) -> Dataset | None:
    # A gzipped file and its unpacked copy are one part.
    parts = {
        (Path(file).parent, match["part"], match["rest"]): match
        for file in source.files
        if not is_image_name(file) and (match := _NAME.fullmatch(Path(file).name))
    }
    if not parts:
        return None
    if len(sets := sorted({_SPLIT.sub("", part) for _, part, _ in parts})) > 1:
        names = ", ".join(f"{name}*" for name in sets)
        raise InputError(f"{source.path}: holds several data sets ({names}); name the files of one")
    loaded = []
    for (folder, _, _), match in parts.items():
        images, labels = (_partner(folder, match, role) for role in ("images", "labels"))
        loaded.append((images, _load_pair(images, labels, sets[0])))
    return source.joined(loaded)


def _partner(folder: Path, known: re.Match[str], role: str) -> Path:
    if known["role"].lower() == role:
        return folder / known.string
    for file in sorted(folder.iterdir()):
        match = _NAME.fullmatch(file.name)
        is_same_part = match and match.group("part", "rest") == known.group("part", "rest")
        if match and is_same_part and match["role"].lower() == role:
            return file
    raise InputError(f"{folder / known.string}: has no {known['part']}{role} file beside it")


def _load_pair(images_file: Path, labels_file: Path, set_name: str) -> Dataset:
    images = grey_samples(images_file, _read_array(images_file))
    labels, writers = _read_array(labels_file), None
    if labels.shape[1:] == (_QMNIST_COLUMNS,):
        labels, writers = labels[:, 0], labels[:, _QMNIST_WRITER]
    if labels.ndim != 1:
        raise InputError(f"{labels_file}: expected one label an image, got {labels.shape}")
    if set_name.lower().startswith("emnist"):  # It stores columns first.
        images = np.ascontiguousarray(images.transpose(0, 2, 1))
    if classes := _classes(images_file.parent / f"{set_name}mapping.txt", set_name):
        if unknown := set(labels.tolist()) - classes.keys():
            raise InputError(f"{labels_file}: class {min(unknown)} is not in the mapping")
        labels = np.array([classes[label] for label in labels.tolist()])
    sources = SampleNames.numbered(f"{images_file.name}[", np.arange(len(images)), "]")
    return assemble(str(images_file), images, labels, writers, sources=sources)


def _classes(mapping: Path, set_name: str) -> dict[int, str]:
    """Read lines of a class number and its code points, of which the first names the class."""
    if not mapping.is_file():
        return dict(enumerate(_EMNIST_CLASSES.get(set_name.lower(), "")))
    try:
        rows = [line.split() for line in mapping.read_text(encoding="utf-8-sig").splitlines()]
        return {int(row[0]): chr(int(row[1])) for row in rows if row}
    except (ValueError, IndexError, OverflowError) as error:
        raise InputError(f"{mapping}: each line must hold a class and a code point") from error


def _read_array(path: Path) -> np.ndarray:
    with path.open("rb") as file:
        # Browsers unpack a download and leave its name, so the name is not trusted.
        stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        magic = stream.read(4)
        if len(magic) < 4 or magic[:2] != b"\0\0" or magic[2] not in _TYPES or not 0 < magic[3] < 5:
            raise InputError(f"{path}: is not an IDX file")
        header = stream.read(4 * magic[3])
        if len(header) < 4 * magic[3]:
            raise InputError(f"{path}: is truncated")
        shape, dtype = np.frombuffer(header, ">u4").tolist(), np.dtype(_TYPES[magic[2]])
        check_fits(path, math.prod(max(1, side) for side in shape) * dtype.itemsize)
        values = np.empty(math.prod(shape), dtype)
        if stream.readinto(values.view(np.uint8).data) < values.nbytes:
            raise InputError(f"{path}: is truncated")
        if stream.read(1):  # Reaching the end also makes gzip check its sum.
            raise InputError(f"{path}: holds more than its header says")
    return values.reshape(shape)
