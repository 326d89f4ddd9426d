"""From specs to estimators and back, for classifiers and ensembles nested in any way."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from glyphwise import grammar
from glyphwise.classifiers.registry import CLASSIFIERS, Method
from glyphwise.ensembles.registry import ENSEMBLES
from glyphwise.errors import InputError
from glyphwise.grammar import Spec

METHODS = CLASSIFIERS | ENSEMBLES


def method_of(spec: Spec) -> Method:
    """Give the registry's entry for `spec`, as it stands under the spec's options."""
    return grammar.look_up(spec.name, METHODS, "classifier").given(spec.options)


def members_of(spec: Spec) -> tuple[Spec, ...]:
    """Give the members of `spec`, or its default ones."""
    defaults = getattr(method_of(spec).estimator, "default_members", ())
    return spec.members or tuple(map(Spec, defaults))


def has_fusion(spec: Spec) -> bool:
    """Tell whether any part of `spec` looks at the feature families one by one."""
    return spec.name == "fusion" or any(map(has_fusion, spec.members))


def build(spec: Spec, families: Sequence[tuple[int, int]] = (), seed: int = 0) -> Any:
    """Give the unfitted estimator. `families` are the column ranges that fusion needs."""
    method = method_of(spec)
    grammar.check_options(spec, method.options)
    accepted = method.estimator().get_params(deep=False)
    parameters = {"random_state": seed} if "random_state" in accepted else {}
    parameters |= spec.options
    estimator = method.make(**parameters)

    if spec.name == "fusion":
        if len(families) < 2:
            raise InputError("fusion needs two or more feature families, such as hog+projections")
        estimator.set_params(families=tuple(families))
        families = ()
    if (final := spec.options.get("final")) is not None:
        final = final if isinstance(final, Spec) else grammar.parse_one(final)
        estimator.set_params(final=build(final, seed=seed))
    if members := [build(member, families, seed) for member in spec.members]:
        if "estimators" in accepted:
            estimator.set_params(estimators=members)
        elif "estimator" in accepted and len(members) == 1:
            estimator.set_params(estimator=members[0])
        elif "estimator" in accepted:
            raise InputError(f"{spec.name} takes one member, not {len(members)}")
        else:
            raise InputError(f"{spec.name} has no members; write its options as name=value")
    try:
        getattr(estimator, "check_options", lambda: None)()
    except InputError as error:
        raise InputError(f"{spec.name}: {error}") from None
    return estimator


def as_spec(classifier: Any) -> Spec:
    """Give the spec of a classifier: text, a spec, or an instance of a class that has a name."""
    if isinstance(classifier, Spec):
        return classifier
    if isinstance(classifier, str):
        return grammar.parse_one(classifier)
    names = {method.estimator: name for name, method in METHODS.items()}
    if type(classifier) not in names:
        raise InputError(
            f"a model cannot be made of a {type(classifier).__name__}; give a classifier's name, "
            f"or an instance of {', '.join(kind.__name__ for kind in names)}"
        )
    name, parameters = names[type(classifier)], classifier.get_params(deep=False)
    options = {
        key: _as_value(key, parameters[key]) for key in METHODS[name].options if key in parameters
    }
    defaults = METHODS[name].given(options).options
    members = parameters.get("estimators") or [parameters.get("estimator")]
    if name not in ENSEMBLES or members[0] is None:
        members = []
    changed = {key: value for key, value in options.items() if value != defaults[key]}
    return Spec(name, tuple(map(as_spec, members)), changed)


def _as_value(key: str, value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(_as_value(key, item) for item in value)
    if isinstance(value, np.generic):
        return value.item()
    if hasattr(value, "get_params"):
        return as_spec(value)
    if not isinstance(value, str | int | float | None):
        raise InputError(f"a model cannot record {key} when it is a {type(value).__name__}")
    return value
