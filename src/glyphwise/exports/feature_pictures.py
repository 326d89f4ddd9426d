"""A picture of what feature families see in one glyph, and of the values that they give."""

import itertools
import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from glyphwise.exports.feature_marks import MARK, draw_seen
from glyphwise.features.blocks import Block
from glyphwise.features.recipe import SIDE, Recipe, Term
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.inputs.batches import as_grey_images
from glyphwise.saving import replacing

_SEEN, _MAP, _WIDTH, _GAP, _LINE = 240, 96, 1200, 12, 18
_MOST_NAMED_BARS = 12
_MAKER = "glyphwise features"
_POSITIVE, _NEGATIVE = np.array([20, 70, 160]), np.array(MARK)


def draw_features(image: Any, features: str, *, cleanup: str = "", side: int = SIDE) -> Image.Image:
    """Draw for each family the glyph as it sees it, marked with what it measures, and its values.

    Values that lie on the glyph are maps, dark where they are high; others are bars.

    Parameters
    ----------
    image : array, PIL image or path
    features, cleanup, side
        As for `GlyphFeatures`.
    """
    recipe = Recipe(features, cleanup, side)
    views = recipe.views(ink_tiles(as_grey_images([image]), side=side))
    strips = [_strip(term, seen) for term, seen in zip(recipe.terms, views, strict=True)]
    return _flow(strips, 0, margin=_GAP)


def save_picture(picture: Image.Image, path: str | os.PathLike[str]) -> None:
    """Write a PNG, whole or not at all, that `is_saved_picture` can tell from a user's image."""
    notes = PngInfo()
    notes.add_text("Software", _MAKER)
    with replacing(path) as stream:
        picture.save(stream, "PNG", pnginfo=notes)


def is_saved_picture(path: str | os.PathLike[str]) -> bool:
    try:
        with Image.open(path, formats=["PNG"]) as picture:
            return picture.info.get("Software") == _MAKER
    except OSError, ValueError, Image.DecompressionBombError:
        return False


def _strip(term: Term, seen: np.ndarray) -> Image.Image:
    values = term.describe(seen)[0]
    parts = np.split(values, np.cumsum([block.size for block in term.blocks])[:-1])
    panels = [
        panel
        for block, part in zip(term.blocks, parts, strict=True)
        for panel in _panels(block, part.reshape(block.shape))
    ]
    glyph = draw_seen(term, seen[0], parts[0].reshape(term.blocks[0].shape), _SEEN)
    body = _flow([glyph, _flow(panels, _WIDTH - _SEEN - _GAP)], _WIDTH)
    return _captioned(body, f"{term.name}: {term.family.summary}", 15)


def _panels(block: Block, values: np.ndarray) -> Iterator[Image.Image]:
    axes = list(block.axes)
    if len(axes) < 2:
        places = block.axes[axes[0]] if axes else [""]
        is_named = len(places) <= _MOST_NAMED_BARS
        bars = _named_bars(values.ravel(), places) if is_named else _bars(values, axes == ["row"])
        yield _captioned(bars, block.title or "".join(axes))
        return
    plane = ["row", "col"] if {"row", "col"} <= set(axes) else axes[-2:]
    maps = np.moveaxis(values, [axes.index(axis) for axis in plane], (-2, -1))
    others = [places for axis, places in block.axes.items() if axis not in plane]
    top = max(float(np.abs(values).max()), 1e-9)
    for places, grid in zip(
        itertools.product(*others), maps.reshape(-1, *maps.shape[-2:]), strict=True
    ):
        yield _captioned(_map(grid / top), " ".join([block.title, *places]).strip() or "zones")


def _map(shares: np.ndarray) -> Image.Image:
    colours = np.where(shares[..., None] < 0, _NEGATIVE, _POSITIVE)
    pixels = 245 + np.abs(shares[..., None]) * (colours - 245)
    return Image.fromarray(pixels.astype(np.uint8)).resize((_MAP, _MAP), Image.Resampling.NEAREST)


def _bars(values: np.ndarray, are_rows: bool) -> Image.Image:
    heights = values / max(float(values.max()), 1e-9)
    filled = (np.arange(_MAP)[::-1, None] + 0.5) / _MAP < heights
    return _map((filled[::-1].T if are_rows else filled).astype(float))


def _named_bars(values: np.ndarray, names: Sequence[str]) -> Image.Image:
    picture = Image.new("RGB", (210, _LINE * len(values)), "white")
    draw, top = ImageDraw.Draw(picture), max(float(np.abs(values).max()), 1.0)
    for at, (name, value) in enumerate(zip(names, values, strict=True)):
        y, colour = at * _LINE, _NEGATIVE if value < 0 else _POSITIVE
        draw.text((0, y), name, "black", ImageFont.load_default(12))
        draw.text((126, y), f"{value:.3g}", "black", ImageFont.load_default(12), anchor="ra")
        draw.rectangle((132, y + 2, 132 + 76 * abs(value) / top, y + 13), tuple(colour.tolist()))
    return picture


def _captioned(picture: Image.Image, caption: str, size: int = 12) -> Image.Image:
    font = ImageFont.load_default(size)
    width = max(picture.width, int(font.getlength(caption)))
    whole = Image.new("RGB", (width, picture.height + size + 6), "white")
    whole.paste(picture, (0, size + 6))
    ImageDraw.Draw(whole).text((0, 0), caption, "black", font)
    return whole


def _flow(pictures: list[Image.Image], width: int, margin: int = 0) -> Image.Image:
    """Set pictures in lines, as words are set."""
    corners, x, y, right, bottom = [], margin, margin, 0, 0
    for picture in pictures:
        if x > margin and x + picture.width > width:
            x, y = margin, bottom + _GAP
        corners.append((x, y))
        right, bottom = max(right, x + picture.width), max(bottom, y + picture.height)
        x += picture.width + _GAP
    whole = Image.new("RGB", (right + margin, bottom + margin), "white")
    for picture, corner in zip(pictures, corners, strict=True):
        whole.paste(picture, corner)
    return whole
