"""Data sets on OpenML, fetched and cached by scikit-learn."""

from http.client import HTTPException
from importlib.util import find_spec

import numpy as np

from glyphwise.datasets.assembly import assemble, grey_samples
from glyphwise.datasets.dataset import Dataset
from glyphwise.errors import InputError
from glyphwise.progress import task

PREFIX = "openml:"

# OpenML keeps no splits, but here the usual training part comes first.
_TRAINING_COUNTS = {"mnist_784": 60_000}


def load(name: str) -> Dataset:
    from sklearn.datasets import fetch_openml

    wanted = name.removeprefix(PREFIX)
    if not wanted:
        raise InputError(f"{name} needs a data set's name or number, such as {PREFIX}mnist_784")
    key = {"data_id": int(wanted)} if wanted.isdecimal() else {"name": wanted}
    parser = "pandas" if find_spec("pandas") else "liac-arff"
    try:
        with task(f"Fetching {name}"):
            fetched = fetch_openml(**key, as_frame=False, parser=parser)
    except (OSError, ValueError, HTTPException) as error:
        raise InputError(f"{name}: cannot be fetched: {' '.join(str(error).split())}") from error
    if fetched.target is None or np.ndim(fetched.target) != 1:
        raise InputError(f"{name}: has no single column of labels")
    pixels = fetched.data.toarray() if hasattr(fetched.data, "toarray") else fetched.data
    count = _TRAINING_COUNTS.get(fetched.details["name"])
    splits = np.where(np.arange(len(pixels)) < count, "train", "test") if count else None
    return assemble(name, grey_samples(name, pixels), fetched.target, splits=splits)
