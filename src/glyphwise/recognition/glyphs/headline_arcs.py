"""Fill lattices for words that hang from a headline. The model chooses among the cuts."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import exp, log

import numpy as np

from glyphwise.document import UNREADABLE
from glyphwise.imaging.page import Ink
from glyphwise.layout.hanging import box_around, group_words, hanging_zones, hangs
from glyphwise.layout.letters import Letters
from glyphwise.layout.lines import Layout
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.lattice import Arc, Lattice

# A letter of Devanagari, Bengali or Gurmukhi, or a name that could be one's: "ka", "17".
_MAY_HANG = re.compile(r"[\u0900-\u0a7f]|..")
_NUMERAL = re.compile(r"[^\D0-9]|digit.*")
_LABELS_A_RUN, _LABEL_BEAM, _LEAST_PRIOR = 6, 9.0, -11.0
# A model is sure of most whole letters, and fairly sure of many halves and pairs.
_WHOLE_LETTER_ODDS, _WORTH_OF_ODDS = 6.0, 0.8
_NUMERAL_IN_A_WORD, _VOWEL_STEM, _UNKNOWN_LETTER = -4.0, -1.5, -9.0
_WITH_A_SIGN = 0.5


def headline_lattices(
    ink: Ink, layout: Layout, model: GlyphModel, plain: Callable[[Layout], Iterator[Lattice]]
) -> Iterator[Lattice]:
    """Give a lattice for each line. What has no headline is left to `plain`."""
    if not any(map(_MAY_HANG.match, model.labels)):
        return plain(layout)
    lines = group_words(ink.pieces, layout.lines)
    if not hangs(ink.pieces, [word for line in lines for word in line], layout.skew):
        return plain(layout)

    lines = [each or [line] for each, line in zip(lines, layout.lines, strict=True)]
    zones = [[hanging_zones(ink.pieces, word, layout.skew) for word in line] for line in lines]
    others = tuple(
        word
        for pair in zip(lines, zones, strict=True)
        for word, hanging in zip(*pair, strict=True)
        if not hanging
    )
    rest = plain(replace(layout, lines=others)) if others else iter(())
    return (
        Lattice.joined([_word(ink, Letters(z), model) if z else next(rest) for z in line])
        for line in zones
    )


def _word(ink: Ink, letters: Letters, model: GlyphModel) -> Lattice:
    runs = [
        (start, end, prior)
        for start, end, prior in letters.runs(letters.odds)
        if prior > _LEAST_PRIOR or end == start + 1
    ]
    evidence = model.log_evidence([letters.crop(start, end) for start, end, _ in runs])
    numerals = np.array([bool(_NUMERAL.fullmatch(label)) for label in model.labels])
    weighed = evidence + _NUMERAL_IN_A_WORD * numerals
    known = np.logaddexp.reduce(evidence, axis=1)

    arcs = []
    for (start, end, prior), row, sure in zip(runs, weighed, known.tolist(), strict=True):
        pixels = letters.pixels(start, end)
        box = box_around(ink, pixels if len(pixels) else letters.zones.pixels)
        boxes = letters.boxes[start:end]
        anchor = start + int(np.argmax(boxes[:, 2] - boxes[:, 0]))
        # A poor reading must not cost less for covering the room of several letters.
        room = max(np.ptp(boxes[:, ::2]), 0.7)
        best = float(row.max())
        shortfall = max(_WHOLE_LETTER_ODDS - best + log(max(1 - exp(best), 1e-5)), 0)
        value = prior - _WORTH_OF_ODDS * room * shortfall
        trust = min(exp(sure), 1) * (_WITH_A_SIGN if letters.has_sign(start, end) else 1)
        arcs += [
            Arc(start, end, model.labels[label], value + row[label] - best, box, anchor, trust)
            for label in np.argsort(-row)[:_LABELS_A_RUN].tolist()
            if row[label] > best - _LABEL_BEAM
        ]
        stem = end == start + 1 and letters.stems[start]
        unknown = _VOWEL_STEM if stem else prior + _UNKNOWN_LETTER * room
        arcs.append(Arc(start, end, UNREADABLE, unknown, box, anchor, 0.0))
    return Lattice(len(letters), tuple(arcs))
