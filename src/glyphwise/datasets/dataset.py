"""The data set, and how several become one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.sample_names import SampleNames
from glyphwise.errors import InputError

Kind = Literal["glyphs", "lines"]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Dataset:
    """Labelled images.

    Attributes
    ----------
    name : str
    images : ndarray of uint8, shape (n, h, w), or list of 2-D ndarray of uint8
    labels : ndarray of str, shape (n,)
        In NFC. All empty in a set that names only writers.
    writers : ndarray of str, shape (n,), or None
        Empty for a sample whose writer is not known.
    splits : ndarray of "train", "test" and "validation", shape (n,), or None
    sources : sequence of str
        Where each sample came from, such as its file or "mnist.npz[17]".
    skipped : tuple of str
        "what: why" for each sample that was left out.
    kind : {"glyphs", "lines"} or None
        What the samples are, if the form or the caller said so. `sample_kind` always answers.
    """

    name: str
    images: np.ndarray | list[np.ndarray]
    labels: np.ndarray
    writers: np.ndarray | None = None
    splits: np.ndarray | None = None
    sources: Sequence[str] = ()
    skipped: tuple[str, ...] = ()
    kind: Kind | None = None

    def __post_init__(self) -> None:
        if len(self.sources) == 0:
            names = SampleNames.numbered(f"{self.name}[", np.arange(len(self)), "]")
            object.__setattr__(self, "sources", names)
        for field in ("labels", "writers", "splits", "sources"):
            values = getattr(self, field)
            if values is not None and len(values) != len(self):
                raise InputError(f"{self.name}: has {len(self)} images but {len(values)} {field}")

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} samples, {len(self.skipped)} skipped>"

    @property
    def groups(self) -> np.ndarray | None:
        """Number the writers for `fit(groups=)`; a sample without one is a group by itself."""
        if self.writers is None:
            return None
        names, groups = np.unique(self.writers, return_inverse=True)
        return np.where(self.writers == "", len(names) + np.arange(len(self)), groups)

    def take(self, indices: ArrayLike | slice) -> Dataset:
        """Select samples by their positions, a boolean mask or a slice."""
        chosen = indices if isinstance(indices, slice) else np.asarray(indices)
        if isinstance(chosen, np.ndarray) and chosen.size == 0:
            chosen = chosen.astype(int)
        rows, images = np.arange(len(self))[chosen], self.images
        return replace(
            self,
            images=images[chosen] if isinstance(images, np.ndarray) else [images[i] for i in rows],
            labels=self.labels[rows],
            writers=None if self.writers is None else self.writers[rows],
            splits=None if self.splits is None else self.splits[rows],
            sources=SampleNames.of(self.sources).take(rows),
        )

    def training_part(self) -> Dataset:
        """Give the samples marked "train", or all of a set that has no splits."""
        return self._first_of("train")

    def test_part(self) -> Dataset:
        """Give those marked "test", failing that "validation", or all of a set without splits."""
        return self._first_of("test", "validation")

    def _first_of(self, *splits: str) -> Dataset:
        if self.splits is None:
            return self
        for split in splits:
            if (chosen := self.splits == split).any():
                return self.take(chosen)
        raise InputError(f"{self.name}: has no samples marked {splits[0]!r}")


def join(parts: Sequence[Dataset], name: str) -> Dataset:
    """Put sets end to end. Where only some have splits, the others are training data."""
    filled = [part for part in parts if len(part)] or parts[:1]
    skipped = tuple(reason for part in parts for reason in part.skipped)
    if len(filled) == 1:
        return replace(filled[0], name=name, skipped=skipped)
    stacks = [part.images for part in filled if isinstance(part.images, np.ndarray)]
    images: np.ndarray | list[np.ndarray]
    if len(stacks) == len(filled) and len({stack.shape[1:] for stack in stacks}) == 1:
        check_fits(name, sum(stack.nbytes for stack in stacks))
        images = np.concatenate(stacks)
    else:
        images = [image for part in filled for image in part.images]
    kinds = {part.kind for part in filled}
    return Dataset(
        name,
        images,
        np.concatenate([part.labels for part in filled]),
        _joined_column(filled, "writers", ""),
        _joined_column(filled, "splits", "train"),
        SampleNames.joined(part.sources for part in filled),
        skipped,
        kinds.pop() if len(kinds) == 1 else None,
    )


def _joined_column(parts: Sequence[Dataset], field: str, default: str) -> np.ndarray | None:
    columns = [(getattr(part, field), len(part)) for part in parts]
    if all(column is None for column, _ in columns):
        return None
    return np.concatenate([np.full(n, default) if c is None else c for c, n in columns])
