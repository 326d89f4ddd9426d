"""What a caller may ask of a reading."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from glyphwise.errors import InputError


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
        if self.pattern is not None:
            import regex

            try:
                regex.compile(self.pattern)
            except regex.error as error:
                raise InputError(f"the pattern is no regular expression: {error}") from error
        if self.lexicon is not None:
            object.__setattr__(self, "lexicon", _words(self.lexicon))

    def check(self, labels: Sequence[str]) -> None:
        """Raise an InputError if a model with these labels cannot meet the options."""
        self.allowed(labels)

    def allowed(self, labels: Sequence[str]) -> frozenset[str]:
        """Give those of a model's labels that the alphabet holds."""
        if self.alphabet is None:
            return frozenset(labels)
        import regex

        known, wanted = set(labels), set()
        for entry in unicodedata.normalize("NFC", self.alphabet).split():
            wanted.update([entry] if entry in known else regex.findall(r"\X", entry))
        if missing := sorted(wanted - known):
            named = " ".join(missing[:10]) + " ..." * (len(missing) > 10)
            raise InputError(f"the alphabet has characters that the model cannot read: {named}")
        return frozenset(wanted)


def _words(lexicon: Iterable[str] | str | os.PathLike[str]) -> tuple[str, ...]:
    if isinstance(lexicon, str | os.PathLike):
        try:
            text = Path(lexicon).read_text("utf-8-sig")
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
