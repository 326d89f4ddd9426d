"""Draw the marks that stand in numbers, which no public set has. Ink is high on zero."""

import cv2
import numpy as np

from bundled.pen import crop

LABELS = ".,-+/:"


def draw(label, rng, height, pen):
    """Give a mark beside glyphs of this height, and how far its top lies below theirs.

    `height`, `pen` and the result are in pixels.
    """
    side = round(2 * height) + 8
    canvas = np.zeros((side, side), np.uint8)
    for points, thickness in _strokes(label, rng, pen / height):
        first, last = np.array(points, float)
        middle = (first + last) / 2 + rng.normal(0, 0.05, 2) * np.hypot(*(last - first))
        t = np.linspace(0, 1, 9)[:, None]
        curve = (1 - t) ** 2 * first + 2 * t * (1 - t) * middle + t**2 * last
        curve = np.rint(8 * height * (curve + np.array([1, 0.5]))).astype(np.int32)
        cv2.polylines(canvas, [curve], False, 255, max(1, round(thickness * pen)), cv2.LINE_AA, 3)
    return crop(canvas), cv2.boundingRect(canvas)[1] - height / 2


def _strokes(label, rng, pen):
    """Give the ends and the boldness of each stroke, where a glyph runs from y = 0 to 1."""
    between = rng.uniform

    def dot(x, y, boldness):
        return [(x, y), rng.normal((x, y), between(0, 0.035))], boldness

    def dash(y, length):
        tilt = length * rng.normal(-0.02, 0.06)
        return [(-length / 2, y - tilt), (length / 2, y + tilt)], between(0.75, 1.15)

    boldness = between(0.9, 1.4) if pen > 0.1 else between(1, 2.4)
    if label == ".":
        return [dot(0, between(0.8, 1.02) if rng.random() < 0.93 else between(0.5, 0.8), boldness)]
    if label == ":":
        middle, half = between(0.45, 0.65), max(between(0.15, 0.33), 0.9 * pen * boldness)
        lean = rng.normal(0.01, 0.03)
        return [dot(lean, middle - half, boldness), dot(-lean, middle + half, boldness)]
    if label == ",":
        top, length = between(0.78, 1), between(0.1, 0.38) + 0.5 * pen
        tail = [(0, top), (-length * between(0, 0.8), top + length)], between(0.65, 1.1)
        return [tail, dot(0, top, between(1, 1.6))] if rng.random() < 0.3 else [tail]
    if label == "-":
        return [dash(between(0.38, 0.68), between(0.2, 0.7) + 0.5 * pen)]
    if label == "+":
        y, half = between(0.42, 0.62), between(0.16, 0.36) + 0.2 * pen
        x, lean, drop = rng.normal(0, (0.025, 0.03, 0.03))
        stem = [(x + lean, y + drop - half), (x - lean, y + drop + half)], between(0.75, 1.15)
        return [dash(y, 2 * half * between(0.8, 1.25)), stem]
    middle, half = between(0.45, 0.6), between(0.48, 0.72)
    aside = half * between(0.28, 0.7)
    return [([(aside, middle - half), (-aside, middle + half)], between(0.7, 1.1))]
