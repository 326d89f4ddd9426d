"""A picture of what was read, drawn over the page."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from glyphwise.document import UNREADABLE, Glyph, Page
from glyphwise.errors import InputError
from glyphwise.exports.lettering import Fonts
from glyphwise.exports.targets import MARK
from glyphwise.saving import replacing

SURE, DOUBTFUL, UNREAD = (0, 130, 70), (215, 30, 30), (230, 130, 0)
CELL = (60, 120, 230)
# A page is drawn with its longer side between these, so that labels can be read.
_SHORTEST, _LONGEST = 800, 2400


def draw_overlay(page: Page, grey: np.ndarray) -> Image.Image:
    """Draw each glyph's box and text: green if sure, red if doubtful.

    Unread ink is orange, and the cells of tables are blue.
    """
    longer = max(grey.shape)
    scale = min(max(longer, _SHORTEST), _LONGEST) / longer
    size = max(1, round(page.width * scale)), max(1, round(page.height * scale))
    picture = Image.fromarray(grey).resize(size, reducing_gap=2).convert("RGB")
    draw = ImageDraw.Draw(picture)
    pen = max(2, max(size) // 700)
    for cell in (cell for table in page.tables for cell in table.cells):
        draw.rectangle([value * scale for value in cell.box], None, CELL, pen // 2)
    for box in (*page.unread, *(box for line in page.lines for box in line.unread)):
        x0, y0, x1, y1 = (value * scale for value in box)
        draw.rectangle((x0 - 2 * pen, y0 - 2 * pen, x1 + 2 * pen, y1 + 2 * pen), None, UNREAD, pen)
    for line in page.lines:
        height = np.median([glyph.box.y1 - glyph.box.y0 for glyph in line.glyphs]) * scale
        text_size = int(np.clip(0.45 * height, 12, 60))
        for glyph in line.glyphs:
            _draw_glyph(draw, glyph, scale, pen, text_size)
    return picture


def save_overlay(page: Page, grey: np.ndarray, path: Path) -> None:
    """Write the overlay as a PNG that a later batch knows not to read."""
    notes = PngInfo()
    notes.add_text("Software", MARK.decode())
    with replacing(path) as stream:
        draw_overlay(page, grey).save(stream, "PNG", compress_level=3, pnginfo=notes)


def _draw_glyph(draw: ImageDraw.ImageDraw, glyph: Glyph, scale: float, pen: int, size: int) -> None:
    colour = DOUBTFUL if glyph.doubtful else SURE
    x0, y0, x1, y1 = (value * scale for value in glyph.box)
    draw.rectangle((x0 - pen, y0 - pen, x1 + pen, y1 + pen), None, colour, pen)
    text, file = _drawable("?" if glyph.text == UNREADABLE else glyph.text)
    font = _font(file, size)
    top = max(y0 - pen - 1.1 * font.size, 0)
    right = x0 + font.getlength(text) + pen
    draw.rectangle((x0 - pen, top, right, top + 1.1 * font.size), colour)
    draw.text((x0, top + 0.55 * font.size), text, "white", font, anchor="lm")


_font = cache(ImageFont.truetype)
_fonts = cache(Fonts)


@cache
def _drawable(label: str) -> tuple[str, Path]:
    """Give a label with a font that has it. If none has, code points say more than empty boxes."""
    try:
        return label, _fonts().set(label).font
    except InputError:
        points = " ".join(f"{ord(character):04X}" for character in label)
        return points, _fonts().set("0").font
