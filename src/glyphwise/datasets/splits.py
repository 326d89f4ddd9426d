"""Recognise training, test and validation parts by their names."""

import re
from collections.abc import Iterable
from pathlib import PurePath

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("test", "testing", "t10k"), "test"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
}

_FILLER = re.compile(r"[\s_.-]*(data ?set|data|set|images?|samples?|split)$")


def split_named(name: str) -> str | None:
    """Give the split that a whole name such as "Train" or "test_set" stands for."""
    return SPLIT_NAMES.get(_FILLER.sub("", name.strip().lower()))


def splits_of_parts(names: Iterable[PurePath]) -> list[str | None]:
    """Give the split of each file of one set, from its name or else from its folders.

    Names count only if they set some parts apart for training and others not.
    """
    found = []
    for name in names:
        words = [*re.split(r"[\W_]+", name.name), *reversed(name.parent.parts)]
        found.append(next(filter(None, map(split_named, words)), None))
    return found if "train" in found and len(set(found)) > 1 else [None] * len(found)


def splits_of_folders(files: Iterable[PurePath]) -> list[str | None]:
    """Give the split of each sample from the outermost of its folders that names one."""
    return [next(filter(None, map(split_named, file.parent.parts)), None) for file in files]
