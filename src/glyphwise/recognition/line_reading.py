"""Read the lines of a page, or the cells of a table: lattices > paths > words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from math import prod
from typing import NamedTuple

import numpy as np

from glyphwise.document import DOUBT_BELOW, UNREADABLE, Box, Glyph, Line
from glyphwise.imaging.page import Ink
from glyphwise.layout.cell_lines import find_cell_lines
from glyphwise.layout.direction import in_reading_order
from glyphwise.layout.lines import Layout
from glyphwise.layout.oddities import count_oddities
from glyphwise.layout.words import find_words
from glyphwise.recognition.glyph_arcs import glyph_lattices
from glyphwise.recognition.glyph_model import GlyphModel
from glyphwise.recognition.read_options import ReadOptions
from glyphwise.recognition.search import Step, best_path

__all__ = ["ReadOptions", "Writing", "read_cells", "read_lines"]

# The less a line looks like writing, the surer the model must be of it. Else it is left unread.
_LEAST_CONFIDENCE = (0.0, 0.55, 0.8, 0.99, 0.99)


class Writing(NamedTuple):
    """The lines that were read, in the layout's order, and the ink that is on none of them."""

    lines: tuple[Line, ...]
    unread: tuple[Box, ...]


def read_lines(ink: Ink, layout: Layout, model: GlyphModel, options: ReadOptions) -> Writing:
    """Read the lines of a layout. Its strays, and lines that are no writing, are left unread."""
    lines, unread = _joined(_read_each(ink, layout, model, options, count_oddities(ink, layout)))
    return Writing(lines, (*(ink.box(stray) for stray in layout.strays), *unread))


def read_cells(
    ink: Ink,
    cells: Sequence[Sequence[int] | np.ndarray],
    model: GlyphModel,
    options: ReadOptions,
    skew: float = 0.0,
) -> list[Writing]:
    """Read table cells, each given as the numbers of its pieces, in one batch.

    Sizes are judged across the cells, so a lone dash or speck is not taken for a digit. A cell
    that is empty, or holds only dust, has no lines and no unread ink.
    """
    by_cell = find_cell_lines(ink.pieces, cells, skew)
    layout = Layout(tuple(line for lines in by_cell for line in lines), skew)
    read = iter(_read_each(ink, layout, model, options, [0] * len(layout.lines)))
    return [_joined(list(islice(read, len(lines)))) for lines in by_cell]


def _read_each(
    ink: Ink, layout: Layout, model: GlyphModel, options: ReadOptions, oddities: Sequence[int]
) -> list[Writing]:
    results, paths = [], {}
    for number, lattice in enumerate(glyph_lattices(ink, layout, model)):
        path = best_path(lattice)
        confidences = [step.confidence for step in path if step.arc.label]
        results.append(Writing((), _unread(path)))
        if confidences and np.mean(confidences) < _LEAST_CONFIDENCE[oddities[number]]:
            results[number] = Writing((), (Box.around(step.arc.box for step in path),))
        elif confidences:
            paths[number] = path
    glyphs = [
        [Glyph(arc.label, arc.box, sure) for arc, sure in path if arc.label]
        for path in paths.values()
    ]
    for (number, path), words in zip(paths.items(), find_words(glyphs, layout.skew), strict=True):
        words = [
            replace(word, glyphs=tuple(_judged(each, options.reject or 0) for each in word.glyphs))
            for word in in_reading_order(words)
        ]
        line = Line(tuple(words), prod(step.confidence for step in path), _unread(path))
        results[number] = Writing((line,), ())
    return results


def _joined(writings: Sequence[Writing]) -> Writing:
    return Writing(
        tuple(line for each in writings for line in each.lines),
        tuple(box for each in writings for box in each.unread),
    )


def _judged(glyph: Glyph, reject: float) -> Glyph:
    return replace(glyph, text=UNREADABLE) if glyph.confidence < reject else glyph


def _unread(path: Sequence[Step]) -> tuple[Box, ...]:
    return tuple(arc.box for arc, sure in path if arc.label is None and sure < DOUBT_BELOW)
