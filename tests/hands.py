"""Made-up hands, which write random words in one made-up alphabet."""

import cv2
import numpy as np
from scipy.interpolate import CubicSpline

# Slant, width of a letter, and points on its stroke: few points make an angular hand.
HANDS = {"anna": (0, 22, 40), "bela": (0.7, 14, 40), "chen": (-0.6, 14, 40), "dara": (0, 9, 5)}
_LETTERS = np.random.default_rng(0).random((16, 5, 2))


def page(name, seed, lines=6):
    (slant, width, points), rng = HANDS[name], np.random.default_rng(seed)
    sheet = np.full((64 * lines + 40, 900), 255, np.uint8)
    for line, place in np.ndindex(lines, 24):
        knots = rng.choice(_LETTERS) + rng.normal(0, 0.04, (5, 2))
        x, y = (CubicSpline(range(5), knots)(np.linspace(0, 4, points)) * (width, 26)).T
        left = 50 + (width + 8) * (place + place // 5)
        stroke = np.column_stack([left + x - slant * y, 40 + 64 * line + y])
        cv2.polylines(sheet, [np.int32(16 * stroke)], False, 0, 1, cv2.LINE_AA, 4)
    return sheet


def glyphs(digits, writers, each):
    """Give each writer some digits, made upright and then leaned and narrowed in one way."""
    images = []
    for at, digit in enumerate(digits[: writers * each]):
        writer, moments = at // each, cv2.moments(digit)
        slant = moments["mu11"] / moments["mu02"] + 0.45 * (writer % 3 - 1)
        wide = np.pad(cv2.resize(digit, (22 + 20 * (writer // 3), 28)), 6)
        images.append(_slanted(wide, slant))
    return images, [f"w{at // each}" for at in range(len(images))]


def _slanted(image, slant):
    warp = np.array([[1, -slant, slant * len(image) / 2], [0, 1, 0]])
    return cv2.warpAffine(image, warp, image.shape[::-1])
