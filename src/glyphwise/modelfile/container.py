"""The .gw file: safetensors, with one JSON entry in its header."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from glyphwise.errors import ModelFileError
from glyphwise.modelfile.parts import Part, decode, encode
from glyphwise.saving import replacing

FORMAT_VERSION = 1
_ENTRY = "glyphwise"


def save_part(part: Part, path: str | os.PathLike[str]) -> None:
    """Write `part` to `path`, whole or not at all."""
    arrays: dict[str, np.ndarray] = {}
    header = {"format_version": FORMAT_VERSION, "model": encode(part, arrays)}
    arrays = {name: _narrowed(array) for name, array in arrays.items()}
    content = save(arrays, {_ENTRY: json.dumps(header, allow_nan=False)})
    with replacing(path) as stream:
        stream.write(content)


def load_part[Wanted: Part](path: str | os.PathLike[str], wanted: type[Wanted]) -> Wanted:
    """Read a part of the type `wanted`. The modules that define its kinds must be imported."""
    header, arrays = _read(path)
    version = header.get("format_version") if isinstance(header, dict) else None
    if type(version) is not int or version < 1:
        raise ModelFileError(f"{path}: is a damaged model: it has no format version")
    if version > FORMAT_VERSION:
        raise ModelFileError(
            f"{path}: needs a newer glyphwise: its format is version {version}, "
            f"and this one reads up to {FORMAT_VERSION}"
        )
    try:
        return decode(header.get("model"), wanted, arrays)
    except (ModelFileError, RecursionError) as error:
        raise ModelFileError(f"{path}: is a damaged model: {error}") from error


def saved_kind(path: str | os.PathLike[str]) -> object:
    """Give the kind of part that a file says it holds, without reading its arrays."""
    header, _ = _read(path, with_arrays=False)
    model = header.get("model") if isinstance(header, dict) else None
    return model.get("kind") if isinstance(model, dict) else None


def _read(
    path: str | os.PathLike[str], *, with_arrays: bool = True
) -> tuple[Any, dict[str, np.ndarray]]:
    try:
        # safetensors does not say why it cannot open a file.
        with Path(path).open("rb"), safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})[_ENTRY])
            names = file.keys() if with_arrays else []
            return header, {name: _widened(file.get_tensor(name)) for name in names}
    except OSError as error:
        raise ModelFileError(f"{path}: {error.strerror or error}") from error
    except (SafetensorError, LookupError, ValueError, TypeError, RecursionError) as error:
        raise ModelFileError(f"{path}: is not a glyphwise model, or is cut short") from error


def _narrowed(array: np.ndarray) -> np.ndarray:
    """Store float32 as float16 where that loses nothing."""
    if array.dtype != np.float32:
        return array
    with np.errstate(over="ignore"):
        narrow = array.astype(np.float16)
    return narrow if np.array_equal(narrow, array) else array


def _widened(array: np.ndarray) -> np.ndarray:
    return array.astype(np.float32) if array.dtype == np.float16 else array
