"""Connected pieces of ink, measured all at once in time that grows with the ink alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.components import find_components


def weighted_quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    """Give the value below which lies `share` of the weight."""
    order = np.argsort(values)
    running = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(running, share * running[-1])]])


@dataclass(frozen=True)
class Pieces:
    """The pixels of every piece, one piece after another.

    Attributes
    ----------
    xs, ys : ndarray of int, shape (n_pixels,)
    darkness : ndarray of uint8, shape (n_pixels,)
    area : ndarray of int, shape (n_pieces,)
        How many of the pixels each piece has.
    outline : ndarray of float, shape (n_pieces,)
        The length of its border, holes included.
    """

    xs: np.ndarray
    ys: np.ndarray
    darkness: np.ndarray
    area: np.ndarray
    outline: np.ndarray

    @classmethod
    def of(cls, mask: np.ndarray, darkness: np.ndarray) -> Pieces:
        """Split a boolean mask into its 8-connected pieces."""
        xs, ys, area, sides = find_components(mask)
        # A staircase is on average 4 / pi times as long as the curve that it follows.
        return cls(xs, ys, darkness[ys, xs], area, sides * (np.pi / 4))

    def __len__(self) -> int:
        return len(self.area)

    def only(self, kept: np.ndarray) -> Pieces:
        """Keep the pieces where the boolean `kept` is true."""
        if kept.all():
            return self
        pixels = np.repeat(kept, self.area)
        xs, ys, darkness = self.xs[pixels], self.ys[pixels], self.darkness[pixels]
        fewer = Pieces(xs, ys, darkness, self.area[kept], self.outline[kept])
        # What was measured of single pieces still holds, and pages are sifted many times.
        known, handed = vars(self), vars(fewer)
        handed |= {name: known[name][kept] for name in ("boxes", "peak") if name in known}
        if "axes" in known:
            handed["axes"] = tuple(axis[kept] for axis in self.axes)
        return fewer

    def regrouped(self, pixels: np.ndarray, owners: np.ndarray) -> Pieces:
        """Make new pieces of some pixels, given their owners, counted from zero without gaps."""
        outline = np.bincount(owners, 2 / self.thickness[self.owners[pixels]])
        pixels = pixels[np.argsort(owners, kind="stable")]
        xs, ys, darkness = self.xs[pixels], self.ys[pixels], self.darkness[pixels]
        return Pieces(xs, ys, darkness, np.bincount(owners), outline)

    def pixels_of(self, members: np.ndarray) -> np.ndarray:
        """List the places of some pieces in the arrays of pixels, one piece after another."""
        area = self.area[members]
        return np.repeat(self.starts[members] - np.cumsum(area) + area, area) + np.arange(
            area.sum()
        )

    def pixels(self, piece: int) -> slice:
        """Give the place of one piece in the arrays of pixels."""
        start = self.starts[piece]
        return slice(start, start + self.area[piece])

    def mask(self, piece: int) -> np.ndarray:
        """Draw one piece in its box, in bytes of 1 on 0."""
        own, (x0, y0, x1, y1) = self.pixels(piece), self.boxes[piece]
        drawn = np.zeros((y1 - y0, x1 - x0), np.uint8)
        drawn[self.ys[own] - y0, self.xs[own] - x0] = 1
        return drawn

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Average a value of each pixel over each piece."""
        return np.add.reduceat(values, self.starts, dtype=np.float64) / self.area

    def bounds(self, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        """Give each piece's half-open x0, y0, x1, y1 when its pixels lie at `xs`, `ys`."""
        low = [np.minimum.reduceat(values, self.starts) for values in (xs, ys)]
        high = [np.maximum.reduceat(values, self.starts) + 1 for values in (xs, ys)]
        return np.stack(low + high, axis=1)

    def at_border(self, shape: tuple[int, ...]) -> np.ndarray:
        """Mark the pieces that reach the border of an image of this shape."""
        x0, y0, x1, y1 = self.boxes.T
        return (x0 <= 1) | (y0 <= 1) | (x1 >= shape[1] - 1) | (y1 >= shape[0] - 1)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.area) - self.area

    @cached_property
    def owners(self) -> np.ndarray:
        """The piece of each pixel."""
        return np.repeat(np.arange(len(self)), self.area)

    @cached_property
    def boxes(self) -> np.ndarray:
        return self.bounds(self.xs, self.ys)

    @cached_property
    def box_list(self) -> list[Box]:
        """The same boxes, for work on a few at a time."""
        return list(map(Box._make, self.boxes.tolist()))

    @cached_property
    def extent(self) -> np.ndarray:
        """The longer side of each box."""
        return (self.boxes[:, 2:] - self.boxes[:, :2]).max(axis=1)

    @cached_property
    def peak(self) -> np.ndarray:
        """The darkest value in each piece."""
        return np.maximum.reduceat(self.darkness, self.starts).astype(np.float64)

    @cached_property
    def thickness(self) -> np.ndarray:
        """The mean width of each piece's strokes; for a round dot, its radius."""
        return 2 * self.area / self.outline

    @cached_property
    def pen(self) -> float:
        """The usual width of a stroke."""
        return weighted_quantile(self.thickness, self.weight, 0.5)

    @cached_property
    def axes(self) -> tuple[np.ndarray, np.ndarray]:
        """The length and breadth of the bar that has each piece's second moments."""
        dx, dy = (values - np.repeat(self.mean(values), self.area) for values in (self.xs, self.ys))
        xx, yy, xy = self.mean(dx * dx), self.mean(dy * dy), self.mean(dx * dy)
        spread = np.hypot(xx - yy, 2 * xy)
        return np.sqrt(6 * (xx + yy + spread) + 1), np.sqrt(6 * np.abs(xx + yy - spread) + 1)

    @cached_property
    def strokes(self) -> np.ndarray:
        """Whether each piece is many times as long as it is thick, unlike a dot or a blot."""
        return self.outline > 16 * self.thickness

    @cached_property
    def frayed(self) -> np.ndarray:
        """Whether each piece has far more outline than strokes would: a stain, or a scribble."""
        length, breadth = self.axes
        return (self.outline > 12 * length) & (self.thickness < 0.1 * breadth)

    @cached_property
    def glyph_size(self) -> float:
        """The height of a usual glyph, from the pieces alone."""
        widths, heights = (self.boxes[:, 2:] - self.boxes[:, :2]).T
        # A flat stroke, such as one of 三, is as long as its glyph is tall.
        length, breadth = self.axes
        flat = (length > 4 * breadth) & (self.outline < 3.2 * length)
        sizes = np.where(flat, np.maximum(widths, heights), heights)
        return weighted_quantile(sizes, self.weight, 0.6)

    @cached_property
    def weight(self) -> np.ndarray:
        """A say in what is usual, which neither many specks nor one large drawing can win."""
        longest = 3 * np.sort(self.outline)[-3] if len(self) > 5 else np.inf
        return np.minimum(self.outline, longest) * self.peak**2
