"""The samples that methods are compared on, be they glyphs or rows of features."""

import hashlib
import math
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from glyphwise.classifiers.folds import ranks_in_class
from glyphwise.datasets import Dataset, load_dataset, sample_kind
from glyphwise.datasets.assembly import assemble
from glyphwise.datasets.feature_files import holds_features
from glyphwise.datasets.feature_tables import FeatureSet, load_feature_table
from glyphwise.datasets.tables import TABLE_SUFFIXES
from glyphwise.errors import InputError
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.inputs import as_grey_images
from glyphwise.recognition.exemplars import fingerprints
from glyphwise.recognition.labels import encode_labels

KINDS = ("glyphs", "features")
# With so many rows for each that the columns could form, equal rows are chance and not copies.
_CROWDED = 10


@dataclass(frozen=True, eq=False)
class Study:
    """Samples with their `classes` numbered as `targets`. Copies have equal `marks`."""

    samples: Dataset
    classes: tuple[str, ...]
    targets: np.ndarray
    marks: np.ndarray

    @classmethod
    def of(cls, samples: Dataset) -> Study:
        classes, _, targets = encode_labels(samples.labels, None)
        if isinstance(samples, FeatureSet):
            # Adding zero makes -0.0 into 0.0, and NaN has many spellings too.
            rows = np.nan_to_num(samples.values, nan=np.inf) + np.float32(0)
            marks = fingerprints(np.ascontiguousarray(rows))
            possible = math.prod(len(np.unique(column)) for column in rows.T)
            if 1 < possible <= len(rows) // _CROWDED:
                marks = np.arange(len(rows))
        else:
            tiles = ink_tiles(samples.images)
            # Boxes that were left empty are no copies, and must not link their writers.
            marks = np.where(tiles.any(axis=(1, 2)), fingerprints(tiles), np.arange(len(tiles)))
        return cls(samples, classes, targets, marks)

    @property
    def kind(self) -> str:
        return KINDS[isinstance(self.samples, FeatureSet)]

    @cached_property
    def digest(self) -> str:
        """A hash of all that a method can see."""
        digest = hashlib.sha256(repr(getattr(self.samples, "columns", None)).encode())
        for array in (self.targets, *self.samples.images):
            digest.update(f"{array.dtype}{array.shape}".encode() + array.tobytes())
        return digest.hexdigest()


def gather(
    data: Any,
    labels: ArrayLike | None = None,
    writers: ArrayLike | None = None,
    *,
    kind: str | None = None,
    label: str | None = None,
    writer: str | None = None,
) -> Dataset:
    """Give the samples of a path, a data set, or arrays with their `labels`."""
    if kind not in (None, *KINDS):
        raise InputError(f"kind must be 'glyphs' or 'features', not {kind!r}")
    if isinstance(data, str | os.PathLike | Dataset):
        if labels is not None or writers is not None:
            raise InputError("a data set brings its own labels and writers")
    elif labels is None:
        raise InputError("arrays of samples need their labels")
    else:
        classes, hands = [None if each is None else np.ravel(each) for each in (labels, writers)]
        data = data.toarray() if issparse(data) else data
        dimensions = getattr(data, "ndim", None) or 1 + np.ndim(next(iter(data), ()))
        if kind == "features" or (kind is None and dimensions == 2):
            try:
                rows = np.asarray(data, float)
            except (TypeError, ValueError) as error:
                raise InputError("rows of features must be numbers, as many in each") from error
            return FeatureSet.of(assemble("the rows", rows, classes, hands))
        return assemble("the images", as_grey_images(data), classes, hands)
    if not isinstance(data, Dataset):
        if kind == "features" or (kind is None and (label or writer or holds_features(data))):
            return load_feature_table(data, label, writer)
        if label or writer:
            raise InputError("--label and --writer name columns of a table of features, not glyphs")
        try:
            data = load_dataset(data, kind="glyphs" if kind else None)
        except InputError as error:
            if kind or not (str(data).lower().endswith(TABLE_SUFFIXES) and Path(data).is_file()):
                raise
            raise InputError(f"{error}; if its rows are features, pass --kind features") from error
    if not kind and not isinstance(data, FeatureSet) and sample_kind(data) == "lines":
        raise InputError(
            f"{data.name}: holds transcribed lines, and methods are compared on single glyphs; "
            "if each label names one glyph, pass --kind glyphs"
        )
    return data


def subsample(samples: Dataset, count: int | None, seed: int) -> Dataset:
    """Draw `count` samples, so that the classes keep their shares."""
    if count is None or count >= len(samples):
        return samples
    _, targets, sizes = np.unique(samples.labels, return_inverse=True, return_counts=True)
    turns = (ranks_in_class(targets, np.random.default_rng(seed)) + 0.5) / sizes[targets]
    return samples.take(np.sort(np.argsort(turns, kind="stable")[:count]))
