"""Find the headline (shirorekha) of a word, and the zones above and below it."""

from dataclasses import dataclass

import cv2
import numpy as np

from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.skew import level
from glyphwise.parallel import kernel

HEIGHT = 40
"""The rows that a word's letters are scaled to fill, from the headline down."""

_TILTS = np.radians(np.arange(-32, 32.1, 1))
_SLANTS = np.arange(-0.5, 0.51, 0.05)
_MOST_SAMPLES = 1500
_BINS = 14
_LEAST_PIXELS, _LEAST_PENS = 8, 2.5
_MOST_CELLS = 2_000_000
# In rows and columns of the scaled word.
_WANDER, _LEVEL_STROKE, _CLEARANCE = 10, 13, 3
_FOR_A_STEP, _FOR_WANDERING = 0.6, 0.025


@dataclass(frozen=True, slots=True)
class Zones:
    """A word, levelled, stood upright and scaled.

    Attributes
    ----------
    image : ndarray of uint8, shape (n_rows, n_columns)
        Ink is high.
    pixels : ndarray of int, shape (n_pixels,)
        The word's places in the page's arrays of pixels.
    cells : tuple of two ndarrays of int, shape (n_pixels,)
        Their rows and columns in the image.
    top, bottom : ndarray of int, shape (n_columns,)
        The rows that the headline lies between. The upper zone is above and the middle zone below.
    drawn : ndarray of bool, shape (n_columns,)
        Where the headline is a level stroke of ink.
    pen : float
        Its thickness, in rows.
    tilt : float
        Its angle on the page, in radians.
    """

    image: np.ndarray
    pixels: np.ndarray
    cells: tuple[np.ndarray, np.ndarray]
    top: np.ndarray
    bottom: np.ndarray
    drawn: np.ndarray
    pen: float
    tilt: float

    @property
    def below(self) -> np.ndarray:
        """Mark the ink of the middle and lower zones."""
        return (self.image > 0) & (np.arange(len(self.image))[:, None] >= self.bottom)

    @property
    def above(self) -> np.ndarray:
        """Mark the ink of the upper zone."""
        return (self.image > 0) & (np.arange(len(self.image))[:, None] < self.top)

    def cover(self) -> tuple[float, float]:
        """Give the width of the letters, in heights, and the share of it under a drawn headline."""
        inked = np.flatnonzero(self.below.any(axis=0))
        if not len(inked):
            return 0.0, 0.0
        return (np.ptp(inked) + 1) / HEIGHT, float(self.drawn[inked[0] : inked[-1] + 1].mean())

    def clutter(self) -> float:
        """Measure what other scripts have beside a level stroke: ink on it, and more like it."""
        columns, inked = np.arange(len(self.top)), self.image > 0
        on_it = inked[np.maximum(self.top - 2, 0), columns].sum()
        rival = _level_strokes(self.below).sum(axis=1).max()
        return float((on_it + 0.5 * rival) / max(self.cover()[0] * HEIGHT, 1))


def find_zones(pieces: Pieces, members: np.ndarray, skew: float) -> Zones | None:
    """Find the likeliest headline of some pieces, or None if there is no room for letters under it.

    The headline is first sought as a straight line, since one word may be tilted on its own, and
    then followed as it wavers.
    """
    pixels = pieces.pixels_of(members)
    xs, ys = pieces.xs[pixels], pieces.ys[pixels]
    sample = np.random.default_rng(0).integers(len(pixels), size=_MOST_SAMPLES)
    tilt, line = _straight_headline(xs[sample], ys[sample], skew)
    along, across = level(xs[sample], ys[sample], tilt)
    height = float(np.quantile(across - line, 0.97)) / 0.94
    if height < max(_LEAST_PIXELS, _LEAST_PENS * np.median(pieces.thickness[members])):
        return None

    hanging = across - line > 0.2 * height
    slant = _slant(along[hanging] / height, (across - line)[hanging] / height)
    turn = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
    warp = HEIGHT / height * np.array([[1, -slant], [0, 1]]) @ turn
    places = warp @ np.stack([xs, ys])
    shift = [2 * _CLEARANCE, 2 * _WANDER] - places.min(axis=1)
    columns, rows = np.rint(places + shift[:, None]).astype(int)
    shape = rows.max() + 2 * _WANDER, columns.max() + 2 * _CLEARANCE
    if shape[0] * shape[1] > _MOST_CELLS:
        return None
    image = _draw(xs, ys, pieces.darkness[pixels], np.column_stack([warp, shift]), shape)
    middle, drawn, pen = _follow(image > 0, round(line * HEIGHT / height + shift[1]))
    reach = round(pen / 2) + _CLEARANCE
    return Zones(
        image, pixels, (rows, columns), middle - reach, middle + reach + 1, drawn, pen, tilt
    )


def _straight_headline(xs: np.ndarray, ys: np.ndarray, skew: float) -> tuple[float, float]:
    """Give the angle and the place of the fullest row that has most of the ink below it."""
    along, across = level(xs, ys, (skew + _TILTS)[:, None])
    spreads = across.std(axis=1) + 1
    step, low = 3.5 * spreads.min() / _BINS / 2, across.min(axis=1, keepdims=True)
    bins = np.minimum((across - low) / step, 8 * _BINS).astype(int) + 1
    width = bins.max() + 2
    places = bins + width * np.arange(len(_TILTS))[:, None]
    rows = np.bincount(places.ravel(), minlength=width * len(_TILTS)).reshape(-1, width)
    above = (np.cumsum(rows, axis=1) - rows / 2) / len(xs)
    scores = cv2.GaussianBlur(rows.astype(np.float32), (5, 1), 0) * np.clip(3.2 - 6 * above, 0, 1)
    # A short word has too little headline to outweigh its slanting strokes.
    price = np.clip(0.9 * spreads.min() / (along.std(axis=1).max() + 1), 0.15, 0.9)
    scores *= 1 - price * np.abs(_TILTS[:, None]) / _TILTS[-1]
    angle, row = np.unravel_index(scores.argmax(), scores.shape)
    return float(skew + _TILTS[angle]), float(low[angle, 0] + (row - 0.5) * step)


def _slant(along: np.ndarray, down: np.ndarray) -> float:
    """Give the step to the right for each step down at which the stems are sharpest."""
    columns = ((along - _SLANTS[:, None] * down) * 2 * _BINS).astype(int)
    sharpness = [
        np.sum(np.convolve(np.bincount(each - each.min()), [1, 2, 1]) ** 2) for each in columns
    ]
    return float(_SLANTS[np.argmax(sharpness * (1 - 0.15 * np.abs(_SLANTS)))])


def _draw(
    xs: np.ndarray, ys: np.ndarray, darkness: np.ndarray, warp: np.ndarray, shape: tuple[int, int]
) -> np.ndarray:
    corner = np.array([xs.min(), ys.min()]) - 2
    source = np.zeros((ys.max() - corner[1] + 3, xs.max() - corner[0] + 3), np.uint8)
    source[ys - corner[1], xs - corner[0]] = darkness
    if (step := round(np.linalg.det(warp[:, :2]) ** -0.5)) > 1:
        source = cv2.blur(source, (step, step))
    moved = np.column_stack([warp[:, :2], warp @ [*corner, 1]])
    image = cv2.warpAffine(source, moved, shape[::-1])
    return image * (image > 0.2 * cv2.dilate(image, np.ones((5, 5), np.uint8)))


def _follow(ink: np.ndarray, row: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Give the headline's row in each column, where it is drawn, and its thickness."""
    first = max(row - _WANDER, 0)
    band = ink[first : row + _WANDER + 1]
    strokes = _level_strokes(band)
    gains = cv2.GaussianBlur(strokes.astype(np.float32), (1, 9), 0, borderType=cv2.BORDER_CONSTANT)
    gains = gains - _FOR_WANDERING * np.abs(np.arange(len(band)) + first - row)[:, None]
    path = _best_path(np.ascontiguousarray(gains.T), _FOR_A_STEP)
    columns = np.arange(len(path))
    drawn = cv2.dilate(strokes, np.ones((3, 1), np.uint8))[path, columns] > 0
    runs = np.cumsum(~band, axis=0)
    thickness = np.sum((runs == runs[path, columns]) & band, axis=0)
    pen = np.quantile(thickness[drawn], 0.4) if drawn.any() else 2
    return path + first, drawn, float(np.clip(pen, 1, _WANDER))


def _level_strokes(ink: np.ndarray) -> np.ndarray:
    bar = np.ones((1, _LEVEL_STROKE), np.uint8)
    return cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_OPEN, bar)


@kernel
def _best_path(gains: np.ndarray, for_a_step: float) -> np.ndarray:
    """Cross the first axis with the greatest gain, by steps of one place at most."""
    length, breadth = gains.shape
    totals, origins = gains.copy(), np.zeros((length, breadth), np.int64)
    for x in range(1, length):
        for y in range(breadth):
            best, origins[x, y] = totals[x - 1, y], y
            for other in (y - 1, y + 1):
                if 0 <= other < breadth and totals[x - 1, other] - for_a_step > best:
                    best, origins[x, y] = totals[x - 1, other] - for_a_step, other
            totals[x, y] += best
    path = np.empty(length, np.int64)
    path[-1] = totals[-1].argmax()
    for x in range(length - 1, 0, -1):
        path[x - 1] = origins[x, path[x]]
    return path
