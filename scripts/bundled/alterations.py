"""Other views of a page, in which the hand stays the same."""

import cv2
import numpy as np

from glyphwise.imaging.page import find_ink
from glyphwise.layout.lines import find_lines


def on_other_paper(grey: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Rescale a page by 0.7 to 1.4, fade its ink, tint it unevenly, and rule it."""
    scale = np.exp(random.uniform(np.log(0.7), np.log(1.4)))
    manner = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=manner)
    light = 255 - random.uniform(0.75, 1) * (255 - grey.astype(np.float32))
    light *= np.linspace(*random.uniform(0.7, 0.95, 2), light.shape[1], dtype=np.float32)
    pitch, width = round(random.uniform(35, 55) * scale), round(1.5 * scale)
    light[(np.arange(len(light)) + random.integers(pitch)) % pitch < width] *= 0.7
    return np.rint(light).astype(np.uint8)


def cut_lines(grey: np.ndarray) -> list[np.ndarray]:
    """Give the ink of each line that is at least half as long as the longest, dark on white."""
    ink = find_ink(grey)
    crops = [ink.crop(line.pieces.tolist()) for line in find_lines(ink.pieces).lines]
    longest = max((crop.shape[1] for crop in crops), default=0)
    return [255 - np.pad(crop, 12) for crop in crops if 2 * crop.shape[1] >= longest]
