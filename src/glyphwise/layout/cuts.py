"""Propose where glyphs that touch could be parted. Recognition decides whether they are."""

import cv2
import numpy as np

# All in glyph heights.
_NARROWEST_PAIR = 0.6
_SHORTEST_PAIR = 0.6
_NARROWEST_SIDE = 0.17
_BETWEEN_CUTS = 0.1
_THICKEST_JOINT = 0.75


def find_cuts(
    along: np.ndarray, across: np.ndarray, height: float
) -> tuple[np.ndarray, np.ndarray]:
    """Give the places, from the left, where a cut would cross little ink, and how much.

    `along` and `across` are the positions of the piece's pixels on a line of upright glyphs.
    """
    left, width = along.min(), np.ptp(along) + 1
    if width < _NARROWEST_PAIR * height or np.ptp(across) < _SHORTEST_PAIR * height:
        return np.empty(0), np.empty(0)
    columns = np.bincount((along - left).astype(int)).astype(np.float32)
    profile = cv2.GaussianBlur(columns[None], (0, 0), max(0.015 * height, 0.7))[0]
    side, apart = max(1, round(_NARROWEST_SIDE * height)), max(1, round(_BETWEEN_CUTS * height))
    lowest_near = cv2.erode(profile[None], np.ones((1, apart | 1), np.uint8))[0]
    free = (profile <= lowest_near) & (profile < _THICKEST_JOINT * height)
    free[:side] = free[-side:] = False
    places, cuts = np.flatnonzero(free), []
    for place in places[np.argsort(profile[places], kind="stable")].tolist():
        if free[place]:
            cuts.append(place)
            free[max(0, place - apart) : place + apart + 1] = False
    cuts.sort()
    return left + np.array(cuts) + 0.5, profile[cuts]
