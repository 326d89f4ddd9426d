"""Every way to read one line, as a graph that any recogniser can fill."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from glyphwise.document import Box


@dataclass(frozen=True, slots=True)
class Arc:
    """One way to read the ink between two positions on a line.

    Attributes
    ----------
    start, end : int
        The nodes that it joins; `start < end`.
    label : str or None
        None adds nothing to the text.
    log_probability : float
        Only the differences between paths count, so a constant may be left out.
    box : Box
        The ink, on the page.
    anchor : int
        The step, from `start` to `end - 1`, that holds the bulk of the ink. Arcs with one label
        that hold each other's anchors are one reading, and share their confidence.
    trust : float
        The probability that the ink is something that the recogniser knows at all. It scales
        the confidence, so that the best of several poor guesses does not look certain.
    """

    start: int
    end: int
    label: str | None
    log_probability: float
    box: Box
    anchor: int
    trust: float = 1.0

    def moved(self, by: int) -> Arc:
        return replace(self, start=self.start + by, end=self.end + by, anchor=self.anchor + by)

    def mirrored(self, length: int) -> Arc:
        """Count the nodes of a lattice of this length from its other end."""
        start, end, anchor = length - self.end, length - self.start, length - 1 - self.anchor
        return replace(self, start=start, end=end, anchor=anchor)


@dataclass(frozen=True, slots=True)
class Lattice:
    """Arcs between the nodes 0 to `length`, which are positions along a line from the left.

    A `sharpness` under 1 leaves the best path as it is, and gives the rivals in the ink more
    confidence. It does not soften what the language says.
    """

    length: int
    arcs: tuple[Arc, ...]
    sharpness: float = 1.0

    @classmethod
    def joined(cls, lattices: Sequence[Lattice]) -> Lattice:
        """Put lattices end to end."""
        length, arcs = lattices[0].length, list(lattices[0].arcs)
        for lattice in lattices[1:]:
            arcs += [arc.moved(length) for arc in lattice.arcs]
            length += lattice.length
        return cls(length, tuple(arcs), lattices[0].sharpness)
