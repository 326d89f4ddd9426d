"""Give every glyph the same box and the same black, and no hairline that shrinking would break.

This is the plain size normalisation that the classic feature families expect.
"""

from functools import cache

import numpy as np

from glyphwise.parallel import kernel

# Shares of the side.
_MARGIN, _THINNEST_PEN = 1 / 16, 1 / 20
# Shares of a usual stroke's darkness. The edge is under a half so that a diagonal of single
# pixels, which interpolates to a half between them, stays whole.
_EDGE, _FAINTEST = 0.42, 0.3
# Grey levels below this are no stroke.
_STAIN = 6


def standard_glyphs(tiles: np.ndarray) -> np.ndarray:
    """Scale each glyph's box to fill its tile, keeping its proportions and a narrow margin.

    Strokes become black with crisp edges, and very thin ones are thickened, so that the result
    depends little on the size at which the glyph was scanned.

    Parameters
    ----------
    tiles : ndarray of uint8, shape (n, side, side)

    Returns
    -------
    glyphs : ndarray of uint8, shape (n, side, side)
    """
    return reframe(tiles, even_ink=True)


def reframe(
    glyphs: np.ndarray,
    *,
    even_ink: bool = False,
    upright: bool = False,
    centred: bool = False,
    stretched: bool = False,
) -> np.ndarray:
    """Fit square glyphs into their frames again, in the ways asked for, losing no ink."""
    framed = np.zeros(glyphs.shape, np.uint8)
    _reframe(
        np.require(glyphs, np.uint8, ["C", "W"]), even_ink, upright, centred, stretched, framed
    )
    return framed


def resize(glyphs: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Give each new pixel the mean of the area that it covers."""
    count, height, width = glyphs.shape
    if (height, width) == shape:
        return glyphs
    # Whole-number weights keep the sums exact, so no result depends on BLAS or on the batch.
    narrow = glyphs.reshape(-1, width).astype(np.float32) @ _overlaps(width, shape[1]).T
    sums = _overlaps(height, shape[0]) @ narrow.reshape(count, height, shape[1])
    sums *= np.float32(1 / (height * width))
    return np.rint(sums, out=sums).astype(np.uint8)


@cache
def _overlaps(old: int, new: int) -> np.ndarray:
    old_starts, new_starts = np.arange(old) * new, np.arange(new)[:, None] * old
    shared = np.minimum(old_starts + new, new_starts + old) - np.maximum(old_starts, new_starts)
    return np.asfortranarray(shared.clip(0), np.float32)


@kernel
def _reframe(
    tiles: np.ndarray,
    even_ink: bool,
    upright: bool,
    centred: bool,
    stretched: bool,
    framed: np.ndarray,
) -> None:
    side = tiles.shape[1]
    room = side * (1 - 2 * _MARGIN)
    border = 3 + int(side * _THINNEST_PEN)
    buffers = np.empty((2, (side + 2 * border) ** 2), np.float32)
    lines = np.empty((side + 2 * border, side), np.float32)
    for index in range(len(tiles)):
        ink = _cut_out(tiles[index], border, buffers[0])
        if ink.size == 0:
            continue
        if even_ink:
            _even_out(ink, max(ink.shape) - 2 * border, buffers[1])
        x, y, slant = _moments(ink) if upright or centred else (0.0, 0.0, 0.0)
        slant = slant if upright else 0.0
        left, top, right, bottom = _box(ink, slant)
        if right <= left:
            continue
        if centred:
            x -= slant * y
        else:
            x, y = (left + right) / 2, (top + bottom) / 2
        width, height = 2 * max(right - x, x - left), 2 * max(bottom - y, y - top)
        if not stretched:
            width = height = max(width, height)
        # Enlarging blurs an edge; this slope through the edge level takes the blur out again.
        slope = 2 * max(1.0, room / width) if even_ink else 1.0
        level = _EDGE if even_ink else 0.5
        _sample(ink, x, width / room, slant, lines)
        _blend_rows(lines[: len(ink)], y, height / room, slope, level, framed[index])


@kernel
def _cut_out(tile: np.ndarray, border: int, buffer: np.ndarray) -> np.ndarray:
    """Copy the inked part of a tile into `buffer`, from 0 to 1 and with a blank border."""
    side = len(tile)
    columns = np.zeros(side, np.uint8)
    top, bottom = side, 0
    for y in range(side):
        inked = np.uint8(0)
        for x in range(side):
            columns[x] |= tile[y, x]
            inked |= tile[y, x]
        if inked:
            top, bottom = min(top, y), y + 1
    if bottom == 0:
        return buffer[:0].reshape(0, 0)
    left, right = 0, side
    while columns[left] == 0:
        left += 1
    while columns[right - 1] == 0:
        right -= 1
    height, width = bottom - top + 2 * border, right - left + 2 * border
    buffer[: height * width] = 0
    ink = buffer[: height * width].reshape(height, width)
    for y in range(top, bottom):
        source, target = tile[y, left:right], ink[y - top + border, border:]
        for x in range(len(source)):
            target[x] = source[x] * np.float32(1 / 255)
    return ink


@kernel
def _even_out(ink: np.ndarray, size: int, spare: np.ndarray) -> None:
    """Bring a usual stroke to 1, and thicken a pen that is thin for a glyph of this size."""
    stride, flat, zero, one = ink.shape[1], ink.reshape(-1), np.float32(0), np.float32(1)
    here, up, down = flat[stride:-stride], flat, flat[2 * stride :]
    left, right = flat[stride - 1 :], flat[stride + 1 :]
    # Each crossing of a stroke counts once, by its root, so a blot does not outweigh faint lines.
    peaks, roots = zero, zero
    for at in range(len(here)):
        value = here[at]
        is_peak = ((value >= left[at]) & (value > right[at])) | (
            (value >= up[at]) & (value > down[at])
        )
        # The grey fringe of a stroke has peaks too, each beside much darker ink.
        darkest = max(max(left[at], right[at]), max(up[at], down[at]))
        is_stroke = (value > np.float32(_STAIN / 255)) & (value > np.float32(0.75) * darkest)
        counted = one if is_peak & is_stroke else zero
        peaks += counted
        roots += counted * np.sqrt(value)
    gain = (peaks / roots) * (peaks / roots) if peaks else one
    for at in range(len(here)):
        here[at] = min(here[at] * gain, one)
    mass, outline = zero, np.float32(1e-6)
    for at in range(len(here)):
        dx, dy = right[at] - here[at], down[at] - here[at]
        mass += here[at]
        outline += np.sqrt(dx * dx + dy * dy)
    growth = (size * _THINNEST_PEN / (1 - 2 * _MARGIN) - 2 * mass / outline) / 2
    while growth > 0:
        share = np.float32(min(float(growth), 1.0))
        for at in range(len(here)):
            darkest = max(here[at], max(left[at], right[at]), max(up[at], down[at]))
            spare[at] = here[at] + share * (darkest - here[at])
        for at in range(len(here)):
            here[at] = spare[at]
        growth -= 1


@kernel
def _moments(ink: np.ndarray) -> tuple[float, float, float]:
    """Give the centroid, and how far the glyph leans to the right for each row down."""
    mass = sum_x = sum_y = sum_xy = sum_yy = 0.0
    for row in range(len(ink)):
        row_mass = row_x = 0.0
        for column in range(ink.shape[1]):
            row_mass += ink[row, column]
            row_x += ink[row, column] * (column + 0.5)
        y = row + 0.5
        mass, sum_x, sum_y = mass + row_mass, sum_x + row_x, sum_y + row_mass * y
        sum_xy, sum_yy = sum_xy + row_x * y, sum_yy + row_mass * y * y
    x, y = sum_x / mass, sum_y / mass
    slant = (sum_xy / mass - x * y) / (sum_yy / mass - y * y + 1e-3)
    # A dash has no slant to speak of, only a very large quotient.
    return x, y, min(max(slant, -1.0), 1.0)


@kernel
def _box(ink: np.ndarray, slant: float) -> tuple[float, float, float, float]:
    """Bound the sheared ink. A grey pixel at the edge counts as partly covered."""
    height, width = ink.shape
    left, top, right, bottom = 1e9, 1e9, -1e9, -1e9
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            value = ink[y, x]
            if value >= _FAINTEST and min(ink[y, x - 1], ink[y, x + 1]) < _FAINTEST:
                at = x - slant * (y + 0.5)
                left = min(left, at + 1 - min(value + ink[y, x - 1], 1.0))
                right = max(right, at + min(value + ink[y, x + 1], 1.0))
            if value >= _FAINTEST and (y < top + 1 or ink[y + 1, x] < _FAINTEST):
                top = min(top, y + 1 - min(value + ink[y - 1, x], 1.0))
                bottom = max(bottom, y + min(value + ink[y + 1, x], 1.0))
    # A lone faint pixel has edges that cross.
    return left, top, max(right, left + 0.5) if right > -1e9 else right, max(bottom, top + 0.5)


@kernel
def _sample(ink: np.ndarray, centre_x: float, step: float, slant: float, lines: np.ndarray) -> None:
    """Resample each row of `ink` along x, which also shears it."""
    side, last = lines.shape[1], np.float32(ink.shape[1] - 1.001)
    places, fractions = np.empty(side, np.uint32), np.empty(side, np.float32)
    for y in range(len(ink)):
        if y == 0 or slant != 0:
            start = np.float32(centre_x + slant * (y + 0.5) + (0.5 - side / 2) * step - 0.5)
            for x in range(side):
                at = min(max(start + np.float32(x) * np.float32(step), np.float32(0)), last)
                places[x], fractions[x] = np.int32(at), at - np.floor(at)
        row, line = ink[y], lines[y]
        for x in range(side):
            before = row[places[x]]
            line[x] = before + fractions[x] * (row[places[x] + np.uint32(1)] - before)


@kernel
def _blend_rows(
    lines: np.ndarray, centre_y: float, step: float, slope: float, level: float, glyph: np.ndarray
) -> None:
    side = len(glyph)
    gain, offset = np.float32(255 * slope), np.float32(128 - 255 * slope * level)
    for y in range(side):
        at = centre_y + (y + 0.5 - side / 2) * step - 0.5
        if 0 <= at < len(lines) - 1:
            above, below, down = lines[int(at)], lines[int(at) + 1], np.float32(at - int(at))
            for x in range(side):
                value = (above[x] + down * (below[x] - above[x])) * gain + offset
                glyph[y, x] = np.int32(min(max(value, np.float32(0)), np.float32(255)))
