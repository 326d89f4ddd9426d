"""Binary glyphs, and the pattern of ink around each of their pixels."""

import numpy as np

# Freeman's chain code: (row, column) steps from east, anticlockwise.
STEPS = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))
COMPASS = ("e", "ne", "n", "nw", "w", "sw", "s", "se")


def is_ink(glyphs: np.ndarray) -> np.ndarray:
    """Mark the pixels that are at least half black, in a new C-ordered array."""
    return np.greater(glyphs, 127, order="C")


def with_border(images: np.ndarray, width: int = 1) -> np.ndarray:
    """Surround each image of a stack with zeros."""
    count, rows, columns = images.shape
    padded = np.zeros((count, rows + 2 * width, columns + 2 * width), images.dtype)
    padded[:, width:-width, width:-width] = images
    return padded


def neighbour_codes(ink: np.ndarray) -> np.ndarray:
    """Give each ink pixel a byte whose bit k is set if step k leads to ink; paper gets 0."""
    padded = with_border(ink).view(np.uint8)
    # The stack as one long row makes each step one fast pass.
    flat, reach = padded.reshape(-1), padded.shape[2] + 1
    codes = np.zeros_like(flat)
    inner = codes[reach:-reach]
    for down, across in reversed(STEPS):
        inner += inner
        inner += flat[reach + down * padded.shape[2] + across :][: len(inner)]
    codes *= flat
    return codes.reshape(padded.shape)[:, 1:-1, 1:-1]
