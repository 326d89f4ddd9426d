"""What a caller may ask of a reading."""

import os
import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from glyphwise.errors import InputError

_LONGEST_PATTERN, _MOST_UNROLLED = 10_000, 200_000


@dataclass(frozen=True)
class ReadOptions:
    """Limits on what may be read. They act inside the search.

    Attributes
    ----------
    reject : float from 0 to 1, optional
        A glyph with less confidence than this becomes U+FFFD.
    alphabet : str, optional
        The labels that may be read: grapheme clusters, or labels apart by spaces.
    pattern : str, optional
        A regular expression for each whole line or table cell.
    lexicon : iterable of str, or path, optional
        The words that may be read, or a UTF-8 file of them. It is kept as a sorted tuple, so
        equal options have the same `repr`.

    Raises
    ------
    InputError
        If one of them is malformed, or the lexicon cannot be read.
    """

    reject: float | None = None
    alphabet: str | None = None
    pattern: str | None = None
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        if self.reject is not None and not 0 <= self.reject <= 1:
            raise InputError(f"reject must be a confidence from 0 to 1, got {self.reject}")
        for name, text in (("alphabet", self.alphabet), ("pattern", self.pattern)):
            if text is not None and not (isinstance(text, str) and text.strip()):
                raise InputError(f"the {name} must be text that is not empty, got {text!r}")
        self.compiled_pattern()
        if self.lexicon is not None:
            object.__setattr__(self, "lexicon", _words(self.lexicon))

    @property
    def words(self) -> tuple[str, ...]:
        """The lexicon in sorted order; empty if there is none."""
        return cast(tuple[str, ...], self.lexicon or ())

    @property
    def constrains(self) -> bool:
        return bool(self.alphabet or self.pattern or self.lexicon)

    def compiled_pattern(self) -> Any:
        """Give the pattern as the `regex` package compiles it, or None."""
        if self.pattern is None:
            return None
        import regex

        if len(self.pattern) > _LONGEST_PATTERN or _unrolled(self.pattern) > _MOST_UNROLLED:
            raise InputError("the pattern is too large; a long list of words is a lexicon")
        try:
            return regex.compile(unicodedata.normalize("NFC", self.pattern))
        except (regex.error, RecursionError, ValueError, KeyError) as error:
            raise InputError(f"the pattern is no regular expression: {error}") from error

    def check(self, labels: Sequence[str]) -> None:
        """Raise an InputError if a model with these labels cannot meet the options."""
        characters = set("".join(self.allowed(labels)))
        if self.words and not any(map(characters.issuperset, self.words)):
            raise InputError("no word of the lexicon can be spelt with the model's labels")

    def allowed(self, labels: Sequence[str]) -> frozenset[str]:
        """Give those of a model's labels that the alphabet holds."""
        if self.alphabet is None:
            return frozenset(labels)
        import regex

        known = set(labels)
        wanted: set[str] = set()
        for entry in unicodedata.normalize("NFC", self.alphabet).split():
            wanted.update([entry] if entry in known else regex.findall(r"\X", entry))
        # A line model spells a syllable with its code points.
        spelt = {cluster for cluster in wanted - known if known.issuperset(cluster)}
        wanted = (wanted - spelt).union(*spelt)
        if missing := sorted(wanted - known):
            named = " ".join(missing[:10]) + " ..." * (len(missing) > 10)
            raise InputError(f"the alphabet has characters that the model cannot read: {named}")
        return frozenset(wanted)


def _unrolled(pattern: str) -> int:
    """Estimate a pattern's size once its counted repeats are written out, as compiling does."""
    groups, last = [0], 0
    for token in re.finditer(
        r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\s*(\d{1,99})[\d,\s]*\}|\S", pattern
    ):
        if token[0] == "(":
            groups.append(0)
        elif token[1]:
            groups[-1] += last * int(token[1])
            last *= max(int(token[1]), 1)
        else:
            last = groups.pop() if token[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


def _words(lexicon: Iterable[str] | str | os.PathLike[str]) -> tuple[str, ...]:
    if isinstance(lexicon, str | os.PathLike):
        try:
            content = Path(lexicon).read_bytes()
            wide = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
            text = content.decode("utf-16" if wide else "utf-8-sig")
        except OSError as error:
            raise InputError(f"{lexicon}: cannot read the lexicon: {error.strerror}") from error
        except UnicodeError as error:
            raise InputError(f"{lexicon}: the lexicon is not UTF-8 text") from error
    else:
        try:
            text = "\n".join(lexicon)
        except TypeError as error:
            raise InputError("the lexicon must be strings, or the path of a file") from error
    words = tuple(sorted(set(unicodedata.normalize("NFC", text).split())))
    if not words:
        raise InputError("the lexicon has no words")
    return words
