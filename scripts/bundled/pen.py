"""Draw glyphs from pen paths, and redraw real ones with another pen. Ink is high on zero."""

import cv2
import numpy as np
from scipy.interpolate import make_interp_spline

from glyphwise.imaging.thinning import skeletons
from glyphwise.imaging.tiles import ink_tiles

SIZE, MARGIN = 64, 6


def crop(ink):
    x, y, width, height = cv2.boundingRect(ink)
    return ink[y : y + height, x : x + width]


def with_margins(inks):
    """A margin keeps the polarity of a tightly drawn shape plain."""
    return [np.pad(ink, SIZE // 8) for ink in inks]


def enlarge(images):
    """Give each glyph about SIZE pixels, with crisp edges as in a photo."""
    glyphs = []
    for tile in ink_tiles(images):
        glyph = np.pad(crop(tile), 1)
        scale = SIZE / max(glyph.shape)
        large = cv2.resize(glyph, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        glyphs.append(crop(np.clip(2 * large.astype(int) - 110, 0, 255).astype(np.uint8)))
    return glyphs


def trace(glyphs):
    """Give each pixel's distance from the middle of a stroke, for the glyphs of `enlarge`.

    Each map is its glyph's size with MARGIN all round.
    """
    side = SIZE + 2 * MARGIN
    frames = np.zeros((len(glyphs), side, side), bool)
    for frame, glyph in zip(frames, glyphs, strict=True):
        frame[MARGIN:, MARGIN:][: len(glyph), : glyph.shape[1]] = glyph > 127
    maps = []
    for skeleton, glyph in zip(skeletons(frames), glyphs, strict=True):
        height, width = np.add(glyph.shape, 2 * MARGIN)
        paper = np.ascontiguousarray(~skeleton[:height, :width]).view(np.uint8)
        maps.append(cv2.GaussianBlur(cv2.distanceTransform(paper, cv2.DIST_L2, 5), (0, 0), 0.7))
    return maps


def with_fine_pen(glyphs, rng):
    """Trace the glyphs of `enlarge` with a ballpoint, whose pressure varies."""
    return [_pressed(np.clip(rng.uniform(1, 3.2) - away, 0, 1), rng) for away in trace(glyphs)]


def draw(path, rng, wobble=0.025):
    """Draw strokes such as "0,0 9,0; 9,0 3,10": smooth curves through points, on a grid of ten."""
    lean, width = rng.normal(0.08, 0.16), rng.uniform(0.75, 1.25)
    canvas, pen = np.zeros((3 * SIZE, 3 * SIZE), np.uint8), int(rng.integers(2, 9))
    moved = {}
    for stroke in path.split(";"):
        # A point that two strokes share moves once, so that they still meet.
        points = [
            moved.setdefault(
                point, np.array(point.split(","), float) / 10 + rng.normal(0, wobble, 2)
            )
            for point in stroke.split()
        ]
        if len(points) == 2:
            points.insert(1, (points[0] + points[1]) / 2 + rng.normal(0, 0.6 * wobble, 2))
        spline = make_interp_spline(np.linspace(0, 1, len(points)), points, k=2)
        x, y = spline(np.linspace(0, 1, 60)).T
        curve = SIZE * (np.column_stack([width * x + lean * (0.5 - y), y]) + 1)
        cv2.polylines(
            canvas, [np.rint(8 * curve).astype(np.int32)], False, 255, pen, cv2.LINE_AA, 3
        )
    return _pressed(crop(canvas) / 255, rng)


def _pressed(ink, rng):
    pressure = cv2.resize(rng.uniform(0.55, 1, (4, 4)), ink.shape[::-1])
    return crop((255 * ink * pressure).astype(np.uint8))
