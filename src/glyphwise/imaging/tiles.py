"""The one form that every glyph takes, whether it is a sample or was cut from a page."""

from collections.abc import Sequence

import numpy as np

from glyphwise.parallel import kernel, map_blocks

TILE = 32

GreyImages = np.ndarray | Sequence[np.ndarray]

# Levels are shares of the contrast between paper and the darkest ink.
_FLOOR = 0.06
_FAINT = 0.3
_UNEVEN = 0.08
# Ink seldom covers so much of an image. Below this share, the border tells paper from ink.
_SURELY_PAPER = 0.68
# A smaller image is too coarse to tell dirt from writing.
_SMALLEST_TO_CLEAN = 40
_BLOCK_PIXELS = 1 << 20


def ink_tiles(images: GreyImages, *, side: int = TILE, is_ink: bool = False) -> np.ndarray:
    """Crop each glyph to its ink, and centre it on a square with paper at 0 and ink up to 255.

    A glyph that fits keeps its pixels, and a larger one shrinks. Each image is judged alone.

    Parameters
    ----------
    images : (n, h, w) ndarray of uint8, or a sequence of 2-D ones
        In either polarity. Shaded, noisy or framed ones are first cleaned as pages are.
    side : int
    is_ink : bool
        The images are already clean ink, high on zero.

    Returns
    -------
    tiles : ndarray of uint8, shape (n, side, side)
    """
    tiles = np.zeros((len(images), side, side), np.uint8)

    def fill(block: slice) -> None:
        batch = images[block]
        for index in np.flatnonzero(_fill(batch, is_ink, tiles[block])).tolist():
            _clean(batch[index], tiles[block][index : index + 1])

    usual_size = images[len(images) // 2].size if len(images) else 1
    map_blocks(fill, len(images), max(1, _BLOCK_PIXELS // max(1, usual_size)))
    return tiles


def _clean(image: np.ndarray, tile: np.ndarray) -> None:
    from glyphwise.imaging.page import find_ink

    ink = find_ink(image)
    if len(ink.pieces):
        _fill([ink.crop(range(len(ink.pieces)))], True, tile)


def _fill(images: GreyImages, is_ink: bool, tiles: np.ndarray) -> np.ndarray:
    """Draw the tiles, and flag the images that need cleaning."""
    if isinstance(images, np.ndarray):
        pixels, shapes = images.ravel(), np.tile(images.shape[1:], (len(images), 1))
    else:
        pixels, shapes = np.concatenate(images, axis=None), np.array([i.shape for i in images])
    # One array type means one compilation.
    pixels.flags.writeable = False
    dirty = np.zeros(len(images), np.bool_)
    _draw_tiles(pixels, shapes.astype(np.int64), is_ink, tiles, dirty)
    return dirty


@kernel
def _draw_tiles(
    pixels: np.ndarray, shapes: np.ndarray, is_ink: bool, tiles: np.ndarray, dirty: np.ndarray
) -> None:
    counts, levels = np.empty(256, np.int64), np.empty(256, np.float32)
    canvas = np.empty((tiles.shape[1] + 1, tiles.shape[2] + 1), np.float32)
    start = 0
    for index in range(len(shapes)):
        height, width = shapes[index, 0], shapes[index, 1]
        image = pixels[start : start + height * width].reshape(height, width)
        start += height * width
        uneven = _find_levels(image, is_ink, counts, levels)
        framed = _draw(image, levels, canvas, tiles[index])
        dirty[index] = (
            (uneven or framed) and not is_ink and min(height, width) >= _SMALLEST_TO_CLEAN
        )


@kernel
def _find_levels(image: np.ndarray, is_ink: bool, counts: np.ndarray, levels: np.ndarray) -> bool:
    """Map each grey level to ink from 0 to 1, and say whether the paper is uneven."""
    height, width = image.shape
    counts[:] = 0
    levels[:] = 0
    for y in range(height):
        for x in range(width):
            counts[image[y, x]] += 1
    low, high = 0, 255
    while low < 255 and counts[low] == 0 and not is_ink:
        low += 1
    while high > low and counts[high] == 0:
        high -= 1
    if high == low:
        return False

    middle, bright = (low + high) // 2, 0
    for level in range(middle + 1, high + 1):
        bright += counts[level]
    share = bright / image.size
    if 1 - _SURELY_PAPER < share < _SURELY_PAPER:
        border, corners = 0, 0
        for x in range(width):
            border += int(image[0, x] > middle) + int(image[-1, x] > middle)
        for y in range(height):
            border += int(image[y, 0] > middle) + int(image[y, -1] > middle)
        for y in (0, -1):
            corners += int(image[y, 0] > middle) + int(image[y, -1] > middle)
        share = (share + border / (height + width) + corners / 4) / 4
    inverted = share > 0.5 and not is_ink

    # From here on, a depth counts grey levels from the paper's end of the range.
    first, step = (high, -1) if inverted else (low, 1)
    on_paper = bright if inverted else image.size - bright
    seen, palest, paper = 0, 0, 0
    while not is_ink and 2 * (seen + counts[first + step * paper]) < on_paper:
        seen += counts[first + step * paper]
        paper += 1
        if 50 * seen < on_paper:
            palest = paper
    contrast = high - low - paper
    noise = (paper - palest) / contrast
    floor = min(max(_FLOOR, 1.5 * noise), 0.5)
    faint, strong = 0, 0
    for depth in range(paper + 1, high - low + 1):
        level, ink = first + step * depth, (depth - paper) / contrast
        if ink > floor:
            levels[level] = (ink - floor) / (1 - floor)
            faint += counts[level] if ink < _FAINT else 0
            strong += counts[level] if ink >= _FAINT else 0
    # A shadow shows as much faint ink, and a dark desk as much strong ink.
    return noise > _UNEVEN or (faint > 2 * strong and 16 * faint > image.size)


@kernel
def _extent(profile: np.ndarray) -> tuple[int, int]:
    """Give the half-open range that holds the ink, less any speck far from the rest."""
    mass, first, second = 0.0, 0.0, 0.0
    for at in range(len(profile)):
        mass += profile[at]
        first += profile[at] * at
        second += profile[at] * at * at
    centre = first / mass
    reach = 4.5 * np.sqrt(max(second / mass - centre * centre, 0.0)) + 2
    start, stop = max(0, int(centre - reach)), min(len(profile), int(centre + reach) + 1)
    while start < stop - 1 and profile[start] == 0:
        start += 1
    while stop > start + 1 and profile[stop - 1] == 0:
        stop -= 1
    return start, stop


@kernel
def _draw(image: np.ndarray, levels: np.ndarray, canvas: np.ndarray, tile: np.ndarray) -> bool:
    """Draw one tile, and say whether ink runs along most of an edge of the image."""
    height, width = image.shape
    rows, columns = np.zeros(height, np.float32), np.zeros(width, np.float32)
    mass = np.float32(0)
    for y in range(height):
        total = np.float32(0)
        for x in range(width):
            ink = levels[image[y, x]]
            total += ink
            columns[x] += ink
        rows[y] = total
        mass += total
    tile[:] = 0
    if mass == 0:
        return False
    (top, bottom), (left, right) = _extent(rows), _extent(columns)
    side = len(tile)
    scale = min(1.0, side / max(bottom - top, right - left))
    down = int(side - (bottom - top) * scale + 1e-6) // 2
    across = int(side - (right - left) * scale + 1e-6) // 2

    # Each pixel shares its ink among the cells that it overlaps.
    canvas[:] = 0
    for y in range(top, bottom):
        at_y = down + (y - top) * scale
        row = int(at_y)
        upper = min(1.0, (row + 1 - at_y) / scale)
        for x in range(left, right):
            ink = levels[image[y, x]]
            if scale == 1:
                canvas[row, across + x - left] = ink
            elif ink > 0:
                at_x = across + (x - left) * scale
                column = int(at_x)
                near = ink * min(1.0, (column + 1 - at_x) / scale)
                canvas[row, column] += upper * near
                canvas[row, column + 1] += upper * (ink - near)
                canvas[row + 1, column] += (1 - upper) * near
                canvas[row + 1, column + 1] += (1 - upper) * (ink - near)
    darkest = np.float32(1e-9)
    for y in range(side):
        for x in range(side):
            darkest = max(darkest, canvas[y, x])
    gain = np.float32(255) / darkest
    for y in range(side):
        for x in range(side):
            tile[y, x] = np.uint8(canvas[y, x] * gain + np.float32(0.5))

    # A scan of a box keeps some of its frame, at the edge or a pixel or two inside.
    longest = 0.0
    for depth in range(min(height, width) // 32 + 1):
        for edge in (depth, -1 - depth):
            inked_row, inked_column = 0, 0
            for x in range(width if rows[edge] > 0 else 0):
                inked_row += levels[image[edge, x]] > 0
            for y in range(height if columns[edge] > 0 else 0):
                inked_column += levels[image[y, edge]] > 0
            longest = max(longest, inked_row / width, inked_column / height)
    return longest > 0.8
