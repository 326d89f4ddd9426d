"""The one way that work is spread over the machines of a Dask cluster."""

import hashlib
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from glyphwise.errors import GlyphwiseError, InputError

_PATIENCE_SECONDS = 10


class WorkerCrash(GlyphwiseError):
    """An item during which one worker after another died."""


@cache
def code_digest() -> str:
    """Hash glyphwise's source, which tells two builds apart even under one version number."""
    digest, package = hashlib.sha256(), Path(__file__).parent
    for file in sorted(package.rglob("*.py"), key=Path.as_posix):
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def map_cluster[Shared, Item, Result](
    function: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item], address: str
) -> Iterator[tuple[int, Result | WorkerCrash]]:
    """Give the position and `function(shared, item)` of each item, as soon as it is done.

    `shared` travels to each worker once. The items of a worker that is lost go to the others.
    `address` is the scheduler's, and the workers must run the same glyphwise as the caller.
    """
    with _connected(address) as client:
        from distributed import KilledWorker, as_completed

        with warnings.catch_warnings():
            # Scattered data would be lost with its workers. As a task it stays with the scheduler.
            warnings.filterwarnings("ignore", "Sending large graph")
            held = client.submit(_Sealed.open, _Sealed(shared), pure=False)
            positions = {
                client.submit(_call, code_digest(), function, held, _Sealed(item), pure=False): at
                for at, item in enumerate(items)
            }
        for future in as_completed(positions, loop=client.loop):
            position = positions.pop(future)
            try:
                yield position, future.result()
            except KilledWorker:
                yield position, WorkerCrash("every worker that tried it died")


class _Sealed:
    """Keeps Dask from searching a value for tasks, and from taking it apart."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def open(self) -> Any:
        return self._value


def _call(digest: str, function: Callable[[Any, Any], Any], shared: Any, item: _Sealed) -> Any:
    if digest != code_digest():
        raise InputError("a worker runs another build of glyphwise; install the same one on all")
    return function(shared, item.open())


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('a cluster needs Dask: pip install "glyphwise[cluster]"') from error
    if ":" not in address:
        raise InputError(f"a scheduler's address looks like tcp://HOST:8786, not {address!r}")
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _PATIENCE_SECONDS)
        except TimeoutError as error:
            raise InputError(f"{address}: the cluster has no workers") from error
        try:
            yield client
        except (OSError, CancelledError) as error:
            raise InputError(f"{address}: the connection to the cluster was lost") from error
