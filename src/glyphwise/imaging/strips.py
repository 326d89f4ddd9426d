"""Turn the image of a line or a word into a strip: level ink of one height and one contrast."""

from dataclasses import dataclass

import cv2
import numpy as np

from glyphwise.document import Box
from glyphwise.parallel import kernel

# The writing fills HEIGHT rows. The margins above and below come into view when it is distorted.
HEIGHT, MARGIN = 48, 8
ROWS = HEIGHT + 2 * MARGIN
_DEVIATIONS = 5.0  # Of the row profile, in HEIGHT rows.
_SIDE = 6
_INKED = 110
_WORKING_HEIGHT = 128
_FAINTEST = 12.0  # Grey levels. Less than this is the grain of blank paper.
# A rule or a lone dash has no height to speak of, and would be blown up without end.
_LONGEST = 150 * HEIGHT


@dataclass(frozen=True)
class Strip:
    """A line's ink, and where it came from.

    Attributes
    ----------
    ink : ndarray of uint8, shape (ROWS, width)
        A blank image gives a width of 0.
    x, y : ndarray of float32, shape (width,)
        The point of the image that lies in the middle of each column.
    step : float
        The image's pixels from one row to the next.
    """

    ink: np.ndarray
    x: np.ndarray
    y: np.ndarray
    step: float

    def boxes(self, starts: np.ndarray, ends: np.ndarray) -> list[Box]:
        """Give the box, in the image, of the ink in each span of columns."""
        width = len(self.x)
        starts = starts.clip(0, width - 1).astype(int)
        left, top, right, bottom = _ink_bounds(
            self.ink, starts, ends.clip(starts + 1, width).astype(int)
        ).T
        level = self.y[left], self.y[right]
        corners = (
            self.x[left] - self.step / 2,
            np.minimum(*level) + (top - ROWS / 2) * self.step,
            self.x[right] + self.step / 2 + 1,
            np.maximum(*level) + (bottom + 1 - ROWS / 2) * self.step + 1,
        )
        return list(map(Box._make, np.rint(corners).astype(int).T.tolist()))


@kernel
def _ink_bounds(ink: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    bounds = np.empty((len(starts), 4), np.int64)
    for span in range(len(starts)):
        left, top, right, bottom = ends[span], ROWS, -1, -1
        for y in range(ROWS):
            for x in range(starts[span], ends[span]):
                if ink[y, x] > _INKED:
                    left, top, right, bottom = min(left, x), min(top, y), max(right, x), y
        if right < 0:
            left, top, right, bottom = starts[span], ROWS // 2 - 4, ends[span] - 1, ROWS // 2 + 4
        bounds[span, 0], bounds[span, 1], bounds[span, 2], bounds[span, 3] = (
            left,
            top,
            right,
            bottom,
        )
    return bounds


_BLANK = Strip(np.zeros((ROWS, 0), np.uint8), np.zeros(0, np.float32), np.zeros(0, np.float32), 1)


def strip_of_image(grey: np.ndarray) -> Strip:
    """Make a strip of a grey image of one line, dark on light or light on dark."""
    grey, shrunk = _shrunk(grey, _WORKING_HEIGHT / len(grey))
    low, middle, high = _levels(grey, 0.01, 0.5, 0.99)
    if high - middle > 1.5 * (middle - low):
        grey = 255 - grey
    reach = np.ones((len(grey) // 3 | 1,) * 2, np.uint8)
    paper = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, reach), reach.shape)
    ink = cv2.subtract(paper, grey)
    (grain,) = _levels(ink, 0.5)
    ink = np.maximum(ink, grain) - np.uint8(grain)
    return _strip(ink.astype(np.float32), shrunk) if ink.max() >= _FAINTEST else _BLANK


def strip_of_ink(ink: np.ndarray) -> Strip:
    """Make a strip of ink that is high on a paper of zero, as a page's pieces give it."""
    ink, shrunk = _shrunk(ink.astype(np.float32), 2 * _WORKING_HEIGHT / len(ink))
    return _strip(ink, shrunk) if ink.any() else _BLANK


def _levels(grey: np.ndarray, *shares: float) -> list[int]:
    """Give quantiles from the histogram, which is several times faster than numpy's."""
    counts = cv2.calcHist([grey], [0], None, [256], [0, 256]).cumsum(dtype=float)
    return np.searchsorted(counts, np.multiply(shares, counts[-1])).tolist()


def _shrunk(image: np.ndarray, scale: float) -> tuple[np.ndarray, float]:
    if scale >= 1:
        return image, 1.0
    size = max(round(image.shape[1] * scale), 1), max(round(len(image) * scale), 1)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA), size[1] / len(image)


def _strip(ink: np.ndarray, shrunk: float) -> Strip:
    ink = _evened(ink)
    weight = np.square(np.maximum(ink - np.float32(0.25), 0))
    centre, deviation = _course(weight)
    inked = np.flatnonzero(ink.max(axis=0) > 0.4)
    left, right = inked[0], inked[-1] + 1
    step = max(_DEVIATIONS * deviation / HEIGHT, (right - left) / _LONGEST, 0.1)
    x = np.arange(left - _SIDE * step, right + _SIDE * step, step, dtype=np.float32)
    y = np.interp(x, np.arange(len(centre)), centre).astype(np.float32)
    if step > 1.2:
        ink = cv2.GaussianBlur(ink, (0, 0), 0.4 * step)
    down = ((np.arange(ROWS) - (ROWS - 1) / 2) * step).astype(np.float32)
    # OpenCV remaps only images of under 32,768 pixels a side.
    parts = []
    for at in range(0, len(x), 512):
        across, level = x[at : at + 512], y[at : at + 512]
        first = max(int(across[0]) - 1, 0) if across[0] < ink.shape[1] else ink.shape[1] - 1
        source = ink[:, first : max(int(across[-1]), first) + 2]
        grid = np.tile(across - first, (ROWS, 1)), level + down[:, None]
        parts.append(cv2.remap(source, *grid, cv2.INTER_LINEAR))
    strip = np.hstack(parts)
    strip = strip * np.float32(255 / max(_darkest(strip), 0.05))
    return Strip(np.minimum(strip, 255).astype(np.uint8), x / shrunk, y / shrunk, step / shrunk)


def _darkest(ink: np.ndarray) -> float:
    peaks = np.sort(ink.max(axis=0))
    inked = peaks[peaks >= 0.25 * peaks[-1]]
    return float(inked[3 * len(inked) // 4])


def _evened(ink: np.ndarray) -> np.ndarray:
    """Bring faint words up towards the dark ones."""
    peaks, reach = ink.max(axis=0, keepdims=True), len(ink) | 1
    near = cv2.blur(cv2.dilate(peaks, np.ones((1, reach), np.uint8)), (reach, 1))
    return np.minimum(ink / np.clip(0.85 * near, 0.5 * _darkest(peaks), None), 1)


def _course(weight: np.ndarray) -> tuple[np.ndarray, float]:
    """Give the row that the writing follows in each column, and its deviation from that."""
    rows, columns = np.arange(len(weight), dtype=np.float32), np.arange(weight.shape[1])
    mass, first, second = (np.stack([rows**0, rows, rows**2]) @ weight).astype(np.float64)
    total = mass.sum()

    def deviation(centre: np.ndarray) -> float:
        return float(
            np.sqrt(max((second - 2 * centre * first + centre**2 * mass).sum() / total, 0))
        )

    centre = np.full(len(columns), first.sum() / total)
    across = columns - columns @ mass / total
    # The letters of a short word tilt its ink by themselves, so its slope is held back.
    spread = across**2 @ mass / total
    slope = across @ first / total / (spread + (3 * deviation(centre)) ** 2 + 1)
    centre += slope * across
    reach = int(24 * deviation(centre)) | 1

    def smooth(values: np.ndarray) -> np.ndarray:
        once = cv2.blur(values[None], (reach, 1), borderType=cv2.BORDER_CONSTANT)
        return cv2.blur(once, (reach, 1), borderType=cv2.BORDER_CONSTANT)[0]

    near = smooth(mass)
    centre += smooth(first - centre * mass) / (near + 0.1 * near.max())
    return centre, deviation(centre)
