"""Let separate fits on the same rows use one Gram matrix."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from glyphwise.classifiers.predictors import Kernel
from glyphwise.classifiers.svm.libsvm import gram_matrix

_MOST_BYTES = 2**28


class _Entry(NamedTuple):
    kernel: Kernel
    rows: np.ndarray
    gram: np.ndarray
    seconds: float


@dataclass
class GramStore:
    """The latest matrices, and the CPU seconds that using them again has saved."""

    entries: list[_Entry] = field(default_factory=list)
    saved_seconds: float = 0.0


_store: ContextVar[GramStore | None] = ContextVar("grams", default=None)


@contextmanager
def sharing_grams() -> Iterator[GramStore]:
    """Share Gram matrices among the fits that this thread makes inside the block."""
    token = _store.set(store := GramStore())
    try:
        yield store
    finally:
        _store.reset(token)


def shared_gram(kernel: Kernel, rows: np.ndarray) -> np.ndarray:
    """Give `gram_matrix`, which the caller must leave unchanged."""
    if (store := _store.get()) is None:
        return gram_matrix(kernel, rows)
    for entry in store.entries:
        if entry.kernel == kernel and np.array_equal(entry.rows, rows):
            store.saved_seconds += entry.seconds
            return entry.gram
    start = time.thread_time()
    gram = gram_matrix(kernel, rows)
    store.entries.append(_Entry(kernel, rows.copy(), gram, time.thread_time() - start))
    while sum(entry.gram.nbytes + entry.rows.nbytes for entry in store.entries) > _MOST_BYTES:
        del store.entries[0]
    return gram
