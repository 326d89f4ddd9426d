"""Folder names for labels that stay apart, and legal, on every disk."""

import re
import unicodedata
from urllib.parse import unquote

from glyphwise.datasets.splits import split_named
from glyphwise.errors import InputError
from glyphwise.inputs.finding import is_litter

_FORBIDDEN = '<>:"/\\|?*%^'
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])(\..*)?")
_MARKED = re.compile(r"\^(.)")
_MAX_BYTES = 255


def label_to_folder(label: str) -> str:
    """Name a class folder so that no two labels collide, even on a case-blind disk.

    A capital gets a caret, and what a disk would refuse or hide is percent-encoded.

    Examples
    --------
    >>> [label_to_folder(label) for label in ("a", "A", "/", ".", "क्ष")]
    ['a', '^A', '%2F', '%2E', 'क्ष']
    """
    label = unicodedata.normalize("NFC", label)
    is_taken = is_litter(label) or split_named(label) or _WINDOWS_DEVICE.fullmatch(label)
    pieces: list[str] = []
    for place, character in enumerate(label):
        category = unicodedata.category(character)
        must_escape = (
            character in _FORBIDDEN
            or category[0] in "CZ"
            or (place == 0 and is_taken)
            or (place == len(label) - 1 and character == ".")
            # An accent would fuse with the hexadecimal digit before it.
            or (category[0] == "M" and place > 0 and pieces[-1][0] == "%")
        )
        if not must_escape and _is_small(character):
            pieces.append(character)
        elif not must_escape and _is_capital(character):
            pieces.append("^" + character)
        else:
            pieces.append("".join(f"%{byte:02X}" for byte in character.encode()))
    name = "".join(pieces)
    if not 0 < len(name.encode()) <= _MAX_BYTES:
        raise InputError(f"the label {label!r} is too long or too short to name a folder")
    return name


def folder_to_label(name: str) -> str:
    """Undo `label_to_folder`. A name that a person typed, such as "A" or "50%", is itself."""
    name = unicodedata.normalize("NFC", name)
    unmarked = _MARKED.sub(lambda match: match[1] if _is_capital(match[1]) else match[0], name)
    try:
        return unicodedata.normalize("NFC", unquote(unmarked, errors="strict"))
    except UnicodeDecodeError:
        return name


def _is_small(character: str) -> bool:
    """Tell whether case folding leaves it alone, as it does not leave long s or dotless i."""
    return character == character.casefold() == character.upper().lower()


def _is_capital(character: str) -> bool:
    small = character.lower()
    return (
        small != character and len(small) == 1 and _is_small(small) and small.upper() == character
    )
