"""A folder for each class, perhaps under train/ and test/."""

import os
import shutil
import uuid
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from PIL import Image

from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.folder_names import folder_to_label, label_to_folder
from glyphwise.datasets.image_files import Entry, load_files
from glyphwise.datasets.source import Source
from glyphwise.datasets.splits import split_named
from glyphwise.datasets.tables import TABLE_SUFFIXES
from glyphwise.errors import InputError
from glyphwise.inputs.finding import is_image_name
from glyphwise.progress import task

Folders = tuple[str, ...]


def load(source: Source) -> Dataset | None:
    if not (source.is_folder and source.images):
        return None
    parents = {file: os.path.dirname(file) for file in source.files}  # noqa: PTH120 - 5x faster.
    occupied = {parents[image] for image in source.images}
    folders = {parent: source.relative(parent).parts for parent in occupied}
    classes = _classes(set(folders.values()))
    labels = {label for label, _ in classes.values()} - {""}
    # A lone folder beside a table holds that table's images, and is not a class.
    if not labels or (len(labels) == 1 and source.ending(*TABLE_SUFFIXES)):
        return None
    entries, skipped = [], []
    for file, parent in parents.items():
        label, split = classes.get(folders.get(parent, ()), ("", None))
        if is_image_name(file) and label:
            entries.append(Entry(file, label, split=split))
        elif is_image_name(file):
            skipped.append(f"{file}: is in no class folder")
        elif label:
            skipped.append(f"{file}: is not named like an image")
    return replace(load_files(source.name, entries, skipped), kind="glyphs")


def _classes(folders: set[Folders]) -> dict[Folders, tuple[str, str | None]]:
    """Give the label and the split of each folder that holds images."""
    depth = _split_depth(folders)
    paths, splits = {}, {}
    for folder in folders:
        split = split_named(folder[depth]) if depth is not None and depth < len(folder) else None
        # Unpacked archives repeat a name, as in train/train/.
        paths[folder] = tuple(n for n in folder if not split or split_named(n) != split)
        splits[folder] = split
    # Folders that wrap every class are no part of a label.
    levels = zip(*(path[:-1] for path in paths.values() if len(path) > 1), strict=False)
    wrappers = tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))
    if any(len(path) == 1 and path != wrappers[:1] for path in paths.values()):
        wrappers = ()
    return {
        folder: ("/".join(map(folder_to_label, path[len(wrappers) :])), splits[folder])
        for folder, path in paths.items()
    }


def _split_depth(folders: set[Folders]) -> int | None:
    """Find the level of train/ and test/. Among other words, "train" is only a class."""
    for depth in range(max(map(len, folders))):
        level = [(split_named(f[depth]), len(f) > depth + 1) for f in folders if len(f) > depth]
        if all(split for split, _ in level) or ("train", True) in level:
            return depth
    return None


def save_class_folders(dataset: Dataset, folder: str | os.PathLike[str]) -> None:
    """Write the samples as PNG files in a folder for each class, under their splits if any.

    `folder` must be new or empty, and is filled whole or not at all. Writers are not kept.
    """
    target = Path(folder).resolve()
    names = {label: label_to_folder(label) for label in set(dataset.labels.tolist())}
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{folder}: already exists; name a new or empty folder")
        draft.mkdir(parents=True)
        with task(f"Saving {target.name}", len(dataset)) as advance:
            for index, (image, label) in enumerate(
                zip(dataset.images, dataset.labels, strict=True)
            ):
                split = "" if dataset.splits is None else dataset.splits[index]
                (draft / split / names[label]).mkdir(parents=True, exist_ok=True)
                Image.fromarray(image).save(draft / split / names[label] / f"{index:06}.png")
                advance(1)
        if target.exists():  # Someone may be standing in it, so it is filled and not replaced.
            for child in list(draft.iterdir()):
                child.rename(target / child.name)
        else:
            draft.rename(target)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror or error}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
