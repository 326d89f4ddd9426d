"""Follow the thin, nearly straight lines of a page: its rules, and some strokes of its glyphs."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, sqrt

import cv2
import numpy as np

from glyphwise.imaging.light import shrink
from glyphwise.parallel import kernel

# Lines are followed on a copy of this size, and the lengths below are in its pixels.
_TRACED_PIXELS = 1_400_000
_WIDEST, _BLOCK = 17, 48
_SHORTEST = 12
_STEEPEST = 0.45
_LONGEST_GAP, _LONGEST_COVER = 9, 90
_MOST_TRACES = 1500


@dataclass(frozen=True, eq=False)
class Trace:
    """One line. It runs along x and lies across y, or the other way round if `vertical`.

    Attributes
    ----------
    vertical : bool
    along, across : ndarray of float
        Points on its middle, in rising order of `along`.
    width : float
    darkness : float
        The share of light that it takes, from 0 to 255.
    evenness : float
        The share of its length that lies bare, and just where a smooth line would.
    """

    vertical: bool
    along: np.ndarray
    across: np.ndarray
    width: float
    darkness: float
    evenness: float

    @cached_property
    def length(self) -> float:
        return float(self.along[-1] - self.along[0])

    @cached_property
    def slope(self) -> float:
        return float(self.across[-1] - self.across[0]) / self.length

    @property
    def points(self) -> np.ndarray:
        """The x and y of each point."""
        return np.column_stack([self.along, self.across][:: -1 if self.vertical else 1])

    def at(self, along: np.ndarray) -> np.ndarray:
        """Give its place across; beyond its ends it goes straight on."""
        beyond = along - np.minimum(np.maximum(along, self.along[0]), self.along[-1])
        return np.interp(along, self.along, self.across) + self.slope * beyond


def trace_lines(grey: np.ndarray, desk: np.ndarray) -> list[Trace]:
    """Find the dark lines within 24 degrees of either axis. They may bend, and be written over.

    No line is followed where `desk`, a mask of any size, is set.
    """
    factor = ceil(sqrt(grey.size / _TRACED_PIXELS))
    small = shrink(grey, factor)
    traces = _joined(_trace(cv2.transpose(small), cv2.transpose(desk), False))
    traces += _joined(_trace(small, desk, True))
    return [
        replace(
            trace,
            along=(trace.along + 0.5) * factor - 0.5,
            across=(trace.across + 0.5) * factor - 0.5,
            width=trace.width * factor,
        )
        for trace in traces
    ]


def _trace(image: np.ndarray, desk: np.ndarray, vertical: bool) -> list[Trace]:
    """Follow the lines that run down an image."""
    smooth = cv2.blur(image, (1, 5))
    ridges = cv2.morphologyEx(smooth, cv2.MORPH_BLACKHAT, np.ones((1, _WIDEST), np.uint8))
    faintest = _faintest(ridges)
    if desk.any():
        ridges *= cv2.resize(1 - desk, ridges.shape[::-1], interpolation=cv2.INTER_NEAREST)
    places = np.empty(image.size // 2 + len(image), np.float32)
    found = np.empty((image.size // _SHORTEST + 1, 6))
    count = _follow_all(smooth, ridges, faintest, places, found)
    traces = []
    for row in np.argsort(-found[:count, 2], kind="stable")[:_MOST_TRACES].tolist():
        offset, first, length = map(int, found[row, :3])
        knots = np.arange(2 + length // 12) * (length - 1) // (1 + length // 12)
        across = places[offset + knots].astype(float)
        traces.append(Trace(vertical, knots + float(first), across, *found[row, 3:].tolist()))
    return traces


def _faintest(ridges: np.ndarray) -> np.ndarray:
    """Give for each block the least ridge that stands out from its grain, be it paper or wood."""
    rows, cols = (-(-side // _BLOCK) for side in ridges.shape)
    short = [(0, -side % _BLOCK) for side in ridges.shape]
    blocks = np.pad(ridges, short, "reflect")[::4, ::3].reshape(rows, _BLOCK // 4, cols, -1)
    samples = np.sort(blocks.swapaxes(1, 2).reshape(rows, cols, -1), axis=2, kind="stable")
    return 4 + 3.0 * samples[:, :, round(0.45 * samples.shape[2])]


def _joined(traces: list[Trace]) -> list[Trace]:
    """Mend the long lines that broke in two, as under a blot or a stroke along them."""
    long = sorted((each for each in traces if each.length > 40), key=lambda each: each.along[0])
    if len(long) < 2:
        return traces
    starts = np.array([(each.along[0], each.across[0], each.darkness) for each in long]).T
    lengths = np.array([each.length for each in long])
    free, mended = np.ones(len(long), bool), []
    for number, trace in enumerate(long):
        if not free[number]:
            continue
        while True:
            gaps = starts[0] - trace.along[-1]
            near = free & (gaps > -8) & (gaps < 0.15 * (trace.length + lengths))
            near &= np.abs(trace.at(starts[0]) - starts[1]) < 2 + trace.width / 2 + 0.03 * gaps
            near &= trace.length + lengths > 150  # Less may be two glyphs, one under the other.
            near &= np.abs(np.log(starts[2] / trace.darkness)) < 0.7
            if not near.any() or abs(long[near.argmax()].slope - trace.slope) > 0.12:
                break
            after, free[near.argmax()] = long[near.argmax()], False
            kept = trace.along < after.along[0]
            trace = replace(
                trace if trace.length > after.length else after,
                along=np.append(trace.along[kept], after.along),
                across=np.append(trace.across[kept], after.across),
            )
        mended.append(trace)
    return mended + [each for each in traces if each.length <= 40]


@kernel
def _follow_all(
    grey: np.ndarray, ridges: np.ndarray, floors: np.ndarray, places: np.ndarray, found: np.ndarray
) -> int:
    """Note in `found` each line's offset in `places`, its first row, length and measures."""
    height, width = ridges.shape
    seen = np.zeros((height, width), np.uint8)  # 1 where a line was tried, 2 where one was found.
    path, sums = np.empty(height, np.float32), np.zeros(5)
    count = used = 0
    for row in range(6, height - 6, 4):
        for col in range(1, width - 1):
            level = ridges[row, col]
            if level < 1.3 * floors[row // _BLOCK, col // _BLOCK] or seen[row, col]:
                continue
            if level < ridges[row, col - 1] or level <= ridges[row, col + 1]:
                continue
            place, breadth = _middle(ridges[row], col)
            slope = _heading(ridges, row, place, level)
            if abs(slope) > _STEEPEST or seen[row, int(place + 0.5)]:
                continue
            path[row], sums[:] = place, 0
            first = last = row
            for way in (-1, 1):  # Two calls with constants would be compiled twice.
                end = _follow(
                    grey, ridges, seen, floors, row, way, way * slope, breadth, path, sums
                )
                first, last = min(first, end), max(last, end)
            length = last - first + 1
            good = length >= _SHORTEST and sums[0] > 0.4 * length and used + length <= len(places)
            good = good and sums[3] < 0.15 * length
            good = good and count < len(found) and _is_straight(path[first : last + 1])
            for step in range(first, last + 1):
                middle = int(path[step] + 0.5)
                for near in range(max(middle - 1, 0), min(middle + 2, width)):
                    seen[step, near] = max(seen[step, near], 2 if good and length > 40 else 1)
            if good:
                for step in range(length):
                    places[used + step] = path[first + step]
                found[count, 0], found[count, 1], found[count, 2] = used, first, length
                found[count, 3], found[count, 4] = sums[1] / sums[0], sums[2] / sums[0]
                found[count, 5] = sums[4] / length
                count, used = count + 1, used + length
    return count


@kernel
def _middle(ridge: np.ndarray, col: int) -> tuple[float, float]:
    """Give the centre and the width of the ridge around a column, at half of its height."""
    half, left, right = ridge[col] / 2, col, col
    while left > max(col - _WIDEST, 0) and ridge[left - 1] > half:
        left -= 1
    while right < min(col + _WIDEST, len(ridge) - 1) and ridge[right + 1] > half:
        right += 1
    total = moment = 0.0
    for each in range(left, right + 1):
        total += ridge[each] - half
        moment += (ridge[each] - half) * each
    return moment / total, right - left + 1.0


@kernel
def _heading(ridges: np.ndarray, row: int, place: float, level: int) -> float:
    """Give the slope of the ridge through a point, or 1 if it runs on in no straight line."""
    above = centre = place
    for side in range(2):
        above, centre = centre, place
        for step in range(2, 7, 2):
            line = ridges[row + step * (2 * side - 1)]
            col = _highest(line, centre)
            if line[col] < 0.5 * level:
                return 1.0
            centre = _middle(line, col)[0]
    return (centre - above) / 12 if abs(above + centre - 2 * place) < 2 else 1.0


@kernel
def _highest(ridge: np.ndarray, place: float) -> int:
    best = middle = int(place + 0.5)
    for col in range(max(middle - 1, 0), min(middle + 2, len(ridge))):
        if ridge[col] > ridge[best]:
            best = col
    return best


@kernel
def _follow(
    grey: np.ndarray,
    ridges: np.ndarray,
    seen: np.ndarray,
    floors: np.ndarray,
    start: int,
    way: int,
    slope: float,
    breadth: float,
    path: np.ndarray,
    sums: np.ndarray,
) -> int:
    """Follow a line one way with an alpha-beta filter, and give the last row where it was clear.

    Where other ink covers it, the line is taken to go straight on.
    """
    place, row, last = float(path[start]), start, start
    col = _highest(ridges[row], place)
    level, shade = float(ridges[row, col]), float(grey[row, col])
    clear = gap = shared = run = 0
    while gap <= _LONGEST_GAP and shared < 6 and abs(row - last) < min(14 + clear, _LONGEST_COVER):
        row, place = row + way, place + slope
        if not (0 <= row < len(ridges) and 0 <= place <= ridges.shape[1] - 1):
            break
        col = _highest(ridges[row], place)
        value, faintest = float(ridges[row, col]), floors[row // _BLOCK, col // _BLOCK]
        shared += seen[row, int(place + 0.5)] == 2
        run += 1
        if value > max(0.7 * faintest, 0.35 * level):
            centre, across = _middle(ridges[row], col)
            error = centre - place
            alike = across < 1.4 * breadth + 1.5 and value < 1.7 * level + faintest
            if alike and abs(error) < 1.3 + 0.1 * breadth + 0.03 * abs(row - last):
                clear += 1
                place += 0.25 * error
                slope += max(0.012, 0.6 / (clear + 12)) * error
                rate = max(0.03, 1 / (clear + 1))
                level += rate * (value - level)
                breadth += rate * (across - breadth)
                shade += rate * (grey[row, col] - shade)
                sums[0] += 1
                sums[1] += across
                sums[4] += abs(error) < 0.5 + 0.05 * breadth and value > 0.6 * level
                sums[2] += 255 * value / (value + grey[row, col])
                path[row] = min(max(place, 0), ridges.shape[1] - 1)
                if run > 3 or abs(row - last) == 1:  # One spot beyond a gap may be any speck.
                    sums[3] += gap
                    last, gap = row, 0
                continue
            gap += abs(error) > across / 2 + 1
        elif grey[row, col] > shade + 0.4 * level:
            gap += 1
        path[row], run = place, 0
    return last


@kernel
def _is_straight(path: np.ndarray) -> bool:
    slope = (path[-1] - path[0]) / (len(path) - 1)
    for step in range(len(path)):
        if abs(path[step] - path[0] - slope * step) > 1 + 0.05 * len(path):
            return False
    return abs(slope) <= _STEEPEST
