"""Glyphs as evidence of a hand: their slant, proportions and pen pressure are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from glyphwise.features.directions import LENGTH, describe_directions
from glyphwise.features.moments import central_moments
from glyphwise.features.planes import DIRECTIONS, direction_planes, gaussian_pools
from glyphwise.imaging.normalise import SIDE
from glyphwise.modelfile import Part, expect_array, require
from glyphwise.parallel import map_blocks

# Standard deviations across a frame.
_SPAN = 4.8
_STEPS = ((0, 0), (0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, 0), (2, 2), (2, -2))
# The columns of a description: directions, pairs of directions, and measures of the whole.
GROUPS = (LENGTH, len(_STEPS) * DIRECTIONS**2, 11)
_MOST_ASPECT = 3.0
PLACE = 5


@dataclass(frozen=True, eq=False)
class Glyphs(Part, kind="writer-glyphs"):
    """Glyphs at one size, whatever the scan's resolution and the ink's colour.

    Attributes
    ----------
    frames : ndarray of uint8, shape (n, 32, 32)
        Ink is high. A narrow glyph is stretched halfway to a square.
    aspects : ndarray of float32, shape (n,)
        The logarithm of width over height, before that.
    places : ndarray of float32, shape (n, 5)
        The height and width of the glyph's own image, and its centre and log spread as shares
        of that. All zero for a glyph that was cut from a page.
    """

    frames: np.ndarray
    aspects: np.ndarray
    places: np.ndarray

    def __post_init__(self) -> None:
        expect_array("frames", self.frames, np.uint8, None, SIDE, SIDE)
        expect_array("aspects", self.aspects, np.float32, len(self.frames))
        expect_array("places", self.places, np.float32, len(self.frames), PLACE)
        require((np.abs(self.aspects) <= _MOST_ASPECT).all(), "an aspect is out of range")

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, chosen: np.ndarray | slice) -> Glyphs:
        return Glyphs(self.frames[chosen], self.aspects[chosen], self.places[chosen])

    @classmethod
    def join(cls, parts: Sequence[Glyphs]) -> Glyphs:
        frames = [np.empty((0, SIDE, SIDE), np.uint8), *(part.frames for part in parts)]
        aspects = [np.empty(0, np.float32), *(part.aspects for part in parts)]
        places = [np.empty((0, PLACE), np.float32), *(part.places for part in parts)]
        return cls(*map(np.concatenate, (frames, aspects, places)))

    @classmethod
    def of(cls, tiles: np.ndarray) -> Glyphs:
        """Frame tiles by their moments."""
        moments = central_moments(tiles, 2)
        spreads = np.sqrt(moments.central[:, [0, 2], [2, 0]] + 0.1)
        steps = _SPAN / (2 * SIDE) * np.sqrt(spreads * spreads.max(axis=1, keepdims=True))
        centres = np.column_stack([moments.centre_x, moments.centre_y]) + (tiles.shape[1] - 1) / 2
        corners = centres - (SIDE - 0.5) * steps
        frames = np.empty((len(tiles), SIDE, SIDE), np.uint8)
        for tile, frame, (dx, dy), (x, y) in zip(tiles, frames, steps, corners, strict=True):
            warp, flags = (
                np.array([[dx, 0, x], [0, dy, y]]),
                cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            )
            double = cv2.warpAffine(tile, warp, (2 * SIDE, 2 * SIDE), flags=flags)
            small = cv2.resize(double, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
            frame[:] = cv2.normalize(small, small, 255, 0, cv2.NORM_INF)
        aspects = np.log(spreads[:, 0] / spreads[:, 1]).clip(-_MOST_ASPECT, _MOST_ASPECT)
        return cls(frames, aspects.astype(np.float32), np.zeros((len(tiles), PLACE), np.float32))

    def picture(self, index: int, side: int) -> np.ndarray:
        """Draw one glyph on a square, in its own proportions."""
        aspect = float(self.aspects[index])
        width, height = (round(side * np.exp(min(way * aspect, 0) / 2)) for way in (1, -1))
        picture = np.zeros((side, side), np.uint8)
        drawn = cv2.resize(self.frames[index], (width, height), interpolation=cv2.INTER_CUBIC)
        picture[(side - height) // 2 :, (side - width) // 2 :][:height, :width] = drawn
        return picture

    def describe(self) -> np.ndarray:
        """Give a row of `sum(GROUPS)` values for each glyph."""
        rows = np.empty((len(self), sum(GROUPS)), np.float32)

        def fill(block: slice) -> None:
            ink = self.frames[block] / np.float32(255)
            parts = describe_directions(ink), _direction_pairs(ink), _measures(ink)
            rows[block] = np.column_stack([*parts, self.aspects[block]])

        map_blocks(fill, len(self), 64)
        return rows


def find_place(grey: np.ndarray) -> list[float]:
    """Say where a glyph sits in its own image, and how much of it it fills."""
    ink = cv2.absdiff(grey, np.full_like(grey, np.median(grey[::2, ::2])))
    found = cv2.moments(cv2.threshold(ink, int(ink.max()) / 4, 0, cv2.THRESH_TOZERO)[1])
    (height, width), mass = grey.shape, found["m00"] + 1e-9
    spread = np.log(((found["mu20"] + found["mu02"]) / mass + 1) / grey.size) / 2
    return [height, width, found["m10"] / mass / width, found["m01"] / mass / height, spread]


def _direction_pairs(ink: np.ndarray) -> np.ndarray:
    """Count which directions lie beside which: how a hand curves, whatever it writes."""
    cells, count = SIDE // 2, len(ink)
    pools = gaussian_pools(SIDE, cells, 1.2)
    planes = np.sqrt(direction_planes(ink, pools, pools)).transpose(3, 1, 0, 2)
    padded = np.pad(planes, ((0, 0), (0, 0), (0, 2), (2, 2)))
    beside = np.concatenate([padded[:, :, y:, 2 + x :][..., :cells, :cells] for y, x in _STEPS], 1)
    pairs = beside.reshape(count, -1, cells**2) @ planes.reshape(count, -1, cells**2).swapaxes(1, 2)
    pairs = pairs.reshape(count, -1)
    return np.sqrt(pairs / (pairs.sum(axis=1, keepdims=True) + 1e-9))


def _measures(ink: np.ndarray) -> np.ndarray:
    """Give the slant, the length and width of the strokes, and how evenly the pen pressed."""
    dy, dx = np.gradient(ink, axis=(1, 2))
    central = central_moments(ink, 2).central
    maps = np.hypot(dx, dy), ink**2, ink**3, np.sqrt(ink), dx**2, dy**2, np.abs(dx), np.abs(dy)
    mass = ink.sum(axis=(1, 2)) + 1e-3
    shares = [np.log(each.sum(axis=(1, 2)) / mass + 1e-3) for each in maps]
    return np.column_stack([central[:, 1, 1] / (central[:, 2, 0] + 1), np.log(mass), *shares])
