"""Straighten a sample sheet that is not flat, by following its grid."""

import cv2
import numpy as np

from glyphwise.imaging.light import square
from glyphwise.imaging.sample_sheets import plan
from glyphwise.imaging.sample_sheets.markers import View

SCALE = 6
"""Pixels a millimetre on a straightened sheet."""
MARGIN = 4
"""Millimetres that are kept around the grid."""

_SEARCH_SCALE = 4
# In millimetres. The search stays well under half a box, so that it cannot slip by a row.
_ARM, _SEARCH, _AROUND, _STRAY, _NEIGHBOURHOOD = 4, 3, 24, 1.0, 22
_LEAST_LIKENESS = 0.4
_PULL = 0.04  # The likeness that a square millimetre away from the expected place costs.


def straighten(view: View, rows: int) -> np.ndarray:
    """Give the grid and its margin, with each rule where it was printed."""
    xs, ys = plan.rules(rows)
    printed = np.stack(np.meshgrid(xs, ys), axis=-1)
    shifts = _follow(view, printed.reshape(-1, 2), rows).reshape(printed.shape)
    across, down = (
        (np.arange(round((rules[-1] - rules[0] + 2 * MARGIN) * SCALE)) + 0.5) / SCALE - MARGIN
        for rules in (xs, ys)
    )
    places = np.stack(np.meshgrid(across.astype(np.float32), down.astype(np.float32)), axis=-1)
    places += cv2.remap(
        (shifts + printed[0, 0]).astype(np.float32),
        places / np.float32(plan.BOX),
        None,
        cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )
    pixels = cv2.perspectiveTransform(places, view.to_photo)
    return cv2.remap(view.photo, pixels, None, cv2.INTER_CUBIC, borderValue=255)


def darkness(grey: np.ndarray, window: int) -> np.ndarray:
    """Give the share of the light that strokes narrower than `window` take, from 0 to 255."""
    paper = cv2.morphologyEx(cv2.GaussianBlur(grey, (5, 5), 0), cv2.MORPH_CLOSE, square(window))
    return cv2.divide(cv2.subtract(paper, grey), paper, scale=255)


def _follow(view: View, crossings: np.ndarray, rows: int) -> np.ndarray:
    """Give how far each crossing lies from its printed place.

    Each is sought where those nearby suggest, starting at the markers and working inward.
    """
    size = (plan.WIDTH + 2 * _AROUND, plan.HEIGHT + 2 * _AROUND)
    dark = darkness(view.cut(-_AROUND, -_AROUND, *size, _SEARCH_SCALE), 2 * _SEARCH_SCALE)
    # The square root keeps a bold pen from outweighing the rules.
    dark, drawn = np.sqrt(dark, dtype=np.float32), _drawn_grid(dark.shape, rows)
    known, shifts = list(view.printed), list(view.seen - view.printed)
    gaps = np.linalg.norm(crossings[:, None] - view.printed, axis=2).min(axis=1)
    waiting = np.ones(len(crossings), bool)
    while waiting.any():
        index = int(np.where(waiting, gaps, np.inf).argmin())
        waiting[index], place = False, crossings[index]
        shift = _locate(dark, drawn, place, _expected(np.array(known), np.array(shifts), place))
        if shift is not None:
            known.append(place)
            shifts.append(shift)
            gaps = np.minimum(gaps, np.linalg.norm(crossings - place, axis=1))
    places, moves = _without_strays(np.array(known), np.array(shifts), len(view.printed))
    found = dict(zip(map(tuple, places), moves, strict=True))
    return np.array(
        [found[at] if (at := tuple(p)) in found else _expected(places, moves, p) for p in crossings]
    )


def _without_strays(
    places: np.ndarray, shifts: np.ndarray, trusted: int
) -> tuple[np.ndarray, np.ndarray]:
    """Drop, worst first, the crossings that their neighbours contradict."""

    def error(index: int) -> float:
        others = kept & (np.arange(len(places)) != index)
        expected = _expected(places[others], shifts[others], places[index])
        return float(np.linalg.norm(expected - shifts[index]))

    kept = np.ones(len(places), bool)
    errors = {index: error(index) for index in range(trusted, len(places))}
    for index in sorted(errors, key=errors.__getitem__, reverse=True):
        if errors[index] > _STRAY:
            kept[index] = error(index) <= _STRAY
    return places[kept], shifts[kept]


def _expected(known: np.ndarray, shifts: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Fit a plane to the shifts near `place`."""
    offsets = (known - place) / _NEIGHBOURHOOD
    weights = 1 / (1 + (offsets**2).sum(axis=1)) ** 4
    terms = np.column_stack([np.ones(len(known)), offsets])
    weighted = terms.T * (weights / weights.sum())
    return np.linalg.solve(weighted @ terms + np.diag([0, 0.01, 0.01]), weighted @ shifts)[0]


def _locate(
    dark: np.ndarray, drawn: np.ndarray, place: np.ndarray, expected: np.ndarray
) -> np.ndarray | None:
    def patch(image: np.ndarray, centre: np.ndarray, reach: int) -> np.ndarray:
        x, y = ((centre + _AROUND) * _SEARCH_SCALE - 0.5).tolist()
        return cv2.getRectSubPix(image, (2 * reach * _SEARCH_SCALE + 1,) * 2, (x, y))

    if np.abs(expected).max() > _AROUND:
        return None
    likeness = cv2.matchTemplate(
        patch(dark, place + expected, _ARM + _SEARCH),
        patch(drawn, place, _ARM),
        cv2.TM_CCOEFF_NORMED,
    )
    away = (np.arange(len(likeness), dtype=np.float32) / _SEARCH_SCALE - _SEARCH) ** 2
    _, _, _, (x, y) = cv2.minMaxLoc(likeness - _PULL * (away + away[:, None]))
    if likeness[y, x] < _LEAST_LIKENESS or not 0 < min(x, y) <= max(x, y) < len(likeness) - 1:
        return None
    peak = np.array([x + _vertex(likeness[y, x - 1 :]), y + _vertex(likeness[y - 1 :, x])])
    return expected + peak / _SEARCH_SCALE - _SEARCH


def _vertex(values: np.ndarray) -> float:
    before, top, after = values[:3].tolist()
    return min(max((after - before) / (2 * max(2 * top - before - after, 1e-6)), -1), 1)


def _drawn_grid(shape: tuple[int, ...], rows: int) -> np.ndarray:
    xs, ys = (np.rint((at + _AROUND) * _SEARCH_SCALE).astype(int) for at in plan.rules(rows))
    drawn = np.zeros(shape, np.float32)
    drawn[np.r_[ys - 1, ys], xs[0] - 1 : xs[-1] + 1] = 1
    drawn[ys[0] - 1 : ys[-1] + 1, np.r_[xs - 1, xs]] = 1
    return cv2.GaussianBlur(drawn, (3, 3), 0)
