"""Find sample sheets in a photo by their corner markers, and read their codes."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp

from glyphwise.imaging.light import shrink, square
from glyphwise.imaging.sample_sheets import plan

Markers = dict[int, list[np.ndarray]]

LEAST_MARKERS = 3
_SEARCH_SIDE = 1400
_MOST_SHEETS = 4
# In millimetres. A curled sheet is not quite a plane, but the markers of two fit far worse.
_WORST_FIT = 4.0
_CODE_MARGIN = 9.0
_FINEST_NEEDED = 8  # Pixels a millimetre.


class View(NamedTuple):
    """A photo of a sheet, taken as flat.

    `to_photo` maps millimetres to pixels. `seen` is where it puts the markers' corners, in
    millimetres, and `printed` is where they belong.
    """

    photo: np.ndarray
    to_photo: np.ndarray
    printed: np.ndarray
    seen: np.ndarray

    def cut(self, left: float, top: float, width: float, height: float, scale: float) -> np.ndarray:
        """Give a part of the sheet, at `scale` pixels a millimetre."""
        half = 0.5 / scale
        to_sheet = np.array([[1 / scale, 0, left + half], [0, 1 / scale, top + half], [0, 0, 1]])
        return cv2.warpPerspective(
            self.photo,
            self.to_photo @ to_sheet,
            (round(width * scale), round(height * scale)),
            flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )


def find_markers(grey: np.ndarray, *, thorough: bool = True) -> Markers:
    """Give the corners of each marker in view, by its number."""
    factor = max(1, min(round(max(grey.shape) / _SEARCH_SIDE), min(grey.shape)))
    found = _detect(shrink(grey, factor), factor)
    if thorough and len(found) < len(plan.MARKERS):
        # A shadow's edge may cross a marker, or the sheet may be small in the frame.
        factor = -(-factor // 2)
        small = shrink(grey, factor)
        paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, square(max(small.shape) // 20))
        found = _detect(cv2.divide(small, paper, scale=255), factor) | found
    return found


def _detect(small: np.ndarray, factor: int) -> Markers:
    options = cv2.aruco.DetectorParameters()
    options.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    options.adaptiveThreshWinSizeMin, options.adaptiveThreshWinSizeMax = 11, 31
    options.adaptiveThreshWinSizeStep = 20
    options.perspectiveRemovePixelPerCell = 8
    options.perspectiveRemoveIgnoredMarginPerCell = 0.25
    options.errorCorrectionRate = 1.0
    family = cv2.aruco.getPredefinedDictionary(plan.MARKER_FAMILY)
    corners, numbers, _ = cv2.aruco.ArucoDetector(family, options).detectMarkers(small)
    found: Markers = {}
    for quad, number in zip(corners, np.ravel(numbers if corners else []).tolist(), strict=True):
        if number in plan.MARKERS:
            found.setdefault(number, []).append((quad.reshape(4, 2) + 0.5) * factor - 0.5)
    return found


def views(grey: np.ndarray, markers: Markers) -> Iterator[View]:
    """Give each sheet of which enough markers agree. Others may peep out from under it."""
    fits = []
    for count in range(LEAST_MARKERS, len(markers) + 1):
        for numbers in combinations(markers, count):
            printed = np.concatenate(
                [plan.square_corners(*plan.MARKERS[number], plan.MARKER) for number in numbers]
            )
            for quads in product(*(markers[number][:_MOST_SHEETS] for number in numbers)):
                pixels = np.concatenate(quads)
                to_photo, _ = cv2.findHomography(printed, pixels)
                if to_photo is None:
                    continue
                seen = cv2.perspectiveTransform(pixels[None], np.linalg.pinv(to_photo))[0]
                if (misfit := np.abs(seen - printed).max()) < _WORST_FIT:
                    fits.append((-count, misfit, quads, View(grey, to_photo, printed, seen)))
    used: set[int] = set()
    for _, _, quads, view in sorted(fits, key=lambda fit: fit[:2]):
        if used.isdisjoint(map(id, quads)):
            used.update(map(id, quads))
            side = min(cv2.arcLength(quad.astype(np.float32), True) for quad in quads) / 4
            yield _reduced(view, side / plan.MARKER)


def _reduced(view: View, scale: float) -> View:
    """Shrink a very fine photo: a warp would step over its thin strokes."""
    factor = max(1, round(scale / _FINEST_NEEDED))
    shift = (1 / factor - 1) / 2
    smaller = np.array([[1 / factor, 0, shift], [0, 1 / factor, shift], [0, 0, 1]])
    return view._replace(photo=shrink(view.photo, factor), to_photo=smaller @ view.to_photo)


def read_codes(view: View) -> Iterator[bytes]:
    """Give what the codes say, trying harder for as long as the caller asks for more."""
    side = plan.CODE + 2 * _CODE_MARGIN
    for scale, sharpening in ((8, 0), (10, 1.5), (7, 3), (12, 3), (9, 6)):
        for left, top in plan.CODES:
            patch = view.cut(left - _CODE_MARGIN, top - _CODE_MARGIN, side, side, scale)
            paper = cv2.morphologyEx(patch, cv2.MORPH_CLOSE, square(6 * scale))
            patch = cv2.divide(patch, paper, scale=200)
            blurred = cv2.GaussianBlur(patch, (0, 0), 0.4 * scale)
            patch = cv2.addWeighted(patch, 1 + sharpening, blurred, -sharpening, 0)
            for code in zxingcpp.read_barcodes(patch, zxingcpp.BarcodeFormat.QRCode):  # type: ignore[arg-type]
                yield code.bytes
