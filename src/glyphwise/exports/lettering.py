"""Shape text in any script into outlines for a PDF, so that no printer needs the font."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glyphwise.errors import InputError
from glyphwise.imaging.typefaces import MISSING, Contour, Typeface

# matplotlib brings this font, and is slow to import.
_MATPLOTLIB = Path(getattr(find_spec("matplotlib"), "origin", "")).parent
_OWN_FONT = _MATPLOTLIB / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
# These have a placeholder for every character.
_PLACEHOLDER_FONTS = ("lastresort", "adobeblank", "adobenotdef", "unifont_sample")
_STYLES = ("bold", "italic", "oblique", "light", "thin", "black", "condensed", "mono")


class Lettering(NamedTuple):
    """PDF operators that fill some text, and its bounds. The unit is the em, and y goes up."""

    operators: str
    left: float
    bottom: float
    right: float
    top: float
    font: Path


class Fonts:
    """Sets each text in the first font that has all of it: the one named, ours, the system's."""

    def __init__(self, preferred: str | os.PathLike[str] | None = None) -> None:
        self.preferred = None if preferred is None else Path(preferred)
        self._open: dict[Path, Typeface | None] = {}
        if self.preferred:
            self._open[self.preferred] = Typeface(self.preferred)

    def plain(self, text: str) -> Lettering:
        """Set the sheet's own wording."""
        return _lettering(text, self._typeface(_OWN_FONT)) or self.set(text)

    def set(self, text: str) -> Lettering:
        # What a private-use character looks like is known to one font only.
        is_private = any(unicodedata.category(char) == "Co" for char in text)
        for path in self._candidates(only_preferred=is_private):
            if lettering := _lettering(text, self._typeface(path)):
                return lettering
        points = " ".join(f"U+{ord(char):04X}" for char in text[:8])
        raise InputError(f"no font here can print {text} ({points}); name one that can with --font")

    def _candidates(self, *, only_preferred: bool) -> Iterator[Path]:
        if self.preferred:
            yield self.preferred
        if not only_preferred:
            yield _OWN_FONT
            yield from self._installed

    @cached_property
    def _installed(self) -> list[Path]:
        from matplotlib.font_manager import findSystemFonts

        names = {Path(file): Path(file).name.lower() for file in findSystemFonts()}
        real = [p for p in names if not names[p].startswith(_PLACEHOLDER_FONTS) and p.is_file()]
        return sorted(real, key=lambda p: (any(style in names[p] for style in _STYLES), names[p]))

    def _typeface(self, path: Path) -> Typeface | None:
        if path not in self._open:
            try:
                self._open[path] = Typeface(path)
            except InputError:  # A system may hold broken fonts.
                self._open[path] = None
        return self._open[path]


def _lettering(text: str, typeface: Typeface | None) -> Lettering | None:
    """Give None if the font lacks a glyph, or would print nothing."""
    if typeface is None:
        return None
    glyphs = typeface.shape(text, dotted=True)
    if any(glyph.number == MISSING for glyph in glyphs):
        return None
    contours = [
        [piece + glyph.origin for piece in contour]
        for glyph in glyphs
        for contour in typeface.outline(glyph.number)
    ]
    if not contours:
        return None
    points = np.vstack([piece for contour in contours for piece in contour])
    (left, bottom), (right, top) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    operators = " ".join([*map(_path, contours), "f"])
    return Lettering(operators, left, bottom, right, top, typeface.path)


def _path(contour: Contour) -> str:
    def step(points: np.ndarray, operator: str) -> str:
        return " ".join([*(f"{value:.3f}" for value in points.flat), operator])

    pieces = (step(piece[1:], "l" if len(piece) == 2 else "c") for piece in contour)
    return " ".join([step(contour[0][0], "m"), *pieces, "h"])
