"""Refuse a data set that would not fit in memory, before it is unpacked."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from glyphwise.errors import InputError

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def check_fits(what: object, byte_count: float) -> None:
    if byte_count > budget():
        raise InputError(
            f"{what}: unpacks to at least {byte_count / 1e9:,.1f} GB, past the limit of "
            f"{budget() / 1e9:,.1f} GB (half of this machine's memory); use a part of it"
        )


@cache
def budget() -> float:
    """Give half of the memory: taking the training part of a set copies it."""
    # Windows tells neither figure, but there an allocation that is too large fails at once.
    limits = [float("inf")]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for file in _CONTAINER_LIMITS:
        with suppress(ValueError, OSError):
            limits.append(int(Path(file).read_bytes()))
    return min(limits) / 2
