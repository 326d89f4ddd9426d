"""From a grey page to its ink."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, degrees, radians, sqrt

import cv2
import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.binarise import binarise, clean, despeckle, ink_level
from glyphwise.imaging.edges import (
    without_edges,
    without_margins,
    without_stray_light,
)
from glyphwise.imaging.enclosures import without_frames
from glyphwise.imaging.erasing import draw_rules, erase_rules, without_remains
from glyphwise.imaging.faded import find_faded
from glyphwise.imaging.light import bare_paper, flatten, shrink, survey_strokes
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.rules import find_rules
from glyphwise.imaging.shade import find_shade, shaded_paper
from glyphwise.imaging.sheet import find_desk, on_sheet
from glyphwise.imaging.texture import without_texture
from glyphwise.imaging.tracing import Trace
from glyphwise.parallel import kernel

# A page is first searched at this size, and again in finer detail if its writing proves small.
_WORKING_PIXELS = 3_200_000
_SMALLEST_GLYPH = 16
_DARK_INK, _BOLD_ON_AVERAGE, _DARKEST_SHADOW = 80, 26, 185
_WIDEST_WINDOW = 200
_THICKEST_BLOT = 25
_LEVEL_ENOUGH = radians(3)


@dataclass(frozen=True, slots=True)
class Ink:
    """The writing on a page.

    Attributes
    ----------
    pieces : Pieces
        In working pixels.
    factor : int
        The page's pixels along the side of one working pixel.
    shape : tuple of int
        The page's height and width.
    rules : tuple of Trace
        The ruled lines that were taken out, in working pixels.
    faded : Pieces or None
        Faint ink that is not among `pieces`, and may be either writing or show-through.
    """

    pieces: Pieces
    factor: int
    shape: tuple[int, ...]
    rules: tuple[Trace, ...] = ()
    faded: Pieces | None = None

    def crop(self, members: Sequence[int], skew: float = 0.0) -> np.ndarray:
        """Draw some pieces alone, high on zero with a blank margin, and level their line."""
        pieces = self.pieces
        x0, y0, x1, y1 = self._around(members)
        turned = abs(skew) > _LEVEL_ENOUGH
        margin = 2 + (ceil(max(x1 - x0, y1 - y0) * abs(skew) / 2) if turned else 0)
        image = np.zeros((y1 - y0 + 2 * margin, x1 - x0 + 2 * margin), np.uint8)
        for own in map(pieces.pixels, members):
            xs, ys = pieces.xs[own], pieces.ys[own]
            _draw(xs, ys, pieces.darkness[own], x0 - margin, y0 - margin, image)
        if not turned:
            return image
        height, width = image.shape
        turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees(skew), 1)
        return cv2.warpAffine(image, turn, (width, height))

    def box(self, members: Sequence[int]) -> Box:
        """Give the box on the page around some pieces."""
        return self.on_page(self._around(members))

    def _around(self, members: Sequence[int]) -> Box:
        return Box.around(map(self.pieces.box_list.__getitem__, members))

    def on_page(self, box: Box) -> Box:
        """Give the place on the page of a box in working pixels."""
        (x0, y0, x1, y1), factor, (height, width) = box, self.factor, self.shape
        right, bottom = min(x1 * factor, width), min(y1 * factor, height)
        return Box(max(x0, 0) * factor, max(y0, 0) * factor, right, bottom)


@kernel
def _draw(
    xs: np.ndarray, ys: np.ndarray, darkness: np.ndarray, left: int, top: int, image: np.ndarray
) -> None:
    for pixel in range(len(xs)):
        image[ys[pixel] - top, xs[pixel] - left] = darkness[pixel]


def find_ink(grey: np.ndarray) -> Ink:
    """Find the writing in a photo or scan.

    Parameters
    ----------
    grey : ndarray of uint8, shape (height, width)
        Dark on light or light on dark, under any light.

    Returns
    -------
    Ink
        Without the desk, shadows, edges, rules and specks. A blank page has no pieces.
    """
    factor = ceil(sqrt(grey.size / _WORKING_PIXELS))
    small = shrink(np.ascontiguousarray(grey), factor)
    (light, window), close_up = survey_strokes(small)
    pieces, rules, faded = _find_pieces(small, light, window)
    # Light ink is rare, and the bright rim of a shadow is not.
    if light and not _is_bold(pieces):
        light, window = False, max(window // 3, _SMALLEST_GLYPH)
        pieces, rules, faded = _find_pieces(small, light, window)
    if close_up and not rules:
        coarser = ceil(close_up.window / _WIDEST_WINDOW)
        wide = close_up.window // coarser
        thick, *_ = _find_pieces(shrink(small, coarser), close_up.light, wide, ruled=False)
        if _is_thick_writing(thick, wide, rivalled=len(pieces) > 0):
            return Ink(thick, factor * coarser, grey.shape)
    if factor > 1 and len(pieces) and pieces.glyph_size < _SMALLEST_GLYPH:
        factor = max(1, int(factor * pieces.glyph_size / (1.5 * _SMALLEST_GLYPH)))
        pieces, rules, faded = _find_pieces(
            shrink(grey, factor), light, min(window, 3 * _SMALLEST_GLYPH)
        )
    return Ink(pieces, factor, grey.shape, tuple(rules), faded)


def _is_bold(pieces: Pieces) -> bool:
    bold = (pieces.mean(pieces.darkness) > _BOLD_ON_AVERAGE) & ~pieces.frayed
    return bool(pieces.area[bold].sum() > 0.5 * pieces.area.sum())


def _is_thick_writing(pieces: Pieces, window: int, *, rivalled: bool) -> bool:
    """Tell the strokes of a close-up from a sheet or a shadow, which are stout or frayed."""
    if not _is_bold(pieces):
        return False
    largest = int(pieces.area.argmax())
    pen = pieces.thickness[largest]
    length, breadth = (axis[largest] for axis in pieces.axes)
    if pen > _THICKEST_BLOT and pieces.area[largest] > 0.8 * length * breadth:
        return bool(not rivalled and length > 4 * breadth)
    if ink_level(pieces) < _DARKEST_SHADOW and _widest(pieces, largest) > 2.2 * pen:
        return False  # A palm is much wider than its fingers.
    return bool(20 * pen > window and pieces.outline[largest] > 6 * pen)


def _widest(pieces: Pieces, piece: int) -> float:
    """Measure the widest circle that fits inside a piece."""
    drawn = np.pad(pieces.mask(piece), 1)
    return 2 * float(cv2.distanceTransform(drawn, cv2.DIST_L2, 5).max())


def _find_pieces(
    grey: np.ndarray, light: bool, window: int, *, ruled: bool = True
) -> tuple[Pieces, list[Trace], Pieces | None]:
    if light:
        # Light ink adds to its ground and takes no share of it, so keep all of the ground bright.
        grey = cv2.convertScaleAbs(grey, alpha=-0.7, beta=255)
    pieces, paper, seen = _dark_pieces(grey, window, cropped=False)
    pieces = on_sheet(without_texture(pieces, grey, paper), paper)
    rules = find_rules(grey, pieces, find_desk(paper)) if ruled else []
    # Lines that the ink never included, such as creases, are not worth a second search.
    if rules and draw_rules(grey.shape, rules, 0)[pieces.ys, pieces.xs].any():
        grey = erase_rules(grey, paper, rules)
        pieces, paper, seen = _dark_pieces(grey, window, cropped=False)
        pieces = on_sheet(without_texture(pieces, grey, paper), paper)
        pieces = without_remains(pieces, rules, grey.shape)
    pieces = without_edges(without_frames(pieces, grey.shape), paper)
    pieces = despeckle(without_stray_light(pieces, grey))

    def sift(ink: Pieces) -> Pieces:
        ink = on_sheet(without_texture(ink, grey, paper), paper)
        ink = without_remains(ink, rules, grey.shape) if rules else ink
        return without_stray_light(without_edges(ink, paper), grey)

    has_strokes = pieces.strokes.any()
    if rules or (has_strokes and not _fills(pieces, grey.shape)):
        return pieces, rules, find_faded(seen, pieces, sift)
    # Writing that fills the frame may have strokes along the border, which passed for margins.
    again, *_ = _dark_pieces(grey, window, cropped=True)
    again = despeckle(without_stray_light(without_margins(again, grey.shape), grey))
    better = len(again) and (has_strokes or _is_cropped_writing(again, grey.shape))
    return (again, [], None) if better else (pieces, [], find_faded(seen, pieces, sift))


def _dark_pieces(
    grey: np.ndarray, window: int, *, cropped: bool, widen: bool = True
) -> tuple[Pieces, np.ndarray, Pieces]:
    """Give the ink, the bare paper, and the ink with its stains."""
    paper = bare_paper(grey, window, cropped=cropped)
    pieces, seen = _clean_and_seen(grey, paper, window, cropped=cropped)
    if widen and len(pieces) and 3 * pieces.pen > window:
        return _dark_pieces(grey, round(4.5 * pieces.pen), cropped=cropped, widen=False)
    shade = find_shade(pieces, grey, paper)
    if not cropped and (shaded := shaded_paper(pieces, shade, grey, paper)) is not None:
        written = np.zeros(grey.shape, bool)
        written[pieces.ys, pieces.xs] = ~shade[pieces.owners]
        paper = shaded
        pieces, seen = _clean_and_seen(grey, paper, window, cropped=False)
        shade = find_shade(pieces, grey, paper) & (pieces.mean(written[pieces.ys, pieces.xs]) < 0.8)
    return pieces.only(~shade), paper, seen


def _clean_and_seen(
    grey: np.ndarray, paper: np.ndarray, window: int, *, cropped: bool
) -> tuple[Pieces, Pieces]:
    darkness, grain = flatten(grey, paper, window, cropped=cropped)
    seen = binarise(darkness, grain, window)
    return clean(seen, darkness), seen


def _margins(pieces: Pieces, shape: tuple[int, ...]) -> np.ndarray:
    """Give the room left, above, right and below the ink, as shares of the shorter side."""
    before, after = pieces.boxes[:, :2].min(axis=0), shape[::-1] - pieces.boxes[:, 2:].max(axis=0)
    return np.append(before, after) / min(shape)


def _fills(pieces: Pieces, shape: tuple[int, ...]) -> bool:
    close_up = min(shape) < max(1.3 * pieces.glyph_size, 30 * pieces.pen)
    return close_up and _margins(pieces, shape).min() < 0.1


def _is_cropped_writing(pieces: Pieces, shape: tuple[int, ...]) -> bool:
    """Tell a glyph that lies all along the border from the dark rim of a blank page."""
    close_up = max(shape) < max(15 * pieces.pen, 200)
    left, top, right, bottom = _margins(pieces, shape)
    centred = max(abs(left - right), abs(top - bottom)) < 0.25 and min(left, top) < 0.1
    in_corner = np.isin(pieces.xs, (0, shape[1] - 1)) & np.isin(pieces.ys, (0, shape[0] - 1))
    return bool(close_up and centred and in_corner.sum() < 4 and ink_level(pieces) > _DARK_INK)
