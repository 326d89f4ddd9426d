"""Shape text with HarfBuzz, so that conjuncts, signs and joins are right, and give its outlines.

The unit is the em, and y goes up.
"""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb

from glyphwise.errors import InputError

MISSING = 0
"""The glyph that stands for a character which the font lacks."""

Point = tuple[float, float]
Contour = list[np.ndarray]
"""The (n, 2) points of each Bézier piece of a closed outline: 2 for a line, 4 for a curve."""


class SetGlyph(NamedTuple):
    """A glyph's number in its font, where it lies in some text, and how far it moves the next."""

    number: int
    origin: Point
    advance: float


class Typeface:
    """A TrueType or OpenType file."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise InputError(f"{path}: no such font file")
        try:
            face = hb.Face(hb.Blob.from_file_path(self.path))
        except hb.HarfBuzzError as error:
            raise InputError(f"{path}: is empty, or cannot be read") from error
        if not face.glyph_count:
            raise InputError(f"{path}: is no TrueType or OpenType font")
        self._font, self._unit = hb.Font(face), 1 / face.upem

    def characters(self) -> set[str]:
        return set(map(chr, self._font.face.unicodes))

    def shape(self, text: str, *, dotted: bool = False) -> list[SetGlyph]:
        """Give the glyphs from left to right. With `dotted`, a lone sign gets a dotted circle."""
        buffer = hb.Buffer()
        buffer.add_str(text)
        buffer.guess_segment_properties()
        if dotted:
            buffer.flags = hb.BufferFlags.BOT | hb.BufferFlags.EOT
        hb.shape(self._font, buffer)
        glyphs, along = [], 0
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            origin = (along + place.x_offset) * self._unit, place.y_offset * self._unit
            glyphs.append(SetGlyph(info.codepoint, origin, place.x_advance * self._unit))
            along += place.x_advance
        return glyphs

    def outline(self, number: int) -> list[Contour]:
        """Give a glyph's contours, from its origin. Ink is where they wind round a point."""
        pen = _Pen()
        self._font.draw_glyph_with_pen(number, pen)
        return [[piece * self._unit for piece in each] for each in pen.contours if each]


class _Pen:
    """Takes outlines under the method names that HarfBuzz calls."""

    def __init__(self) -> None:
        self.contours: list[Contour] = []
        self._last: Point = (0, 0)

    def moveTo(self, point: Point) -> None:
        self.contours.append([])
        self._last = point

    def curveTo(self, *points: Point) -> None:
        self.contours[-1].append(np.array([self._last, *points]))
        self._last = points[-1]

    lineTo = curveTo

    def qCurveTo(self, control: Point, end: Point) -> None:
        self.curveTo(*(np.array([self._last, end]) + 2 * np.array(control)) / 3, end)

    def closePath(self) -> None:
        pass
