"""Reduce colour and transparency to grey without losing a pen."""

from collections.abc import Sequence

import numpy as np

# The paper's colour is the median over a window, which must be far wider than any stroke.
_SMALLEST_WINDOW = 160
_WINDOWS_ACROSS = 8
_SAMPLES_ACROSS = 15
_STRIP_PIXELS = 1 << 17
# Opaque pixels that differ by no more than this show nothing but their outline.
_PLAIN = 24
_NOISE = 16
_OTHER_HUE = 40
# Beside a ground of another hue, a finer map is made: its samples, and a stroke's most among them.
_CLOSE_SAMPLES, _WIDEST_STROKE = 700, 15


def merge_channels(channels: Sequence[np.ndarray]) -> np.ndarray:
    """Merge (n, h, w) uint8 stacks of grey, grey and alpha, RGB or RGBA into one of grey."""
    if len(channels) in (1, 3):
        return channels[0] if len(channels) == 1 else _without_colour(channels)
    *colours, alpha = channels
    grey = merge_channels(colours).copy()
    for index in np.flatnonzero(alpha.min((1, 2)) < alpha.max((1, 2))):
        grey[index] = _without_alpha([colour[index] for colour in colours], alpha[index])
    return grey


def _without_colour(channels: Sequence[np.ndarray]) -> np.ndarray:
    """Give paper its brightness, and ink its contrast in the channel where that is greatest.

    Plain luminance would hide a yellow pen on white and a blue one on black.
    """
    papers = [_paper(channel) for channel in channels]
    papers.append(_luminance(*papers))
    count, height, width = channels[0].shape
    if max(height, width) <= _SMALLEST_WINDOW:
        return _contrast(channels, papers)
    import cv2

    grey = np.empty((count, height, width), np.uint8)
    step = max(1, _STRIP_PIXELS // width)
    for index in range(count):
        # Strips stay in cache. Each row takes its paper from a map that is only stretched once.
        fine = min(height, 8 * len(papers[0][index]))
        maps = [cv2.resize(paper[index], (width, fine)) for paper in papers]
        rows = np.arange(height) * fine // height
        border = cv2.resize(_colour_border([paper[index] for paper in papers[:3]]), (width, fine))
        close = _close_paper([channel[index] for channel in channels]) if border.any() else border
        for top in range(0, height, step):
            strip = slice(top, top + step)
            colours = [channel[index, strip] for channel in channels]
            grey[index, strip] = _contrast(colours, [m[rows[strip]] for m in maps])
            if (unsure := border[rows[strip]]).any():
                paper = close[np.arange(height)[strip] * len(close) // height]
                cv2.copyTo(_darkened(cv2.merge(colours), paper), unsure, grey[index, strip])
    return grey


def _close_paper(channels: Sequence[np.ndarray]) -> np.ndarray:
    """Map the ground right up to its edges, at full width, by closing its dark strokes over."""
    import cv2

    step = max(1, max(channels[0].shape) // _CLOSE_SAMPLES)
    samples = np.dstack([channel[::step, ::step] for channel in channels])
    closed = cv2.morphologyEx(samples, cv2.MORPH_CLOSE, np.ones((_WIDEST_STROKE,) * 2, np.uint8))
    # Where the samples straddle an edge, neither side may seem to be ink on the other.
    safe = cv2.erode(closed, np.ones((5, 5), np.uint8))
    return cv2.resize(safe, (channels[0].shape[1], len(safe)), interpolation=cv2.INTER_NEAREST)


def _darkened(pixels: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """Give the luminance, but darken ink of which that would show less than a quarter."""
    import cv2

    ink = cv2.subtract(paper, pixels)
    shown = cv2.cvtColor(ink, cv2.COLOR_RGB2GRAY)
    hidden = np.maximum.reduce(cv2.split(ink)) - shown
    hidden *= (hidden > 2 * _NOISE) & (hidden // 3 > shown)
    return cv2.subtract(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), hidden)


def _colour_border(papers: Sequence[np.ndarray]) -> np.ndarray:
    """Mark where grounds of unlike hue meet. The median cuts corners there, and is no guide."""
    import cv2

    red, green, blue = (paper.astype(np.int16) for paper in papers)
    step, around = np.ones((3, 3), np.uint8), np.ones((_SAMPLES_ACROSS,) * 2, np.uint8)
    hues = [
        cv2.morphologyEx(hue, cv2.MORPH_GRADIENT, step)
        for hue in (red - green, green - blue, blue - red)
    ]
    return cv2.dilate((np.max(hues, axis=0) > _OTHER_HUE).view(np.uint8), around)


def _contrast(channels: Sequence[np.ndarray], papers: Sequence[np.ndarray]) -> np.ndarray:
    lighter, darker = np.zeros((2, *channels[0].shape), np.uint8)
    for channel, paper in zip(channels, papers[:3], strict=True):
        channel = np.ascontiguousarray(channel)
        brightest = np.maximum(channel, paper)
        np.maximum(lighter, brightest - paper, out=lighter)
        np.maximum(darker, brightest - channel, out=darker)
    shared = np.minimum(lighter, darker)
    level = papers[3]
    grey = level + np.minimum(lighter - shared, ~level) - np.minimum(darker - shared, level)
    if shared.max() > _NOISE:
        # Blue on yellow is lighter in one channel and darker in another, and the two cancel.
        mixed = shared > _NOISE
        plain = _luminance(*(channel[mixed] for channel in channels))
        ground = np.broadcast_to(level, grey.shape)[mixed].astype(np.int16)
        grey[mixed] = np.where(abs(plain - ground) > abs(grey[mixed] - ground), plain, grey[mixed])
    return grey


def _luminance(red: np.ndarray, green: np.ndarray, blue: np.ndarray) -> np.ndarray:
    return np.rint(0.299 * red + 0.587 * green + 0.114 * blue).astype(np.uint8)


def _paper(stack: np.ndarray) -> np.ndarray:
    """Map the background of each image coarsely, so that a desk and a sheet each get their own."""
    longest = max(stack.shape[1:])
    if longest <= _SMALLEST_WINDOW:
        pixels = np.sort(stack.reshape(len(stack), -1), kind="stable")
        return pixels[:, pixels.shape[1] // 2, None, None]
    import cv2

    step = max(_SMALLEST_WINDOW, longest // _WINDOWS_ACROSS) // _SAMPLES_ACROSS
    down, across = (max(1, min(step, side // _SAMPLES_ACROSS)) for side in stack.shape[1:])
    rim = _SAMPLES_ACROSS // 2
    samples = stack[:, down // 2 :: down, across // 2 :: across]
    padded = np.pad(samples, ((0, 0), (rim, rim), (rim, rim)), "reflect")
    return np.stack([cv2.medianBlur(one, _SAMPLES_ACROSS)[rim:-rim, rim:-rim] for one in padded])


def _without_alpha(colours: Sequence[np.ndarray], alpha: np.ndarray) -> np.ndarray:
    """Extend a cut-out sheet with its own paper; draw anything else as dark ink on white."""
    opaque = alpha >= 0.98 * alpha.max()
    shown = [colour[opaque] for colour in colours]
    rows, columns = (np.flatnonzero(opaque.any(axis)) for axis in (1, 0))
    is_solid = len(shown[0]) >= 0.45 * (np.ptp(rows) + 1) * (np.ptp(columns) + 1)
    if not is_solid or max(np.ptp(values) for values in shown) <= _PLAIN:
        return 255 - alpha
    paper = [int(np.median(values)) for values in shown]
    # A fat stroke of many colours is solid too, but no one colour holds most of it.
    is_paper = [np.abs(v.astype(np.int16) - p) <= _PLAIN for v, p in zip(shown, paper, strict=True)]
    if opaque.mean() < 0.5 and np.all(is_paper, axis=0).mean() < 0.6:
        return 255 - alpha
    cover = alpha.astype(np.uint16)
    flattened = [
        ((colour * cover + level * (255 - cover) + 127) // 255).astype(np.uint8)[None]
        for colour, level in zip(colours, paper, strict=True)
    ]
    return merge_channels(flattened)[0]
