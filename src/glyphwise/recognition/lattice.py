"""Every way to read one line, as a graph that any recogniser can fill."""

from dataclasses import dataclass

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
        The step, from `start` to `end - 1`, that holds the bulk of the ink. Arcs with the same
        anchor and label are one reading, with or without some crumb, and share their confidence.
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


@dataclass(frozen=True, slots=True)
class Lattice:
    """Arcs between the nodes 0 to `length`, which are positions along a line from the left."""

    length: int
    arcs: tuple[Arc, ...]
