"""Find which way up a page is, and put the boxes of a turned page back on its image."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from glyphwise.document import Box, Page
from glyphwise.imaging.page import Ink
from glyphwise.imaging.pieces import weighted_quantile
from glyphwise.recognition.glyph_model import GlyphModel

_FEWEST_GLYPHS, _FIRST_GLYPHS, _MOST_GLYPHS = 3, 12, 40
# No one glyph counts for more than this against a turn, in log-probability.
_WORST = -4.0
# What a turn must gain, in all and for each glyph, and the most that a glyph may lose after it.
_CLEAR_GAIN, _GAIN_A_GLYPH, _POOR = 4.5, 0.25, 1.3


def find_rotation(ink: Ink, model: GlyphModel) -> int:
    """Give the degrees by which to turn a page clockwise: 0 unless the evidence is clear.

    The model reads a sample of the pieces each way up. Many glyphs read well upside down, as
    themselves or as others, so a page is turned only if some do not read as they stand and most
    read well after the turn. An upright page is settled by a few pieces as they stand.
    """
    pieces = ink.pieces
    if len(pieces) < _FEWEST_GLYPHS:
        return 0
    size = weighted_quantile(pieces.extent, pieces.weight, 0.5)
    glyphs = np.flatnonzero((pieces.extent > 0.6 * size) & (pieces.extent < 1.8 * size))
    if len(glyphs) < _FEWEST_GLYPHS:
        return 0
    sample = np.random.default_rng(0).permutation(glyphs)[:_MOST_GLYPHS].tolist()
    crops = [ink.crop([piece]) for piece in sample]

    def fit(some: list[np.ndarray], quarters: int) -> np.ndarray:
        turned = [np.ascontiguousarray(np.rot90(crop, -quarters)) for crop in some]
        evidence = model.log_evidence(turned)
        return np.maximum(evidence.max(axis=1), _WORST)

    upright = fit(crops, 0)
    needed = max(_CLEAR_GAIN, _GAIN_A_GLYPH * len(crops))
    if -upright.sum() < needed:
        return 0
    turns = np.array([fit(crops, quarters).sum() for quarters in (1, 2, 3)])
    clear = turns.max() - upright.sum() > needed and -turns.max() < _POOR * len(crops)
    return 90 * (1 + int(turns.argmax())) if clear else 0


def turned_back(page: Page, rotation: int) -> Page:
    """Describe a page that was read after a clockwise turn in the pixels of its image."""

    def moved(part: Any) -> Any:
        if isinstance(part, Box):
            width, height = page.width, page.height
            for _ in range(rotation // 90):
                part = Box(part.y0, width - part.x1, part.y1, width - part.x0)
                width, height = height, width
            return part
        if isinstance(part, tuple):
            return tuple(map(moved, part))
        if is_dataclass(part) and not isinstance(part, type):
            return replace(part, **{f.name: moved(getattr(part, f.name)) for f in fields(part)})
        return part

    width, height = (page.height, page.width) if rotation % 180 else (page.width, page.height)
    return replace(moved(page), width=width, height=height, rotation=rotation)
