"""Read the lines of a page, or the cells of a table: lattices > paths > words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import prod
from typing import NamedTuple

import numpy as np

from glyphwise.document import DOUBT_BELOW, UNREADABLE, Box, Glyph, Line, Word
from glyphwise.imaging.page import Ink
from glyphwise.layout.cell_lines import find_boxed_glyphs, find_cell_lines
from glyphwise.layout.direction import in_reading_order
from glyphwise.layout.lines import InkLine, Layout
from glyphwise.layout.oddities import count_oddities
from glyphwise.layout.words import space_odds
from glyphwise.parallel import map_threads
from glyphwise.recognition.decoding import Draft, Reading, decode
from glyphwise.recognition.glyphs.arcs import glyph_lattices
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.language import Constraints, Habits
from glyphwise.recognition.lines.drafts import draft_of
from glyphwise.recognition.lines.page_strips import line_strip
from glyphwise.recognition.loading import Model
from glyphwise.recognition.read_options import ReadOptions
from glyphwise.recognition.search import Search, Step
from glyphwise.recognition.spelling import in_syllables

__all__ = ["ReadOptions", "Writing", "read_cells", "read_drafts", "read_lines", "writing_of"]

# The less a line looks like writing, the surer the model must be of it. Else it is left unread.
_LEAST_CONFIDENCE = (0.0, 0.55, 0.8, 0.99, 0.99)
_MARKS = frozenset(".,-/:")


class Writing(NamedTuple):
    """The lines that were read, in the layout's order, and the ink that is on none of them."""

    lines: tuple[Line, ...]
    unread: tuple[Box, ...]


def read_lines(ink: Ink, layout: Layout, model: Model, options: ReadOptions) -> Writing:
    """Read the lines of a layout. Its strays, and lines that are no writing, are left unread."""
    readings = _read_groups(ink, layout, [1] * len(layout.lines), model, options)
    lines, unread = _joined(
        [
            writing_of(path, model, options.reject)
            if _is_writing(free, oddities)
            else Writing((), (Box.around(step.arc.box for step in path),))
            for (free, path), oddities in zip(readings, count_oddities(ink, layout), strict=True)
        ]
    )
    return Writing(lines, (*(ink.box(stray) for stray in layout.strays), *unread))


def read_cells(
    ink: Ink,
    cells: Sequence[Sequence[int] | np.ndarray],
    model: Model,
    options: ReadOptions,
    skew: float = 0.0,
) -> list[Writing]:
    """Read table cells, each given as the numbers of its pieces, in one batch.

    Sizes are judged across the cells, so a lone dash or speck is not taken for a digit. A cell
    that is empty, or holds only dust, has no lines and no unread ink.
    """
    in_lines = find_cell_lines(ink.pieces, cells, skew)
    any_script = isinstance(model, GlyphModel) and not model.judge
    boxed = find_boxed_glyphs(ink.pieces, cells, skew) if any_script else None
    layouts = [boxed or in_lines]
    # Only the model can tell whether a cell holds two lines or one glyph such as 品.
    if boxed and any(len(lines) > 1 for lines in in_lines):
        layouts.append(in_lines)
    return max((_read_by_cell(ink, each, model, options, skew) for each in layouts), key=_sureness)


def _sureness(cells: Sequence[Writing]) -> float:
    return sum(prod(line.confidence for line in cell.lines) for cell in cells if cell.lines)


def _read_by_cell(
    ink: Ink, by_cell: Sequence[Sequence[InkLine]], model: Model, options: ReadOptions, skew: float
) -> list[Writing]:
    layout = Layout(tuple(line for lines in by_cell for line in lines), skew)
    readings = _read_groups(ink, layout, [len(lines) for lines in by_cell], model, options)
    read = (writing_of(path, model, options.reject) for _, path in readings)
    return [_joined(list(islice(read, len(lines)))) for lines in by_cell]


def _read_groups(
    ink: Ink, layout: Layout, sizes: Sequence[int], model: Model, options: ReadOptions
) -> list[Reading]:
    """Read each line. So many lines in turn are one text to the constraints."""
    if isinstance(model, GlyphModel):
        return read_drafts(*_glyph_drafts(ink, layout, model), sizes, model.labels, options)

    def draft(line: InkLine) -> Draft:
        strip, place = line_strip(ink, line.pieces.tolist(), layout.skew)
        return draft_of(strip, model, place, constrained=options.constrains, spaced=True)

    return read_drafts(iter(map_threads(draft, layout.lines)), None, sizes, model.labels, options)


def _glyph_drafts(ink: Ink, layout: Layout, model: GlyphModel) -> tuple[Iterator[Draft], Habits]:
    lattices = list(glyph_lattices(ink, layout, model))
    firsts = [Search(lattice).path for lattice in lattices]
    glyphs = [[step.arc for step in path if step.arc.label] for path in firsts]
    letters = [[(arc.label or "").isalpha() for arc in arcs] for arcs in glyphs]
    odds = space_odds([[arc.box for arc in arcs] for arcs in glyphs], layout.skew, letters)
    habits = Habits(arc.label or "" for arcs in glyphs for arc in arcs)
    drafts = (
        Draft(lattice, path, {arc.start: o for arc, o in zip(arcs[1:], gaps, strict=True)})
        for lattice, path, arcs, gaps in zip(lattices, firsts, glyphs, odds, strict=True)
    )
    return drafts, habits


def read_drafts(
    drafts: Iterator[Draft],
    habits: Habits | None,
    sizes: Sequence[int],
    labels: Sequence[str],
    options: ReadOptions,
) -> list[Reading]:
    """Decode drafts, so many at a time. A line model has no `habits` but those it learnt."""
    alphabet = options.allowed(labels)
    return [
        reading
        for size in filter(None, sizes)
        for reading in decode(
            list(islice(drafts, size)),
            habits,
            Constraints(options, alphabet, habits) if options.constrains else None,
        )
    ]


def writing_of(path: Sequence[Step], model: Model, reject: float | None) -> Writing:
    """Give the line that a path spells, if it spells any."""
    words: list[list[Glyph]] = [[]]
    for arc, confidence, spaced in path:
        if spaced and words[-1]:
            words.append([])
        if arc.label:
            words[-1].append(Glyph(arc.label, arc.box, confidence))
    unread = tuple(arc.box for arc, sure, _ in path if not arc.label and sure < DOUBT_BELOW)
    if not words[0]:
        return Writing((), unread)
    ordered = in_reading_order([Word(tuple(glyphs)) for glyphs in words if glyphs])
    if not isinstance(model, GlyphModel):
        ordered = tuple(map(in_syllables, ordered))
    judged = tuple(
        Word(tuple(_judged(glyph, reject or 0) for glyph in word.glyphs)) for word in ordered
    )
    return Writing((Line(judged, prod(step.confidence for step in path), unread),), ())


def _is_writing(path: Sequence[Step], oddities: int) -> bool:
    """Marks with no glyph beside them are more likely scratches."""
    glyphs = [step for step in path if step.arc.label]
    if all(step.arc.label in _MARKS for step in glyphs):
        return not glyphs
    return bool(np.mean([step.confidence for step in glyphs]) >= _LEAST_CONFIDENCE[oddities])


def _joined(writings: Sequence[Writing]) -> Writing:
    return Writing(
        tuple(line for each in writings for line in each.lines),
        tuple(box for each in writings for box in each.unread),
    )


def _judged(glyph: Glyph, reject: float) -> Glyph:
    return replace(glyph, text=UNREADABLE) if glyph.confidence < reject else glyph
