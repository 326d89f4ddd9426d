"""How a family's values are laid out, from which their names and pictures follow."""

import itertools
import math
from collections.abc import Sequence

Shape = tuple[int, int]


class Block:
    """Values that fill a grid, in C order. Each axis has a length, or a name for each place.

    Axes called `row` and `col` run down and across the glyph.

    >>> Block("ink", row=2, side=("left", "right")).names()
    ['ink_row0_left', 'ink_row0_right', 'ink_row1_left', 'ink_row1_right']
    """

    def __init__(self, title: str = "", /, **axes: int | Sequence[str]) -> None:
        self.title = title
        self.axes = {
            axis: [f"{axis}{at}" for at in range(places)] if isinstance(places, int) else places
            for axis, places in axes.items()
        }
        self.shape = tuple(len(places) for places in self.axes.values())
        self.size = math.prod(self.shape)

    def names(self, prefix: str = "") -> list[str]:
        return [
            "_".join(filter(None, (prefix, self.title, *places)))
            for places in itertools.product(*self.axes.values())
        ]
