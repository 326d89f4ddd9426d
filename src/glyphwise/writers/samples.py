"""From images of any size to the evidence in them."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from hashlib import sha256
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image

from glyphwise.imaging.normalise import SIDE
from glyphwise.imaging.page import Ink, find_ink
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.inputs import as_grey_images, read_pages
from glyphwise.layout.stacks import find_stacks
from glyphwise.parallel import map_blocks, map_threads
from glyphwise.writers.background import LEAST_LENGTH
from glyphwise.writers.codebook import Codebook, Tally
from glyphwise.writers.glyphs import PLACE, Glyphs, find_place
from glyphwise.writers.strokes import Patches, find_unit, sample_patches

_TILE = 48
# An image that is no larger, in pixels, and at most twice as long as wide, is one glyph.
_GLYPH_SIDE = 128
# In units: the longest side of a lone glyph, and the least and the most height of a letter.
_LONE_GLYPH, _LOWEST, _TALLEST = 12, 1.0, 25
# A character of many strokes has a small unit, so a square one may be this large.
_DENSE_GLYPH = 22
_GLYPHS_AN_IMAGE, _GLYPHS_A_ROW = 64, 16


class Sample(NamedTuple):
    """The evidence in some writing. Only words, lines and pages have a tally."""

    glyphs: Glyphs
    tally: Tally | None = None

    @classmethod
    def join(cls, samples: Sequence[Sample]) -> Sample:
        tallies = [each.tally for each in samples if each.tally]
        glyphs = Glyphs.join([each.glyphs for each in samples])
        return cls(glyphs, reduce(Tally.plus, tallies) if tallies else None)

    @property
    def fingerprint(self) -> bytes:
        """What copies of an image have in common."""
        return sha256(self.glyphs.frames.tobytes()).digest()

    @property
    def is_running(self) -> bool:
        """Whether it has enough words, and they are not a few wide glyphs among many others."""
        is_long = self.tally is not None and self.tally.length >= LEAST_LENGTH
        is_cut = self.glyphs.places[:, 0] == 0
        return bool(is_long and 2 * is_cut.sum() >= len(is_cut))

    def tallied(self, codebook: Codebook) -> Tally:
        """Give the tally, or failing that the tally of the glyphs set side by side."""
        if self.tally and (self.is_running or not self.glyphs.places.any()):
            return self.tally
        patches = glyph_patches(self.glyphs)
        return codebook.tally(patches) if patches else codebook.blank()


def without_copies(samples: Sequence[Sample]) -> list[Sample]:
    """A copy is no further evidence, and must not make an answer surer."""
    return list({each.fingerprint: each for each in samples}.values())


def one_hand(images: Any) -> Any:
    """Let a single image stand for a list of one."""
    is_single = isinstance(images, str | os.PathLike | Image.Image) or (
        isinstance(images, np.ndarray)
        and images.dtype != object
        and (images.ndim == 2 or (images.ndim == 3 and images.shape[2] <= 4))
    )
    return [images] if is_single else images


def take_samples(images: Any, codebook: Codebook | None) -> list[Sample]:
    """Give one sample for each image. A file may have many pages, which are read one by one.

    Without a codebook, the glyphs are the plain connected pieces that `method="pca"` asks for.
    """
    if isinstance(images, list | tuple) and any(isinstance(i, str | os.PathLike) for i in images):
        return map_threads(lambda file: _of_file(file, codebook), images, "Reading")
    greys = as_grey_images(images)
    small = [at for at, grey in enumerate(greys) if _is_glyph(grey)]
    large = sorted(set(range(len(greys))) - set(small))
    samples = _of_glyphs([greys[at] for at in small], codebook)
    samples += map_threads(lambda at: _of_page(greys[at], codebook), large, "Reading")
    return [samples[at] for at in np.argsort(small + large)]


def find_writing(grey: np.ndarray) -> tuple[Pieces, float] | None:
    """Give the ink of a page that is handwriting, and its unit; or None if there is none."""
    pieces = find_ink(grey).pieces
    if not _has_strokes(pieces):
        return None
    widths, heights = (pieces.boxes[:, 2:] - pieces.boxes[:, :2]).T
    unit = find_unit(pieces)
    if max(np.ptp(pieces.xs), np.ptp(pieces.ys)) < _LONE_GLYPH * unit:
        return pieces, unit
    # What is left of a rule is flat, and a frame or a drawing is tall.
    flat = heights <= 2 + 1.2 * pieces.thickness + 0.02 * widths
    pieces = pieces.only(~flat & (heights < _TALLEST * unit))
    return (pieces, find_unit(pieces)) if _has_strokes(pieces) else None


def is_lone_glyph(grey: np.ndarray) -> bool:
    return _is_glyph(grey) or not (found := find_writing(grey)) or _is_lone(*found)


def _is_lone(pieces: Pieces, unit: float) -> bool:
    width, height = np.ptp(pieces.xs), np.ptp(pieces.ys)
    return bool(max(width, height) < _DENSE_GLYPH * unit and width <= 1.6 * height)


def _has_strokes(pieces: Pieces) -> bool:
    return bool(len(pieces) and (pieces.extent > 3 * pieces.thickness).any())


def glyph_patches(glyphs: Glyphs) -> Patches | None:
    """Describe single glyphs as if they were running writing."""
    side, count = 2 * SIDE, len(glyphs)
    cells = np.zeros((count // _GLYPHS_A_ROW + 1, side + 8, _GLYPHS_A_ROW, side + 8), np.uint8)
    for at in range(count):
        cells[at // _GLYPHS_A_ROW, :side, at % _GLYPHS_A_ROW, :side] = glyphs.picture(at, side)
    page = cells.reshape(-1, _GLYPHS_A_ROW * (side + 8))
    pieces = Pieces.of(page > 90, page)
    return sample_patches(pieces, find_unit(pieces)) if len(pieces) else None


def _is_glyph(grey: np.ndarray) -> bool:
    return max(grey.shape) <= min(_GLYPH_SIDE, 2 * min(grey.shape))


def _of_file(source: Any, codebook: Codebook | None) -> Sample:
    return Sample.join([
        _of_glyphs([page], codebook)[0] if _is_glyph(page) else _of_page(page, codebook)
        for page in read_pages(source)
    ])  # fmt: skip


def _of_glyphs(images: list[np.ndarray], codebook: Codebook | None) -> list[Sample]:
    def take(block: slice) -> list[Sample]:
        glyphs = _framed(ink_tiles(images[block], side=_TILE), codebook)
        glyphs = replace(glyphs, places=np.array([*map(find_place, images[block])], np.float32))
        inked = [bool(frame.any()) for frame in glyphs.frames]
        return [Sample(glyphs[at : at + has_ink]) for at, has_ink in enumerate(inked)]

    return [sample for block in map_blocks(take, len(images), 512) for sample in block]


def _of_page(grey: np.ndarray, codebook: Codebook | None) -> Sample:
    if not (found := find_writing(grey)):
        return Sample.join([])
    pieces, unit = found
    if _is_lone(pieces, unit):
        return _of_glyphs([grey], codebook)[0]
    crops = _cut_glyphs(Ink(pieces, 1, grey.shape), unit, stacked=codebook is not None)
    tally = codebook.tally(sample_patches(pieces, unit)) if codebook else None
    return Sample(_framed(ink_tiles(crops, side=_TILE, is_ink=True), codebook), tally)


def _cut_glyphs(ink: Ink, unit: float, *, stacked: bool) -> list[np.ndarray]:
    """Cut out glyphs from all over a page. Joined-up words are cut into squares."""
    pieces = ink.pieces
    owners = np.arange(len(pieces))
    if stacked:
        owners = find_stacks(pieces, np.full(len(pieces), -1), 5 * unit)
    stacks = np.unique(owners[pieces.extent > np.maximum(_LOWEST * unit, 3 * pieces.thickness)])
    crops = []
    for stack in _spread(stacks.tolist()):
        crop = ink.crop(np.flatnonzero(owners == stack).tolist())
        height, width = max(len(crop), 3 * unit), crop.shape[1]
        parts = round(width / height) if stacked and width > 1.8 * height else 1
        crops += [np.ascontiguousarray(part) for part in np.array_split(crop, parts, axis=1)]
    return _spread([crop for crop in crops if crop.any()])


def _spread(items: list[Any]) -> list[Any]:
    count = min(len(items), _GLYPHS_AN_IMAGE)
    return [items[at * len(items) // count] for at in range(count)]


def _framed(tiles: np.ndarray, codebook: Codebook | None) -> Glyphs:
    if codebook:
        return Glyphs.of(tiles)
    frames = np.zeros((len(tiles), SIDE, SIDE), np.uint8)
    for tile, frame in zip(tiles, frames, strict=True):
        x, y, width, height = cv2.boundingRect(tile)
        if side := max(width, height):
            left, top = max(x - (side - width) // 2, 0), max(y - (side - height) // 2, 0)
            square = tile[top : top + side, left : left + side]
            frame[:] = cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return Glyphs(
        frames, np.zeros(len(tiles), np.float32), np.zeros((len(tiles), PLACE), np.float32)
    )
