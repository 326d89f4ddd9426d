"""Give every glyph the same place, size, slant and pen width, in one warp.

A glyph's moments set a 3x3 grid of points on its tile, and the warp runs a biquadratic through
them. This is the pseudo-2D bi-moment method of Liu and Marukawa, "Pseudo two-dimensional shape
normalization methods for handwritten Chinese character recognition", at half strength.
"""

# Kernels mix float32 with plain numbers, which numba types and mypy cannot.
# mypy: disable-error-code="arg-type, assignment, call-overload, operator, return-value"

import numpy as np

from glyphwise.parallel import kernel

SIDE = 32

# Standard deviations from the centre to the edge of the frame.
_REACH = 2.6
# The shares of slant, lopsidedness and local variation that are taken out. All of it would also
# take out some of what tells glyphs apart.
_DESLANT, _BALANCE, _LOCAL = 0.5, 0.5, 0.5
_PEN = 3.0


def normalise(tiles: np.ndarray, distortions: np.ndarray | None = None) -> np.ndarray:
    """Warp tiles onto a common frame, in the caller's thread.

    Parameters
    ----------
    tiles : ndarray of uint8, shape (n, side, side)
    distortions : ndarray of float32, shape (n, 3, 3, 2), optional
        Shifts of the grid's points in x and y, where the frame runs from -1 to 1.

    Returns
    -------
    glyphs : ndarray of float32, shape (n, 32, 32)
        Ink from 0 to 1.
    """
    if distortions is None:
        distortions = np.zeros((len(tiles), 3, 3, 2), np.float32)
    glyphs = np.empty((len(tiles), SIDE, SIDE), np.float32)
    _normalise(
        np.require(tiles, np.uint8, ["C", "W"]),
        np.require(distortions, np.float32, ["C", "W"]),
        glyphs,
    )
    return glyphs


@kernel
def _normalise(tiles: np.ndarray, distortions: np.ndarray, glyphs: np.ndarray) -> None:
    side = tiles.shape[1]
    padded = np.zeros((side + 3) * (side + 3), np.float32)
    points = np.empty((4, side * side + 1), np.float32)
    xs, ys, inks = points[0], points[1], points[2]
    grid = np.empty((2, 3, 3), np.float32)
    warped = np.zeros((SIDE + 2) * (SIDE + 2), np.float32)
    for index in range(len(tiles)):
        count = 0
        for y in range(side):
            for x in range(side):
                ink = np.float32(tiles[index, y, x])
                padded[np.uint64((y + 1) * (side + 3) + x + 1)] = ink
                at = np.uint64(count)
                xs[at], ys[at], inks[at] = x, y, ink
                count += ink > 0
        if count == 0:
            glyphs[index] = 0
            continue
        _place_grid(xs[:count], ys[:count], inks[:count], points[3], distortions[index], grid)
        _warp(padded, side, grid, warped)
        _set_pen(warped, glyphs[index])


@kernel
def _spread(values: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
    """Give the mean, and the standard deviations below and above it."""
    zero = np.float32(0)
    mass, total = np.float32(1e-6), zero
    for at in range(len(values)):
        mass += weights[at]
        total += weights[at] * values[at]
    mean = total / mass
    below, above, mass_below = zero, zero, zero
    for at in range(len(values)):
        offset = values[at] - mean
        below += weights[at] * min(offset, zero) * min(offset, zero)
        above += weights[at] * max(offset, zero) * max(offset, zero)
        # A pixel is a square, so one near the mean lies on both sides.
        mass_below += weights[at] * min(max(np.float32(0.5) - offset, zero), np.float32(1))
    both = np.sqrt((below + above) / mass + 1 / 12)
    low = np.sqrt(below / (mass_below + 1e-6) + 1 / 12)
    high = np.sqrt(above / (max(mass - mass_below, zero) + 1e-6) + 1 / 12)
    return mean, both + _BALANCE * (low - both), both + _BALANCE * (high - both)


@kernel
def _place_grid(
    xs: np.ndarray,
    ys: np.ndarray,
    inks: np.ndarray,
    weights: np.ndarray,
    distortion: np.ndarray,
    grid: np.ndarray,
) -> None:
    """Set `grid[axis, row, column]` to places on the tile. `xs` is changed."""
    vertical = _spread(ys, inks)
    centre_y = np.float32(vertical[0])
    lean, spread = np.float32(0), np.float32(1e-3)
    for at in range(len(xs)):
        lean += inks[at] * (xs[at] - xs[0]) * (ys[at] - centre_y)
        spread += inks[at] * (ys[at] - centre_y) * (ys[at] - centre_y)
    slant = np.float32(_DESLANT * min(max(lean / spread, -1.0), 1.0))
    for at in range(len(xs)):
        xs[at] -= slant * (ys[at] - centre_y)
    horizontal = _spread(xs, inks)

    width, height = horizontal[1] + horizontal[2], vertical[1] + vertical[2]
    ratio = min(width, height) / max(width, height)
    # A narrow glyph fills more of the frame than its shape says, but not all of it.
    narrow = _REACH / np.sqrt(np.sin(np.pi / 2 * ratio))
    reaches = (narrow, _REACH) if width < height else (_REACH, narrow)
    for axis in range(2):
        values, others = (xs, ys) if axis == 0 else (ys, xs)
        whole, across = (horizontal, vertical) if axis == 0 else (vertical, horizontal)
        middle, slope = np.float32(across[0]), np.float32(1 / (across[1] + across[2]))
        for strip in range(3):
            # A little of the whole glyph in each strip steadies one that is nearly empty.
            for at in range(len(xs)):
                place = min(max((others[at] - middle) * slope, np.float32(-1)), np.float32(1))
                share = np.float32(1) - abs(place - np.float32(strip - 1))
                weights[at] = inks[at] * max(share, np.float32(0.02))
            local = _spread(values, weights)
            centre = whole[0] + _LOCAL * (local[0] - whole[0])
            low = reaches[axis] * (whole[1] + _LOCAL * (local[1] - whole[1]))
            high = reaches[axis] * (whole[2] + _LOCAL * (local[2] - whole[2]))
            for step in range(3):
                row, column = (strip, step) if axis == 0 else (step, strip)
                offset = -low if step == 0 else high if step == 2 else 0.0
                shift = distortion[row, column, axis] * (low + high) / 2
                grid[axis, row, column] = centre + offset + shift
    for row in range(3):
        for column in range(3):
            grid[0, row, column] += slant * (grid[1, row, column] - centre_y)


@kernel
def _through(first: float, middle: float, last: float, at: float) -> float:
    """Evaluate the parabola through three values at -1, 0 and 1."""
    half = np.float32(0.5)
    return middle + at * ((last - first) * half + at * ((last + first) * half - middle))


@kernel
def _warp(padded: np.ndarray, side: int, grid: np.ndarray, warped: np.ndarray) -> None:
    """Sample a tile with a blank border into the inside of `warped`, which also has one."""
    one, step, limit = np.float32(1), np.float32(2 / SIDE), np.float32(side + 1)
    stride = np.uint32(side + 3)
    places, fractions = np.empty(SIDE, np.uint32), np.empty((2, SIDE), np.float32)
    for row in range(SIDE):
        v = (np.float32(row) + np.float32(0.5)) * step - one
        x0 = _through(grid[0, 0, 0], grid[0, 1, 0], grid[0, 2, 0], v) + one
        x1 = _through(grid[0, 0, 1], grid[0, 1, 1], grid[0, 2, 1], v) + one
        x2 = _through(grid[0, 0, 2], grid[0, 1, 2], grid[0, 2, 2], v) + one
        y0 = _through(grid[1, 0, 0], grid[1, 1, 0], grid[1, 2, 0], v) + one
        y1 = _through(grid[1, 0, 1], grid[1, 1, 1], grid[1, 2, 1], v) + one
        y2 = _through(grid[1, 0, 2], grid[1, 1, 2], grid[1, 2, 2], v) + one
        for column in range(SIDE):
            u = (np.float32(column) + np.float32(0.5)) * step - one
            x = min(max(_through(x0, x1, x2, u), np.float32(0)), limit)
            y = min(max(_through(y0, y1, y2, u), np.float32(0)), limit)
            left, top = np.floor(x), np.floor(y)
            fractions[0, column], fractions[1, column] = x - left, y - top
            places[column] = np.int32(top * np.float32(stride) + left)
        line = warped[(row + 1) * (SIDE + 2) + 1 :]
        for column in range(SIDE):
            at, right, down = places[column], fractions[0, column], fractions[1, column]
            after, below = at + np.uint32(1), at + stride
            upper = padded[at] + right * (padded[after] - padded[at])
            lower = padded[below] + right * (padded[after + stride] - padded[below])
            line[column] = upper + down * (lower - upper)


@kernel
def _set_pen(warped: np.ndarray, glyph: np.ndarray) -> None:
    """Thicken or thin the strokes by up to a pixel, toward one width."""
    stride = SIDE + 2
    centre, left, right = warped[stride:-stride], warped[stride - 1 :], warped[stride + 1 :]
    up, down = warped, warped[2 * stride :]
    mass, outline = np.float32(0), np.float32(1e-3)
    for at in range(len(centre)):
        dx, dy = right[at] - left[at], down[at] - up[at]
        mass += centre[at]
        outline += np.sqrt(dx * dx + dy * dy)
    # Floats that are not negative sort as their bits do, and the integer loop vectorises.
    bits, top = centre.view(np.int32), np.empty(1, np.int32)
    highest = np.int32(0)
    for at in range(len(bits)):
        highest = max(highest, bits[at])
    top[0] = highest
    gain = np.float32(1) / max(top.view(np.float32)[0], np.float32(1))
    change = np.float32(min(max((_PEN - 4 * mass / outline) / 2, -0.5), 1.0))
    sign, amount = np.float32(1 if change > 0 else -1), abs(change)
    for row in range(SIDE):
        for column in range(SIDE):
            at = np.uint64(row * stride + column + 1)
            sideways = max(sign * left[at], sign * right[at])
            extreme = max(sideways, max(sign * up[at], sign * down[at]), sign * centre[at])
            glyph[row, column] = gain * (centre[at] + amount * (sign * extreme - centre[at]))
