"""Find out what form a data set has, and load it."""

import os
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from glyphwise.datasets import (
    arff_files,
    class_folders,
    idx,
    label_tables,
    npz,
    openml,
    pixel_tables,
    sheets,
    transcribed_pages,
    transcripts,
)
from glyphwise.datasets.dataset import Dataset, Kind
from glyphwise.datasets.projects import samples as project_samples
from glyphwise.datasets.source import Source, join_named
from glyphwise.errors import InputError
from glyphwise.inputs.finding import walk

# Each gives None for a source that is not of its form. The first to answer wins, so forms
# that state their labels come before those that imply them.
FORMS: tuple[Callable[[Source], Dataset | None], ...] = (
    project_samples.load,
    label_tables.load,
    transcribed_pages.load,
    transcripts.load,
    idx.load,
    sheets.load,
    class_folders.load,
    npz.load,
    arff_files.load,
    pixel_tables.load,
)


def load_dataset(*sources: str | os.PathLike[str], kind: Kind | None = None) -> Dataset:
    """Load one data set, or join several.

    Parameters
    ----------
    *sources : path or "openml:NAME"
        Class folders; a labels.csv or .xlsx, or its folder; images with NAME.gt.txt; PAGE or
        ALTO; .npz; IDX; CSV or ARFF of pixels; a workbench project. If only some have splits,
        the others join the training part.
    kind : {"glyphs", "lines"}, optional
        What the samples are, and so what to cut from PAGE and ALTO files that outline both.

    Returns
    -------
    dataset : Dataset
        Never empty. Samples that could not be loaded are named in `skipped`.

    Raises
    ------
    InputError
        If a source is missing, of no known form, too large for memory or has no usable sample.
    """
    if not sources:
        raise InputError("name at least one data set")
    if kind not in (None, "glyphs", "lines"):
        raise InputError(f"kind must be 'glyphs' or 'lines', got {kind!r}")
    parts = [_load_one(os.fspath(source), kind) for source in sources]
    unlabelled = [part.name for part in parts if not part.labels[0]]
    if unlabelled and any(part.writers is None for part in parts):
        raise InputError(f"{unlabelled[0]}: has only writers, and the other data has none")
    named = [(Path(Path(source).name), part) for source, part in zip(sources, parts, strict=True)]
    dataset = join_named(named, " + ".join(part.name for part in parts))
    holds_nothing_out = dataset.splits is None or (dataset.splits == "train").all()
    return replace(
        dataset, splits=None if holds_nothing_out else dataset.splits, kind=kind or dataset.kind
    )


def _load_one(name: str, kind: Kind | None) -> Dataset:
    try:
        dataset = openml.load(name) if name.startswith(openml.PREFIX) else _load_path(name, kind)
    except MemoryError as error:
        raise InputError(f"{name}: does not fit in memory; use a part of it") from error
    except (EOFError, zlib.error) as error:
        raise InputError(f"{name}: is truncated or damaged: {error}") from error
    except OSError as error:
        raise InputError(f"{error.filename or name}: {error.strerror or error}") from error
    if len(dataset) == 0:
        cause = (
            f"; {len(dataset.skipped)} skipped, first {dataset.skipped[0]}"
            if dataset.skipped
            else ""
        )
        raise InputError(f"{name}: has no usable sample{cause}")
    return dataset


def _load_path(name: str, kind: Kind | None) -> Dataset:
    path = Path(name)
    if not name or not path.exists():
        raise InputError(f"{name}: no such file or folder")
    if path.is_file() and path.stat().st_size == 0:
        raise InputError(f"{name}: is empty")
    source = Source(path, list(walk(path)) if path.is_dir() else [str(path)], path.is_dir(), kind)
    for form in FORMS:
        if (dataset := form(source)) is not None:
            return dataset
    if source.is_folder and source.images:
        raise InputError(
            f"{name}: its images have no labels; put them in a folder for each class, "
            "list them in labels.csv, or put NAME.gt.txt beside each"
        )
    if source.images or source.ending(".gt.txt"):
        raise InputError(f"{name}: is one sample, not a data set; name the folder of the set")
    if source.ending(".xls", ".ods", ".numbers"):
        raise InputError(f"{name}: this kind of spreadsheet is not read; save it as .xlsx")
    if source.ending(".zip", ".tar", ".tar.gz", ".tgz", ".7z", ".rar"):
        raise InputError(f"{name}: archives are not read; unpack the data first")
    raise InputError(
        f"{name}: is no known form of data set (class folders, labels.csv or .xlsx, NAME.gt.txt, "
        "PAGE, ALTO, .npz, IDX, CSV or ARFF of pixels)"
    )
