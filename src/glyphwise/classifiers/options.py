"""Checks of an estimator's options, which may have been typed on a command line."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from glyphwise.errors import InputError


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    """Require one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} should be one of {', '.join(choices)}, not {value!r}")


def check_count(name: str, value: Any, most: float = math.inf, least: int = 1) -> None:
    """Require a whole number from `least` to `most`."""
    if not (_is_a(Integral, value) and least <= value <= most):
        limit = f"{least} or more" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"{name} should be a whole number, {limit}, not {value!r}")


def check_number(name: str, value: Any, above: float = 0, most: float = math.inf) -> None:
    """Require a finite number that is more than `above`, and at most `most`."""
    if not (_is_a(Real, value) and math.isfinite(value) and above < value <= most):
        limits = [f" above {above}"] * (above > -math.inf) + [f" up to {most}"] * (most < math.inf)
        raise InputError(f"{name} should be a number{' and'.join(limits)}, not {value!r}")


def _is_a(kind: type, value: Any) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)
