"""Compiled kernels, and the one way that work is spread over cores.

Kernels are serial and release the GIL; threads run them side by side. numba's own threading
layers are not used, because each of them fails under either fork or concurrent callers.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from glyphwise import progress

# Reordering sums lets loops vectorise. NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def fork_safe_lock() -> threading.RLock:
    """Give a re-entrant lock that a fork waits for, so that no child is born with it held."""
    lock = threading.RLock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock


_worker = threading.local()
_blas_lock = fork_safe_lock()
_blas_limits: list[Any] = []


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on first use, and keep the result on disk where that is possible.

    The cache does not notice edits to another file, so a kernel calls only those of its own file.
    """
    from numba import njit

    options: dict[str, Any] = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # No cache folder is writable.
        return njit(**options)(function)


def core_count() -> int:
    """Count the cores to use: those open to this process, or fewer if OMP_NUM_THREADS says so."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores or 1, int(wanted))) if wanted.isdecimal() else cores or 1


def map_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], description: str | None = None
) -> list[Result]:
    """Apply `function` to every item on all cores, and return the results in order.

    BLAS keeps to one thread meanwhile, and a nested call runs in the thread that made it.
    With a `description`, the work is reported as a progress task.
    """
    items = list(items)
    if not description:
        return _map(function, items, lambda steps: None)
    with progress.task(description, len(items)) as advance:
        return _map(function, items, advance)


def map_blocks[Result](
    function: Callable[[slice], Result], length: int, block: int, description: str | None = None
) -> list[Result]:
    """Apply `function` to the slices of size `block` that cover `range(length)`, on all cores."""
    slices = [slice(start, min(start + block, length)) for start in range(0, length, block)]
    return map_threads(function, slices, description)


def _map[Item, Result](
    function: Callable[[Item], Result], items: list[Item], advance: progress.Advance
) -> list[Result]:
    def run(item: Item) -> Result:
        result = function(item)
        advance(1)
        return result

    workers = min(core_count(), len(items))
    if workers < 2 or getattr(_worker, "busy", False):
        return [run(item) for item in items]
    # A pool per call leaves no threads behind for a fork to lose.
    with single_blas_thread():
        pool = ThreadPoolExecutor(workers, initializer=lambda: setattr(_worker, "busy", True))
        try:
            return list(pool.map(run, items))
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def single_blas_thread() -> Iterator[None]:
    """Keep BLAS to one thread. The limit is process-wide, so the last caller to leave lifts it."""
    with _blas_lock:
        _blas_limits.append(_blas_limits[0] if _blas_limits else _blas().limit(limits=1))
    try:
        yield
    finally:
        with _blas_lock:
            limit = _blas_limits.pop()
            if not _blas_limits:
                limit.restore_original_limits()


def _blas() -> ThreadpoolController:
    # scipy and OpenCV each bring a BLAS of their own when they are imported.
    return _find_blas("scipy.linalg" in sys.modules, "cv2" in sys.modules)


@cache
def _find_blas(*loaded: bool) -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
