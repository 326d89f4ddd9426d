"""A file or folder that is to be loaded."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from glyphwise.datasets.dataset import Dataset, Kind, join
from glyphwise.datasets.splits import splits_of_parts
from glyphwise.inputs.finding import is_image_name


@dataclass(frozen=True)
class Source:
    """What the user named, the files in it (itself, for a file), and the kind asked for."""

    path: Path
    files: Sequence[str]
    is_folder: bool
    kind: Kind | None

    @property
    def name(self) -> str:
        return Path(os.path.abspath(self.path)).name  # noqa: PTH100 - a link keeps its own name.

    @cached_property
    def images(self) -> list[str]:
        return [file for file in self.files if is_image_name(file)]

    def ending(self, *suffixes: str) -> list[Path]:
        return [Path(file) for file in self.files if file.lower().endswith(suffixes)]

    def relative(self, file: str | Path) -> Path:
        return Path(file).relative_to(self.path if self.is_folder else self.path.parent)

    def joined(self, parts: Sequence[tuple[Path, Dataset]]) -> Dataset:
        return join_named([(self.relative(path), part) for path, part in parts], self.name)


def join_named(parts: Sequence[tuple[Path, Dataset]], name: str) -> Dataset:
    """Join sets. Names such as train.csv and test.csv give splits to those that have none."""
    splits = splits_of_parts(path for path, _ in parts)
    marked = [
        replace(part, splits=np.full(len(part), split)) if split and part.splits is None else part
        for (_, part), split in zip(parts, splits, strict=True)
    ]
    return join(marked, name)
