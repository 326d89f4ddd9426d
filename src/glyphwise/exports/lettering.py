"""Shape text in any script into outlines for a PDF, so that no printer needs the font."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb

from glyphwise.errors import InputError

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
        self._open: dict[Path, hb.Font] = {}
        if self.preferred and not self.preferred.is_file():
            raise InputError(f"{preferred}: no such font file")
        if self.preferred and not self._font(self.preferred).face.glyph_count:
            raise InputError(f"{preferred}: is no TrueType or OpenType font")

    def plain(self, text: str) -> Lettering:
        """Set the sheet's own wording."""
        return _shape(text, self._font(_OWN_FONT), _OWN_FONT) or self.set(text)

    def set(self, text: str) -> Lettering:
        # What a private-use character looks like is known to one font only.
        is_private = any(unicodedata.category(char) == "Co" for char in text)
        for path in self._candidates(only_preferred=is_private):
            if lettering := _shape(text, self._font(path), path):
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

    def _font(self, path: Path) -> hb.Font:
        if path not in self._open:
            try:
                blob = hb.Blob.from_file_path(path)
            except hb.HarfBuzzError:  # Unreadable or empty, so it has no glyphs.
                blob = hb.Blob(b"")
            self._open[path] = hb.Font(hb.Face(blob))
        return self._open[path]


def _shape(text: str, font: hb.Font, path: Path) -> Lettering | None:
    """Give None if the font lacks a glyph, or would print nothing."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.flags = hb.BufferFlags.BOT | hb.BufferFlags.EOT  # A lone sign gets a dotted circle.
    hb.shape(font, buffer)
    if any(glyph.codepoint == 0 for glyph in buffer.glyph_infos):
        return None
    pen, along = _Pen(1 / font.face.upem), 0
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        pen.origin = (along + place.x_offset, place.y_offset)
        font.draw_glyph_with_pen(glyph.codepoint, pen)
        along += place.x_advance
    if not pen.points:
        return None
    xs, ys = zip(*pen.points, strict=True)
    return Lettering(" ".join([*pen.operators, "f"]), min(xs), min(ys), max(xs), max(ys), path)


class _Pen:
    """Takes outlines under the method names that HarfBuzz calls."""

    def __init__(self, unit: float) -> None:
        self.unit, self.origin = unit, (0, 0)
        self.operators: list[str] = []
        self.points: list[tuple[float, float]] = []
        self._last = (0.0, 0.0)

    def _add(self, operator: str, *points: tuple[float, float]) -> None:
        left, base = self.origin
        placed = [((left + x) * self.unit, (base + y) * self.unit) for x, y in points]
        self.operators += [*(f"{x:.3f} {y:.3f}" for x, y in placed), operator]
        self.points += placed
        self._last = points[-1]

    def moveTo(self, point: tuple[float, float]) -> None:
        self._add("m", point)

    def lineTo(self, point: tuple[float, float]) -> None:
        self._add("l", point)

    def curveTo(self, *points: tuple[float, float]) -> None:
        self._add("c", *points)

    def qCurveTo(self, control: tuple[float, float], end: tuple[float, float]) -> None:
        handles = [
            ((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self._last, end)
        ]
        self._add("c", *handles, end)

    def closePath(self) -> None:
        self.operators.append("h")
