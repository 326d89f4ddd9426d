"""The Euler number, by Gray's count of 2x2 patterns."""

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.imaging.neighbours import is_ink, with_border
from glyphwise.parallel import kernel


def euler(glyphs: np.ndarray) -> np.ndarray:
    """Pieces less holes, with ink joined at its sides only, and then at its corners too."""
    numbers = np.empty((len(glyphs), 2), np.float32)
    _count_quads(with_border(is_ink(glyphs)).view(np.uint8), numbers)
    return numbers


def euler_layout(shape: Shape) -> list[Block]:
    return [Block(connectivity=("4", "8"))]


@kernel
def _count_quads(ink: np.ndarray, numbers: np.ndarray) -> None:
    for index in range(len(ink)):
        # The blank border lets the image be read as one long row.
        upper = ink[index].reshape(-1)
        lower = upper[ink.shape[2] :]
        corners, saddles = 0, 0
        for at in range(len(lower) - 1):
            a, b, c, d = upper[at], upper[at + 1], lower[at], lower[at + 1]
            total = np.uint8(a + b + c + d)
            corners += int(total == 1) - int(total == 3)
            saddles += (total == 2) & (a == d)
        numbers[index, 0] = (corners + 2 * saddles) // 4
        numbers[index, 1] = (corners - 2 * saddles) // 4
