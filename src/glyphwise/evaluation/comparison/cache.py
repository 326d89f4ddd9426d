"""Keep each finished fit, so that a run that was cut short goes on where it stopped."""

import hashlib
import os
import time
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

from glyphwise.cluster import code_digest
from glyphwise.errors import InputError
from glyphwise.evaluation.comparison.fitting import Outcome
from glyphwise.evaluation.comparison.grid import Method
from glyphwise.evaluation.comparison.splitting import Plan
from glyphwise.evaluation.comparison.study import Study
from glyphwise.saving import replacing

_LIBRARIES = ("cv2", "numba", "numpy", "scipy", "sklearn")
_SUFFIX = ".fit.npz"
_KEPT_DAYS = 30


def usual_folder() -> Path:
    """Give the user's cache folder, cleared of the fits that are over a month old."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "glyphwise", "fits")
    with suppress(OSError):
        for file in folder.glob(f"*{_SUFFIX}"):
            if file.stat().st_mtime < time.time() - _KEPT_DAYS * 86400:
                file.unlink()
    return folder


class FitCache:
    """One file of plain arrays for each fit, named by a hash of all that the fit depends on.

    That is the samples, the trial, the method, the seed, glyphwise's source and the libraries'
    versions. A file that is damaged, or stands under another's name, is not used.
    """

    def __init__(self, folder: str | os.PathLike[str], study: Study, plan: Plan) -> None:
        self._folder, self.fault = Path(folder), ""
        shared = _hash(_versions(), study.digest, plan.seed, _hash(plan.groups))
        self._trials = [_hash(shared, *map(_hash, trial)) for trial in plan.trials]

    def get(self, trial: int, method: Method) -> Outcome | None:
        key, path = self._entry(trial, method)
        try:
            with path.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
                values = [arrays[name] for name in Outcome._fields]
                outcome = Outcome._make(each if each.ndim else each.item() for each in values)
                return outcome if arrays["key"] == key else None
        except Exception:  # Whatever is wrong with the file, the fit is simply made again.
            return None

    def put(self, trial: int, method: Method, outcome: Outcome) -> None:
        """Keep `outcome`. If that fails, `fault` says why, and the run goes on."""
        key, path = self._entry(trial, method)
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(path) as stream:
                np.savez(stream, key=key, **outcome._asdict())
        except (OSError, InputError) as error:
            self.fault = str(error)

    def _entry(self, trial: int, method: Method) -> tuple[str, Path]:
        key = _hash(self._trials[trial], repr(method))
        return key, self._folder / f"{key}{_SUFFIX}"


@cache
def _versions() -> str:
    return repr([code_digest(), *(import_module(name).__version__ for name in _LIBRARIES)])


def _hash(*parts: object) -> str:
    pieces = (
        each.tobytes() if isinstance(each, np.ndarray) else str(each).encode() for each in parts
    )
    return hashlib.sha256(b"\0".join(pieces)).hexdigest()
