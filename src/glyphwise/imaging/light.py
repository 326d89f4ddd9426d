"""Tell ink from paper under any light: which of them is darker, and how much darker."""

from typing import NamedTuple

import cv2
import numpy as np

_THUMBNAIL_SIDE = 480
# A window must be wider than the pen. These are shares of the page's longer side.
_WINDOWS = (1 / 32, 1 / 10, 1 / 3)
_SMALLEST_WINDOW = 11
# At least this share of any part of a page is bare.
_LEAST_PAPER = 0.4
# In grey levels. Compression smooths most noise away and leaves blotches of about this depth.
_LEAST_NOISE = 2


class Strokes(NamedTuple):
    """Whether the ink is lighter than the paper, and a width in pixels that no stroke reaches."""

    light: bool
    window: int


def square(side: int) -> np.ndarray:
    """Give a square structuring element with a centre pixel."""
    return np.ones((side | 1, side | 1), np.uint8)


def shrink(image: np.ndarray, factor: int) -> np.ndarray:
    """Average blocks of `factor` pixels a side. Pixels left over at the far edges are dropped."""
    if factor == 1:
        return image
    rows, cols = (max(1, side // factor) for side in image.shape)
    whole_blocks = image[: rows * factor, : cols * factor]
    return cv2.resize(whole_blocks, (cols, rows), interpolation=cv2.INTER_AREA)


def survey_strokes(grey: np.ndarray) -> tuple[Strokes, Strokes | None]:
    """Find the polarity of the writing, and a window that covers its strokes.

    Writing is narrow, differs from most of what lies around it, and has a long outline. A desk
    or a shadow may be larger and darker than all the ink, so outlines are compared, not areas.

    The second answer is given where the image looks more like a close-up of one thick stroke.
    So does a bare sheet on a desk, and only the pieces can tell the two apart.
    """
    factor = max(1, min(-(-max(grey.shape) // _THUMBNAIL_SIDE), min(grey.shape) // 32))
    small = shrink(grey, factor)
    side = min(max(small.shape), 4 * min(small.shape))
    windows = [max(_SMALLEST_WINDOW, round(share * side)) for share in _WINDOWS]
    steps = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, square(3))
    grain = min(np.median(steps[::3, ::3]), steps.max() / 4)

    dark, light = np.zeros((2, len(windows)))
    for index, window in enumerate(windows):
        around = _wide_median(small, 3 * window)
        for outlines, hat, departure in (
            (dark, cv2.MORPH_BLACKHAT, cv2.subtract(around, small)),
            (light, cv2.MORPH_TOPHAT, cv2.subtract(small, around)),
        ):
            narrow = cv2.min(cv2.morphologyEx(small, hat, square(window)), departure)
            outlines[index] = _outline(narrow, float(2 * grain + 4))

    def choose(*says: int) -> Strokes:
        count = len(says)
        is_light = bool(light[:count] @ says > 1.25 * (dark[:count] @ says))
        outlines = (light if is_light else dark)[:count]
        window = windows[int(np.argmax(outlines >= 0.7 * outlines.max()))]
        # The chosen window covers most strokes; the margin is for where they cross or pool.
        return Strokes(is_light, round(1.4 * window * factor))

    usual, close_up = choose(3, 1), choose(1, 1, 3)
    return usual, None if close_up == usual else close_up


def _wide_median(image: np.ndarray, window: int) -> np.ndarray:
    step = max(1, window // 15)
    sampled = np.ascontiguousarray(image[::step, ::step])
    median = cv2.medianBlur(sampled, (window // step) | 1)
    return cv2.resize(median, image.shape[::-1], interpolation=cv2.INTER_LINEAR)


def _outline(image: np.ndarray, grain: float) -> float:
    """Measure the sharp edges by their length, with little regard to their contrast."""
    steps = cv2.morphologyEx(image, cv2.MORPH_GRADIENT, square(3))
    worth = np.sqrt(np.maximum(np.arange(256) - grain, 0)).astype(np.float32)
    # The middle counts most: around the border lie the desk, or the paper beside a close-up.
    rows, cols = (np.hanning(side + 2)[1:-1].astype(np.float32) + 0.05 for side in image.shape)
    return float(rows @ cv2.LUT(steps, worth) @ cols)


def bare_paper(grey: np.ndarray, window: int, *, cropped: bool) -> np.ndarray:
    """Give the page as it would look with no dark stroke narrower than `window`.

    A closing keeps the edges of shadows and of the sheet in place, where a blur would leave a
    dark seam along each. What is dark along the border is taken to go on beyond it, as a desk
    or a vignette does, unless the image is `cropped` to its writing.
    """
    margin = 0 if cropped else window // 2 + 1
    padded = cv2.copyMakeBorder(
        cv2.medianBlur(grey, 3), margin, margin, margin, margin, cv2.BORDER_REPLICATE
    )
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square(window))
    return closed[margin : margin + grey.shape[0], margin : margin + grey.shape[1]]


def flatten(
    grey: np.ndarray, paper: np.ndarray, window: int, *, cropped: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Give the share of light that the ink takes, from 0 to 255, and the paper's grain.

    The grain, on the same scale, is how far bare paper lies below its own brightest spots. It
    is high on a noisy, squared or wooden ground.
    """
    # Near black, a ratio is all noise.
    floor = max(8, int(paper[::4, ::4].max()) // 6)
    loss, light = cv2.subtract(paper, grey), np.maximum(paper, floor)
    darkness, block = cv2.divide(loss, light, scale=255), max(48, 2 * window)
    # The paper's texture dims with the light, but the camera's noise does not.
    flicker = cv2.absdiff(grey, np.roll(grey, 1, axis=1))
    noise = cv2.max(_local_quantile(loss, block), _local_quantile(flicker, block))
    noise = np.maximum(noise, _LEAST_NOISE)
    grain = cv2.max(_local_quantile(darkness, block), cv2.divide(noise, light, scale=255))
    grain = _kept_off_sheet(grain, paper, block)
    if cropped:  # There may be more ink than paper.
        grain = np.minimum(grain, darkness.max() // 7)
    return cv2.subtract(darkness, grain), grain


def _kept_off_sheet(grain: np.ndarray, paper: np.ndarray, block: int) -> np.ndarray:
    """Give the rim of a sheet the grain of its middle, where the blocks measured a dark desk."""
    step = block // 8
    small = paper[::step, ::step]
    rim = cv2.erode(small, square(17)) < 0.6 * small
    if not rim.any():
        return grain
    finest = cv2.dilate(cv2.erode(grain[::step, ::step], square(21)), square(5))
    limit = np.where(rim & (small > 0.6 * small.max()), cv2.add(finest, 2), 255)
    return cv2.min(grain, cv2.resize(limit, grain.shape[::-1], interpolation=cv2.INTER_NEAREST))


def _local_quantile(image: np.ndarray, block: int) -> np.ndarray:
    rows, cols = (max(1, round(side / block)) for side in image.shape)
    sampled = cv2.resize(image, (16 * cols, 16 * rows), interpolation=cv2.INTER_NEAREST)
    blocks = sampled.reshape(rows, 16, cols, 16).swapaxes(1, 2).reshape(rows, cols, 256)
    levels = np.sort(blocks, axis=2, kind="stable")[:, :, int(256 * _LEAST_PAPER)]
    levels = cv2.medianBlur(np.ascontiguousarray(levels), 3)
    return cv2.resize(levels, image.shape[::-1], interpolation=cv2.INTER_LINEAR)
