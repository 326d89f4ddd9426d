"""Fill the lattice of a line with a line model's reading."""

from collections.abc import Callable

import numpy as np

from glyphwise.document import Box
from glyphwise.imaging.strips import Strip
from glyphwise.recognition.decoding import Draft
from glyphwise.recognition.lattice import Arc, Lattice
from glyphwise.recognition.lines.alphabet import Alphabet
from glyphwise.recognition.lines.model import LineModel
from glyphwise.recognition.lines.network import FRAME, SIDE
from glyphwise.recognition.lines.slots import find_slots, slot_lattice
from glyphwise.recognition.search import Search

# Readings that are less likely than these get no arc. Constraints may need the unlikely ones.
_LEAST_FREE, _LEAST_CONSTRAINED = 2e-3, 2e-6


def draft_of(
    strip: Strip, model: LineModel, place: Callable[[Box], Box], *, constrained: bool, spaced: bool
) -> Draft:
    """Read a strip. `place` moves a box from the strip's image to the page."""
    if not strip.ink.size:
        return Draft(Lattice(0, ()), [], {})
    frames = model.network(strip.ink)
    slots, peaks = find_slots(frames, Alphabet(model.labels, spaced=spaced).least_space)
    slots = model.ngram.reweigh(slots)

    def boxes(starts: np.ndarray, ends: np.ndarray) -> list[Box]:
        return list(map(place, strip.boxes(FRAME * starts - SIDE, FRAME * ends - SIDE)))

    least = _LEAST_CONSTRAINED if constrained else _LEAST_FREE
    lattice, spaces = slot_lattice(slots, peaks, model.labels, boxes, least)
    if not lattice.arcs:
        # Ink in which nothing was read must not vanish without a doubt.
        (box,) = boxes(np.array([0]), np.array([np.inf]))
        lattice = Lattice(1, (Arc(0, 1, None, 0.0, box, 0, trust=0.0),))
    return Draft(lattice, Search(lattice).path, spaces)
