"""Follow the lines of running text, however they bend, and however close they come.

What is followed is how often a row of pixels enters a stroke. That is highest in the band of the
small letters, whatever the script or the pen, and next to nothing along a rule. Smeared along the
lines, it has a ridge for each.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from glyphwise.imaging.pieces import Pieces, weighted_quantile
from glyphwise.imaging.skew import find_skew, level
from glyphwise.layout.bend import find_bend

# Lengths are in pitches, the distance from one line to the next.
_CELL_WIDTH, _CELL_HEIGHT = 0.5, 0.1
_SMEAR_ALONG, _SMEAR_ACROSS = 1.1, 0.16
_SHORTEST = 3
_CORE = 0.24
_NEAR = 0.6
# Farther apart than this many glyphs, lines need no following.
_WIDEST_PITCH = 4.5
_FEWEST_ENTRIES = 400
# Fewer or closer ridges may be the halves of glyphs that a crease or a rule has broken.
_FEWEST_TRACKS, _LEAST_PENS = 3, 5
_MOST_CELLS = 4_000_000


@dataclass(frozen=True, slots=True)
class Tracks:
    """Where each pixel of some pieces lies among the lines.

    Attributes
    ----------
    pitch : float
        The distance from one line to the next, in working pixels.
    nearest : ndarray of int, shape (n_pixels,)
        The number of the nearest track.
    offsets : ndarray of float, shape (n_pixels,)
        How far from that track, in pitches.
    entries : ndarray of bool, shape (n_pixels,)
        Whether a row enters a stroke at the pixel.
    """

    pitch: float
    nearest: np.ndarray
    offsets: np.ndarray
    entries: np.ndarray

    def visits(self, pieces: Pieces) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """List the pairs of a piece and a track that it lies on, with how much of it does.

        The amount is the height of all its strokes in the track's core, in pitches.
        """
        core, count = self.entries & (self.offsets < _CORE), self.nearest.max() + 1
        pairs, rows = np.unique(
            pieces.owners[core] * count + self.nearest[core], return_counts=True
        )
        return pairs // count, pairs % count, rows / self.pitch

    def homes(self, pieces: Pieces) -> np.ndarray:
        """Give each piece the track that most of it lies on, or -1."""
        visitors, tracks, amounts = self.visits(pieces)
        order = np.argsort(amounts, kind="stable")
        homes = np.full(len(pieces), -1)
        homes[visitors[order]] = tracks[order]
        return homes

    def beside(self, pieces: Pieces, size: float) -> np.ndarray:
        """Mark the pieces that are too near a track to be a line of letters of this size."""
        return pieces.mean(self.offsets < min(_NEAR, 1.4 * size / self.pitch)) > 0.5


def find_tracks(pieces: Pieces) -> Tracks | None:
    """Find the tracks, or None where the pieces do not make several close lines."""
    entries = np.append(True, (np.diff(pieces.xs) != 1) | (np.diff(pieces.ys) != 0))
    entries[pieces.starts] = True
    if entries.sum() < _FEWEST_ENTRIES:
        return None
    size = letter_size(pieces)
    along, across = level(pieces.xs, pieces.ys, rough_skew(pieces, size))
    boxes = pieces.bounds(along, across)
    tall = boxes[:, 3] - boxes[:, 1]
    across = across - find_bend(boxes[(tall > 0.5 * size) & (tall < 1.5 * size)], size, along)
    along, across = along - along.min(), across - across.min()
    # Drawing each letter towards its middle opens the valleys between lines that touch.
    middles = pieces.mean(across * entries) / pieces.mean(entries)
    owners = pieces.owners[entries]
    pull = 0.5 * (middles[owners] - across[entries])
    single = tall < 1.3 * letter_size(pieces, 0.35)
    pitch = _find_pitch(along[entries], across[entries] + pull * single[owners], size)
    if (
        pitch < _LEAST_PENS * pieces.pen
        or along.max() * across.max() > _MOST_CELLS * _CELL_HEIGHT * pitch**2
    ):
        return None
    # The margin lets the first and last lines be ridges too.
    heights = across / (_CELL_HEIGHT * pitch) + 0.5 / _CELL_HEIGHT
    rows, cols = heights.astype(int), (along / (_CELL_WIDTH * pitch)).astype(int)
    shape = rows.max() + round(0.6 / _CELL_HEIGHT), cols.max() + 1
    drawn = heights[entries] + pull * (tall < 1.25 * pitch)[owners] / (_CELL_HEIGHT * pitch)
    ridges = _ridges(_count(drawn.astype(int), cols[entries], shape))
    if ridges.max() < _FEWEST_TRACKS:
        return None
    ridge_rows = _nearest_rows(ridges > 0)[rows, cols]
    nearest = ridges[np.clip(ridge_rows, 0, shape[0] - 1), cols]
    return Tracks(pitch, nearest, np.abs(heights - 0.5 - ridge_rows) * _CELL_HEIGHT, entries)


def letter_size(pieces: Pieces, quantile: float = 0.62) -> float:
    """Give the height of a usual piece, whose width may be that of a whole line."""
    heights = pieces.boxes[:, 3] - pieces.boxes[:, 1]
    # Neither a long rule nor the tall edge of a book may outweigh the letters.
    return weighted_quantile(heights, pieces.weight * np.sqrt(heights) / pieces.extent, quantile)


def rough_skew(pieces: Pieces, size: float) -> float:
    """Give the skew of the pieces that are large enough to be letters of this size."""
    x0, y0, x1, y1 = pieces.boxes[pieces.boxes[:, 3] - pieces.boxes[:, 1] > 0.5 * size].T
    return find_skew((x0 + x1) / 2, (y0 + y1) / 2, size)


def _count(rows: np.ndarray, cols: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    counts = np.bincount(rows * shape[1] + cols, minlength=shape[0] * shape[1])
    return counts.reshape(shape).astype(np.float32)


def _find_pitch(along: np.ndarray, across: np.ndarray, size: float) -> float:
    """Give the first shift at which upright strips of the page clearly match themselves, or 0."""
    step = max(size / 16, 1)
    rows, strips = (across / step).astype(int), (along / (8 * size)).astype(int)
    profiles = _count(rows, strips, (rows.max() + 1, strips.max() + 1))
    profiles = cv2.GaussianBlur(profiles, (1, 0), 0, sigmaY=1.5, borderType=cv2.BORDER_CONSTANT)
    lags = range(min(round(_WIDEST_PITCH * size / step), len(profiles)))
    match = np.array([np.vdot(profiles[lag:], profiles[: len(profiles) - lag]) for lag in lags])
    rise = (match - np.minimum.accumulate(match)) / match[0]
    peaks = (rise[1:-1] > rise[:-2]) & (rise[1:-1] >= rise[2:])
    clear = np.flatnonzero(peaks & (rise[1:-1] > max(0.06, 0.4 * rise.max()))) + 1
    return float(clear[0] * step) if len(clear) else 0.0


def _ridges(counts: np.ndarray) -> np.ndarray:
    """Number the long ridges that have a valley on each side, from 1."""
    smear = _SMEAR_ALONG / _CELL_WIDTH, _SMEAR_ACROSS / _CELL_HEIGHT
    density = cv2.GaussianBlur(
        counts, (0, 0), smear[0], sigmaY=smear[1], borderType=cv2.BORDER_CONSTANT
    )
    reach = round(0.6 / _CELL_HEIGHT)
    above, below = (
        cv2.erode(density, np.ones((reach + 1, 1), np.uint8), anchor=(0, end)) for end in (reach, 0)
    )
    crest = density == cv2.dilate(density, np.ones((reach + 1, 1), np.uint8))
    crest &= np.maximum(above, below) < 0.85 * density
    if crest.any():
        crest &= density > 0.25 * weighted_quantile(density[crest], density[crest], 0.5)
    joined = cv2.dilate(crest.view(np.uint8), np.ones((2, 1), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(joined, connectivity=8)
    long = stats[:, cv2.CC_STAT_WIDTH] * _CELL_WIDTH >= _SHORTEST
    long[0] = False
    return np.take(np.cumsum(long) * long, np.asarray(labels, np.int32)) * crest


def _nearest_rows(marked: np.ndarray) -> np.ndarray:
    """Give each cell the nearest marked row of its column, or one far off if there is none."""
    rows, far = np.arange(len(marked))[:, None], 3 * len(marked)
    above = np.maximum.accumulate(np.where(marked, rows, -far))
    below = np.minimum.accumulate(np.where(marked, rows, far)[::-1])[::-1]
    return np.where(rows - above <= below - rows, above, below)
