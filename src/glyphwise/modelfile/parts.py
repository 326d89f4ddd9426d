"""The pieces that models are made of, and their form as JSON and named arrays."""

import dataclasses
import math
import typing
from types import NoneType, UnionType
from typing import Any, ClassVar

import numpy as np
from numpy.typing import DTypeLike

from glyphwise.errors import ModelFileError

_KINDS: dict[str, type[Part]] = {}


class Part:
    """A frozen dataclass that can be saved, registered by `class Name(Part, kind="name")`.

    A field holds an array, a str, int, float or bool, another part, a tuple of those, or None.
    `__post_init__` must check every shape and index, since the values may come from any file.
    The kind and the field names are part of the format; a field that is added needs a default.
    """

    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            cls.kind, _KINDS[kind] = kind, cls


def require(condition: object, fault: str) -> None:
    """Refuse a part for which `condition` does not hold."""
    if not condition:
        raise ModelFileError(fault)


def expect_array(name: str, array: np.ndarray, dtype: DTypeLike, *shape: int | None) -> None:
    """Require finite values of one type and shape. None stands for any length."""
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    if not fits or array.dtype != dtype:
        wanted = ", ".join("any" if length is None else str(length) for length in shape)
        raise ModelFileError(
            f"{name} should be {np.dtype(dtype)} ({wanted}), not {array.dtype} {array.shape}"
        )
    require(array.dtype.kind != "f" or np.isfinite(array).all(), f"{name} has NaN or infinity")


def expect_indices(name: str, array: np.ndarray, limit: int, *shape: int | None) -> None:
    """Require int32 values from 0 to below `limit`."""
    expect_array(name, array, np.int32, *shape)
    require(((array >= 0) & (array < limit)).all(), f"{name} has an index out of range")


def encode(value: Any, arrays: dict[str, np.ndarray], place: str = "model") -> Any:
    """Give the JSON form of `value`, and put its arrays into `arrays`."""
    if isinstance(value, Part):
        names = [field.name for field in dataclasses.fields(typing.cast(Any, value))]
        fields = {name: encode(getattr(value, name), arrays, f"{place}.{name}") for name in names}
        return {"kind": value.kind, **fields}
    if isinstance(value, np.ndarray):
        # safetensors ignores strides.
        arrays[place] = np.require(value, requirements="C")
        return place
    if isinstance(value, tuple):
        return [encode(item, arrays, f"{place}.{index}") for index, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def decode(value: Any, wanted: Any, arrays: dict[str, np.ndarray], place: str = "model") -> Any:
    """Rebuild a value of the type `wanted` from what `encode` gave, using up `arrays`."""
    origin, arguments = typing.get_origin(wanted), typing.get_args(wanted)
    if origin is UnionType:
        (wanted,) = set(arguments) - {NoneType}
        return None if value is None else decode(value, wanted, arrays, place)
    if origin is tuple:
        require(isinstance(value, list), f"{place} should be a list")
        return tuple(
            decode(item, arguments[0], arrays, f"{place}.{index}")
            for index, item in enumerate(value)
        )
    if wanted is np.ndarray:
        require(isinstance(value, str) and value in arrays, f"the array {place} is missing")
        return arrays.pop(value)
    if issubclass(wanted, Part):
        return _decode_part(value, wanted, arrays, place)
    if wanted is float and type(value) is int and abs(value) < 2**63:
        return float(value)
    require(type(value) is wanted, f"{place} should be of type {wanted.__name__}")
    require(wanted is not float or math.isfinite(value), f"{place} is not finite")
    return value


def _decode_part(value: Any, wanted: type, arrays: dict[str, np.ndarray], place: str) -> Part:
    require(isinstance(value, dict) and isinstance(value.get("kind"), str), f"{place} has no kind")
    require(value["kind"] in _KINDS, f"{place} is of the unknown kind {value['kind']!r}")
    part: Any = _KINDS[value["kind"]]
    require(issubclass(part, wanted), f"{place} cannot be of the kind {part.kind!r}")
    hints, given = typing.get_type_hints(part), {}
    for field in dataclasses.fields(part):
        name, inner = field.name, f"{place}.{field.name}"
        if name in value:
            given[name] = decode(value[name], hints[name], arrays, inner)
        else:
            require(field.default is not dataclasses.MISSING, f"{inner} is missing")
    unknown = sorted(set(value) - set(given) - {"kind"})
    require(not unknown, f"{place} has the unknown fields {unknown}")
    return part(**given)
