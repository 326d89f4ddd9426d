"""The options of families and clean-up steps, as their signatures declare them."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from glyphwise.errors import InputError
from glyphwise.grammar import Spec, check_options


class Option(NamedTuple):
    default: Any
    allowed: Sequence[Any]


def options_of(function: Callable[..., Any]) -> dict[str, Option]:
    """Read the keyword-only parameters, each declared as `Annotated[type, allowed] = default`."""
    return {
        name: Option(parameter.default, parameter.annotation.__metadata__[0])
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY
    }


def settle(spec: Spec, options: Mapping[str, Option]) -> dict[str, Any]:
    """Give every option's value, having checked those that `spec` sets."""
    check_options(spec, options)
    if spec.members:
        raise InputError(f"{spec.name} takes name=value in its brackets, not {spec.members[0]}")
    for name, value in spec.options.items():
        default, allowed = options[name]
        is_allowed = type(value) is type(allowed[0]) and value in allowed
        if not is_allowed and value is not default:
            raise InputError(f"{spec.name}: {name} must be {in_words(allowed)}, not {value!r}")
    return {name: spec.options.get(name, option.default) for name, option in options.items()}


def in_words(allowed: Sequence[Any]) -> str:
    if isinstance(allowed, range):
        return f"a whole number from {allowed[0]} to {allowed[-1]}"
    return f"{', '.join(map(repr, allowed[:-1]))} or {allowed[-1]!r}"
