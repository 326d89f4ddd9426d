"""Training batches: samples end to end in one band, each distorted afresh."""

from collections.abc import Iterator
from itertools import islice
from math import ceil, exp
from typing import NamedTuple

import cv2
import numpy as np

from glyphwise.features.frames import line_planes
from glyphwise.imaging.strips import HEIGHT, ROWS
from glyphwise.parallel import map_threads
from glyphwise.recognition.lines.network import FRAME

# Standard deviations. Sizes are logarithms, and shifts are in pixels.
_SIZE, _WIDTH, _SLANT, _SHIFT, _WANDER = 0.11, 0.14, 0.2, 1.5, 1.6
# The spacing and the strength of each elastic field.
_RIPPLES = ((24, 1.7), (10, 0.8))
_COLUMNS_A_BLOT = 90
# Widths are rounded up to this, since PyTorch prepares its kernels anew for each shape.
_ROUND = 512
_AT_ONCE = 16


class Sample(NamedTuple):
    """A strip's ink, its outputs with a space last, and its number, or -1 if it needs none."""

    ink: np.ndarray
    outputs: np.ndarray
    number: int = -1


class Band(NamedTuple):
    """The planes of some samples, and the frames at which each starts and the last one ends."""

    planes: np.ndarray
    samples: list[Sample]
    edges: np.ndarray


def frames_needed(outputs: np.ndarray) -> int:
    """CTC takes a frame for each character, and a blank between two that are the same."""
    return len(outputs) + int(np.count_nonzero(outputs[1:] == outputs[:-1]))


class _Placing(NamedTuple):
    """A sample, its affine map into so many columns, and how much thicker its pen gets."""

    sample: Sample
    matrix: np.ndarray
    columns: int
    pen: float


def bands(samples: Iterator[Sample], width: int, random: np.random.Generator) -> Iterator[Band]:
    """Fill bands of about `width` columns, for as long as there are samples.

    Several are drawn at once on all cores, each by its own generator, so cores change nothing.
    """
    rows = _rows(samples, width, random)
    while some := list(islice(rows, _AT_ONCE)):
        yield from map_threads(
            lambda job: _drawn(*job), zip(some, random.spawn(len(some)), strict=True)
        )


def _rows(
    samples: Iterator[Sample], width: int, random: np.random.Generator
) -> Iterator[list[_Placing]]:
    row: list[_Placing] = []
    filled = 0
    for sample in samples:
        placing = _placing(sample, random)
        if row and filled + placing.columns > width:
            yield row
            row, filled = [], 0
        row.append(placing)
        filled += placing.columns


def _drawn(row: list[_Placing], random: np.random.Generator) -> Band:
    edges = np.cumsum([0, *(placing.columns for placing in row)])
    inks = [*map(_placed, row), np.zeros((HEIGHT, -edges[-1] % _ROUND), np.uint8)]
    band = _worn(_rippled(np.hstack(inks), random), random)
    return Band(line_planes(band), [placing.sample for placing in row], edges // FRAME)


def _placing(sample: Sample, random: np.random.Generator) -> _Placing:
    """Choose a sample's scale, slant, tilt and pen, and the gap after it."""
    size, wide, slant, shift, tilt, pen = random.standard_normal(6).clip(-2.2, 2.2).tolist()
    length = sample.ink.shape[1]
    size = exp(_SIZE * size)
    wide = max(size * exp(_WIDTH * wide), 1.1 * FRAME * frames_needed(sample.outputs) / length)
    tilt *= min(0.035, 4 / length)
    # Mostly the gap between two words, and at times the end of a line.
    gap = random.uniform(4, 22) if random.random() < 0.8 else random.uniform(22, 70)
    matrix = np.array([[wide, _SLANT * slant, 0], [tilt, size, 0]])
    middle = wide * length / 2 + 2, HEIGHT / 2 + _SHIFT * shift
    matrix[:, 2] = middle - matrix[:, :2] @ (length / 2, ROWS / 2)
    return _Placing(sample, matrix, ceil((wide * length + gap) / FRAME) * FRAME, pen)


def _placed(placing: _Placing) -> np.ndarray:
    ink, pen = placing.sample.ink, placing.pen
    if abs(pen) > 0.6:
        changed = (cv2.dilate if pen > 0 else cv2.erode)(ink, np.ones((2, 2), np.uint8))
        share = min(abs(pen) - 0.4, 1 if pen > 0 else 0.7)
        ink = cv2.addWeighted(changed, share, ink, 1 - share, 0)
    return cv2.warpAffine(ink, placing.matrix, (placing.columns, HEIGHT))


def _field(width: int, spacing: int, random: np.random.Generator, rows: int = 0) -> np.ndarray:
    """Give smooth noise of about unit size."""
    shape = rows or HEIGHT // spacing + 1, width // spacing + 1
    coarse = random.standard_normal(shape, np.float32)
    return cv2.resize(coarse, (width, HEIGHT), interpolation=cv2.INTER_CUBIC)


def _rippled(band: np.ndarray, random: np.random.Generator) -> np.ndarray:
    width = band.shape[1]
    x, y = (
        sum(strength * _field(width, spacing, random) for spacing, strength in _RIPPLES)
        for _ in "xy"
    )
    x += 2 * _field(width, 24, random, 1) + np.arange(width, dtype=np.float32)
    y += _WANDER * _field(width, 80, random, 1) + np.arange(HEIGHT, dtype=np.float32)[:, None]
    return cv2.remap(band, np.asarray(x), np.asarray(y), cv2.INTER_LINEAR)


def _worn(band: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Fade the ink unevenly, rub some out, and add stray strokes and grain."""
    width = band.shape[1]
    for x, y, across, down in random.random((width // _COLUMNS_A_BLOT, 4)).tolist():
        left, top = int(x * width), int(y * HEIGHT)
        band[max(top - 6, 0) : top + int(down * 10), left : left + 3 + int(across * 9)] = 0
    for x, y, across, down, dark in random.random((width // 400, 5)).tolist():
        start = int(x * width), int(y * HEIGHT)
        end = start[0] + int(150 * across**4), start[1] + int(down * 8) - 4
        cv2.line(band, start, end, 60 + int(160 * dark), 1, cv2.LINE_AA)
    ink = band * (0.0036 + 0.0007 * _field(width, 40, random))
    grain = (0.025 * _field(width, 200, random, 1)).clip(0)
    ink += grain * _field(width, 2, random)
    return ink.clip(0, 1, out=ink)
