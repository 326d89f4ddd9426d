"""Writing by known hands, from a folder per writer or any data set that names its writers."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from glyphwise.datasets import Dataset, load_dataset
from glyphwise.datasets.folder_names import folder_to_label
from glyphwise.datasets.splits import split_named
from glyphwise.datasets.tables import TABLE_SUFFIXES
from glyphwise.errors import InputError
from glyphwise.inputs import find_images
from glyphwise.inputs.finding import is_image_name, walk
from glyphwise.writers.background import Background
from glyphwise.writers.enrolling import as_names
from glyphwise.writers.model import samples_for
from glyphwise.writers.questioning import open_samples
from glyphwise.writers.samples import Sample


class Item(NamedTuple):
    """An image, or a file that is opened only when it is needed."""

    image: Path | np.ndarray
    source: str
    writer: str
    split: str | None = None
    label: str = ""

    @property
    def folder(self) -> str:
        return os.path.dirname(self.source)  # noqa: PTH120 - a source need not be a path.


@dataclass(frozen=True)
class Corpus:
    """`skipped` has "what: why" for each sample that was left out."""

    name: str
    items: Sequence[Item]
    skipped: Sequence[str] = ()

    @classmethod
    def of(cls, dataset: Dataset) -> Corpus:
        if dataset.writers is None:
            raise InputError(
                f"{dataset.name}: names no writers; give it a writer column, "
                "or put each writer's images in a folder"
            )
        splits = [None] * len(dataset) if dataset.splits is None else dataset.splits.tolist()
        writers, labels = dataset.writers.tolist(), dataset.labels.tolist()
        columns = dataset.images, dataset.sources, writers, splits, labels
        items = [Item(*row) for row in zip(*columns, strict=True)]
        nameless = [f"{item.source}: has no writer" for item in items if not item.writer]
        named = [item for item in items if item.writer]
        return cls(dataset.name, named, [*dataset.skipped, *nameless])


def load_corpus(source: str | os.PathLike[str], writer: str | None = None) -> Corpus:
    """Find the writing in `source`. With a `writer`, it is any file or folder in that hand."""
    path = Path(source)
    if writer is not None:
        (name,) = as_names([writer])
        return Corpus(path.name, [Item(file, str(file), name) for file in find_images(path)])
    files = list(walk(path)) if path.is_dir() else []
    others = [file.lower() for file in files if not is_image_name(file)]
    found = _of_folders(path, files)
    if found.items and all(file.endswith((".txt", ".md")) for file in others):
        return found
    if not found.items and len(others) == 0 and (files or is_image_name(path.name)):
        raise InputError(
            f"{source}: put each writer's images in a folder, or enrol with --writer NAME"
        )
    dataset = load_dataset(source)
    has_table = any(file.endswith(TABLE_SUFFIXES) for file in others)
    is_plain = dataset.writers is None and found.items and not has_table
    return found if is_plain else Corpus.of(dataset)


def _of_folders(root: Path, files: list[str]) -> Corpus:
    items, skipped = [], []
    for file in map(Path, files):
        folders = file.relative_to(root).parts[:-1]
        split = split_named(folders[0]) if len(folders) > 1 else None
        if folders and is_image_name(file.name):
            (name,) = as_names([folder_to_label(folders[bool(split)])])
            items.append(Item(file, str(file), name, split))
        elif is_image_name(file.name):
            skipped.append(f"{file}: is in no writer's folder")
        elif folders and not file.name.endswith(".txt"):
            skipped.append(f"{file}: is not named like an image")
    return Corpus(root.resolve().name, items, skipped)


def examine(
    items: Sequence[Item], method: str, background: Background
) -> tuple[list[Item], list[Sample], list[str]]:
    """Give the items that hold writing, their samples, and "what: why" for the others."""
    files = [at for at, item in enumerate(items) if isinstance(item.image, Path)]
    arrays = [at for at, item in enumerate(items) if not isinstance(item.image, Path)]
    opened = open_samples([Path(items[at].source) for at in files], method, background)
    found: dict[int, Any] = dict(zip(files, opened, strict=True))
    if arrays:
        images = [items[at].image for at in arrays]
        found.update(zip(arrays, samples_for(images, method, background), strict=True))
    for at, sample in found.items():
        if isinstance(sample, Sample) and not len(sample.glyphs):
            found[at] = f"{items[at].source}: no writing was found"
    kept = [at for at in range(len(items)) if isinstance(found[at], Sample)]
    faults = [str(fault) for fault in found.values() if not isinstance(fault, Sample)]
    return [items[at] for at in kept], [found[at] for at in kept], faults
