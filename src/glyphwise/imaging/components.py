"""Connected components by runs of ink. No image of labels is made, as a page is mostly bare."""

import numpy as np

from glyphwise.parallel import kernel


def find_components(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Split a boolean mask into its 8-connected pieces, in the order of their first pixels.

    Returns
    -------
    xs, ys : ndarray of int, shape (n_pixels,)
        One piece after another, and row by row within each.
    area, sides : ndarray of int, shape (n_pieces,)
        The number of each piece's pixels, and of their sides that face no ink.
    """
    width = mask.shape[1] + 1
    padded = np.zeros(len(mask) * width + 1, bool)
    padded[1:].reshape(-1, width)[:, :-1] = mask
    steps = np.flatnonzero(padded[1:] != padded[:-1])
    starts, ends = steps[::2].copy(), steps[1::2].copy()
    roots, sides = np.arange(len(starts)), 2 * (ends - starts) + 2
    _join_runs(starts, ends, width, roots, sides)
    owners = (np.cumsum(roots == np.arange(len(roots))) - 1)[roots]
    area, sides = (np.bincount(owners, each).astype(int) for each in (ends - starts, sides))
    xs, ys = np.empty((2, area.sum()), int)
    _list_pixels(starts, ends, width, owners, np.cumsum(area) - area, xs, ys)
    return xs, ys, area, sides


@kernel
def _join_runs(
    starts: np.ndarray, ends: np.ndarray, width: int, roots: np.ndarray, sides: np.ndarray
) -> None:
    """Point each run at the first of its piece, and take the sides that runs share off `sides`."""
    first = 0
    for run in range(len(starts)):
        start, end = starts[run] - width, ends[run] - width
        while ends[first] < start:
            first += 1
        above = first
        while starts[above] <= end:
            sides[run] -= 2 * (min(end, ends[above]) - max(start, starts[above]))
            one, other = _root(roots, run), _root(roots, above)
            roots[max(one, other)] = min(one, other)
            above += 1
    for run in range(len(starts)):
        roots[run] = roots[roots[run]]


@kernel
def _root(roots: np.ndarray, run: int) -> int:
    while roots[run] != run:
        roots[run] = roots[roots[run]]
        run = roots[run]
    return run


@kernel
def _list_pixels(
    starts: np.ndarray,
    ends: np.ndarray,
    width: int,
    owners: np.ndarray,
    places: np.ndarray,
    xs: np.ndarray,
    ys: np.ndarray,
) -> None:
    for run in range(len(starts)):
        row, place = starts[run] // width, places[owners[run]]
        for step in range(ends[run] - starts[run]):
            xs[place + step], ys[place + step] = starts[run] - row * width + step, row
        places[owners[run]] += ends[run] - starts[run]
