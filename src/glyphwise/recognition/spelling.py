"""Text in the order in which it is stored, and in that in which it lies along a line."""

import unicodedata
from collections.abc import Sequence
from functools import cache

from glyphwise.document import Box, Glyph, Word
from glyphwise.layout.direction import in_reading_order

_NUKTA, _VIRAMA = 7, 9  # Combining classes.
_JOINERS = "\u200c\u200d"
_NOWHERE = Box(0, 0, 0, 0)


def tidy(text: str) -> str:
    """Give text in NFC, with one space for each run of spaces and line breaks."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def as_written(text: str) -> str:
    """Put the characters of a line in the order in which they lie, from left to right."""
    words = tidy(text).split()
    if any(unicodedata.bidirectional(char) in ("R", "AL") for char in set(text)):
        spelt = [Word(tuple(Glyph(char, _NOWHERE, 1) for char in word)) for word in words]
        return " ".join(word.text for word in in_reading_order(spelt))
    return " ".join("".join(map(_sign_first, syllables(word))) for word in words)


def syllables(text: str) -> list[str]:
    """Split stored text into letters with their signs. A conjunct is one."""
    found: list[str] = []
    for char in text:
        if found and _belongs(found[-1], char):
            found[-1] += char
        else:
            found.append(char)
    return found


def store(held: str, label: str) -> tuple[str, str]:
    """Take the next label along a line, and give what is then held and what joins the text.

    A vowel sign that is written before its consonants, as the Devanagari i, is held until they
    have passed. `held` is that sign and the last label since. An empty label ends the text.
    """
    if held and _precedes_sign(held[1:], label):
        return held[0] + label, label
    return (label, held[:1]) if _is_written_first(label) else ("", held[:1] + label)


def as_stored(glyphs: Sequence[Glyph]) -> Word:
    """Make a word of characters that were read one by one: a glyph for each syllable, in NFC."""
    ordered: list[Glyph] = []
    held = ""
    for glyph in glyphs:
        before, (held, _) = held, store(held, glyph.text)
        ordered.insert(len(ordered) - bool(before and held[1:]), glyph)
    joined: list[Glyph] = []
    for glyph in ordered:
        if joined and _belongs(joined[-1].text, glyph.text[0]):
            base = joined.pop()
            text = unicodedata.normalize("NFC", base.text + glyph.text)
            confidence = min(base.confidence, glyph.confidence)
            glyph = Glyph(text, Box.around((base.box, glyph.box)), confidence)
        joined.append(glyph)
    return Word(tuple(joined))


def _sign_first(syllable: str) -> str:
    for place, char in enumerate(syllable):
        if _is_written_first(char):
            return char + syllable[:place] + syllable[place + 1 :]
    return syllable


def _belongs(syllable: str, char: str) -> bool:
    if syllable == " ":
        return False
    return _is_sign(char) or (char.isalpha() and _is_open(syllable))


def _precedes_sign(last: str, label: str) -> bool:
    if len(label) != 1:
        return False
    if label.isalpha():
        return not last or _is_open(last)
    return bool(last) and (label in _JOINERS or unicodedata.combining(label) in (_NUKTA, _VIRAMA))


def _is_open(text: str) -> bool:
    return text[-1] in _JOINERS or unicodedata.combining(text[-1]) == _VIRAMA


@cache
def _is_sign(char: str) -> bool:
    return unicodedata.category(char).startswith("M") or char in _JOINERS


@cache
def _is_written_first(label: str) -> bool:
    if len(label) != 1 or not _is_sign(label):
        return False
    import regex

    return bool(regex.match(r"\p{Indic_Positional_Category=Left}", label))
