"""The one way to write down a method, such as `bagging(svm(kernel='poly'), n=2)`.

    alternatives := joined ("," joined)*
    joined       := spec ("+" spec)*
    spec         := name ["(" (spec | name "=" value), ... ")"]
    value        := number | 'text' | word | True | False | None | "(" value, ... ")" | spec

A bare word stands for text, because shells strip quotes. Nothing is evaluated.
"""

import difflib
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from glyphwise.errors import InputError

MAX_LENGTH = 4000
MAX_DEPTH = 8


_TOKEN = re.compile(
    r"""(?P<number>-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))
      | (?P<name>[A-Za-z][A-Za-z0-9_]*(?:-[A-Za-z0-9_]+)*)
      | (?P<text>'[^'"\n]*'|"[^'"\n]*")
      | (?P<sign>[(),+=\[\]])
      | (?P<other>\w+|\S)""",
    re.VERBOSE,
)
_CONSTANTS = {"true": True, "false": False, "none": None}
_CLOSING = {"(": ")", "[": "]"}


@dataclass(frozen=True)
class Spec:
    """A named method with its members and options. `str` gives its canonical form."""

    name: str
    members: tuple[Spec, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        options = [f"{key}={_show(self.options[key])}" for key in sorted(self.options)]
        inside = ", ".join([*map(str, self.members), *options])
        return f"{self.name}({inside})" if inside else self.name

    def with_options(self, **options: Any) -> Spec:
        """Give a copy in which `options` are added or replaced."""
        return replace(self, options={**self.options, **options})


def parse_alternatives(text: str) -> list[tuple[Spec, ...]]:
    """Read `hog, hog+lbp`: alternatives, each of one or more joined specs."""
    return _Parser(text).alternatives()


def parse_joined(text: str) -> tuple[Spec, ...]:
    """Read `hog+lbp`, where alternatives make no sense."""
    joined, *others = parse_alternatives(text)
    if others:
        raise InputError(f"{text!r} lists alternatives, but only one can be used here")
    return joined


def parse_one(text: str) -> Spec:
    """Read one spec, such as a classifier."""
    spec, *others = parse_joined(text)
    if others:
        raise InputError(f"'+' joins feature families, and cannot be used in {text!r}")
    return spec


def join(specs: Iterable[Spec]) -> str:
    """Give the canonical form of joined specs."""
    return "+".join(map(str, specs))


def look_up[Entry](name: str, known: Mapping[str, Entry], what: str) -> Entry:
    """Give `known[name]`, or say that there is no such `what` and which was probably meant."""
    if name not in known:
        raise InputError(f"there is no {what} {name!r}; {_advice(name, known)}")
    return known[name]


def check_options(spec: Spec, known: Collection[str]) -> None:
    """Refuse options of `spec` that are not `known`."""
    for key in spec.options:
        if key not in known:
            advice = _advice(key, known) if known else "it takes none"
            raise InputError(f"{spec.name} has no option {key!r}; {advice}")


def _advice(name: str, known: Collection[str]) -> str:
    lowered = {choice.lower(): choice for choice in known}
    close = difflib.get_close_matches(name.lower(), lowered, n=1)
    return f"did you mean {lowered[close[0]]!r}?" if close else f"choose from {', '.join(known)}"


def _show(value: Any) -> str:
    if isinstance(value, Spec):
        # Without brackets it would be read back as text.
        return str(value) if value.members or value.options else f"{value}()"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_show, value))})"
    return f"'{value}'" if isinstance(value, str) else str(value)


class _Parser:
    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f"a method is written as text, not as {type(text).__name__}")
        if len(text) > MAX_LENGTH:
            raise InputError(f"a method can have {MAX_LENGTH} characters, not {len(text)}")
        self._text = text
        self._tokens = [(str(match.lastgroup), match[0]) for match in _TOKEN.finditer(text)]
        self._at = self._depth = 0

    def alternatives(self) -> list[tuple[Spec, ...]]:
        found = self._series(lambda: tuple(self._series(self._spec, "+")), ",")
        if self._peek()[0] != "end":
            self._expected("'+', ',' or the end")
        return found

    def _series[Entry](self, read: Callable[[], Entry], separator: str) -> list[Entry]:
        items = [read()]
        while self._accept(separator):
            items.append(read())
        return items

    def _spec(self) -> Spec:
        name = self._name().lower()
        arguments = self._bracketed(self._argument) if self._peek()[1] == "(" else []
        options: dict[str, Any] = {}
        for key, value in (pair for pair in arguments if isinstance(pair, tuple)):
            if key in options:
                self._fail(f"the option {key!r} is given twice")
            options[key] = value
        return Spec(name, tuple(item for item in arguments if isinstance(item, Spec)), options)

    def _argument(self) -> Spec | tuple[str, Any]:
        if self._peek(1)[1] != "=":
            if self._peek()[0] in ("number", "text"):
                self._expected("a member or name=value")
            return self._spec()
        key = self._name().replace("-", "_")
        self._at += 1
        return key, self._value()

    def _value(self) -> Any:
        kind, token = self._peek()
        if token in _CLOSING:
            return tuple(self._bracketed(self._value))
        if kind == "name" and self._peek(1)[1] == "(":
            return self._spec()
        if kind not in ("name", "text", "number"):
            self._expected("a value")
        self._at += 1
        if kind == "name":
            return _CONSTANTS.get(token.lower(), token)
        if kind == "text":
            return token[1:-1]
        if not math.isfinite(float(token)):
            self._fail("a number is too large")
        return int(token) if token.lstrip("-").isdigit() else float(token)

    def _bracketed[Entry](self, read: Callable[[], Entry]) -> list[Entry]:
        closing = _CLOSING[self._peek()[1]]
        self._at += 1
        self._depth += 1
        if self._depth > MAX_DEPTH:
            self._fail(f"brackets can be nested {MAX_DEPTH} deep at most")
        items = []
        while not self._accept(closing):
            items.append(read())
            if not self._accept(",") and self._peek()[1] != closing:
                self._expected(f"',' or '{closing}'")
        self._depth -= 1
        return items

    def _name(self) -> str:
        kind, token = self._peek()
        if kind != "name":
            self._expected("a name")
        self._at += 1
        return token

    def _peek(self, ahead: int = 0) -> tuple[str, str]:
        at = self._at + ahead
        return self._tokens[at] if at < len(self._tokens) else ("end", "")

    def _accept(self, sign: str) -> bool:
        found = self._peek()[1] == sign
        self._at += found
        return found

    def _expected(self, wanted: str) -> NoReturn:
        kind, token = self._peek()
        self._fail(f"expected {wanted}, found {'the end' if kind == 'end' else repr(token[:30])}")

    def _fail(self, fault: str) -> NoReturn:
        shown = self._text if len(self._text) <= 80 else f"{self._text[:77]}..."
        raise InputError(f"cannot read {shown!r}: {fault}")
