"""Read pages: image > ink > lines > lattices > Document."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

import numpy as np

from glyphwise.document import DOUBT_BELOW, UNREADABLE, Box, Document, Glyph, Line, Page
from glyphwise.errors import InputError
from glyphwise.imaging.page import find_ink
from glyphwise.inputs import ImageSource, read_pages
from glyphwise.layout.direction import in_reading_order
from glyphwise.layout.lines import find_lines
from glyphwise.layout.oddities import count_oddities
from glyphwise.layout.words import find_words
from glyphwise.recognition.glyph_arcs import glyph_lattices
from glyphwise.recognition.glyph_model import GlyphModel
from glyphwise.recognition.loading import ModelSource, as_model
from glyphwise.recognition.search import Step, best_path

# The less a line looks like writing, the surer the model must be of it. Else it is left unread.
_LEAST_CONFIDENCE = (0.0, 0.55, 0.8, 0.99, 0.99)


def read(
    source: ImageSource, model: ModelSource = "digits", *, reject: float | None = None
) -> Document:
    """Read the handwriting on every page of an image or PDF.

    Parameters
    ----------
    source : path, PIL image or array
    model : str, path, GlyphModel or fitted GlyphRecognizer
        A string is the name of a bundled model or the path of a model file.
    reject : float from 0 to 1, optional
        A glyph with less confidence than this becomes U+FFFD.

    Returns
    -------
    Document
        `text` is what was read, and `doubts()` lists the places to check.

    Raises
    ------
    InputError
        If the source or the model cannot be read.
    """
    pages = tuple(page for page, _ in stream_pages(source, model, reject=reject))
    return Document(pages, os.fspath(source) if isinstance(source, str | os.PathLike) else None)


def stream_pages(
    source: ImageSource, model: ModelSource = "digits", *, reject: float | None = None
) -> Iterator[tuple[Page, np.ndarray]]:
    """Read as `read` does, but give one page at a time, with its grey image."""
    if reject is not None and not 0 <= reject <= 1:
        raise InputError(f"reject must be a confidence from 0 to 1, got {reject}")
    glyph_model = as_model(model)
    for number, grey in enumerate(read_pages(source), 1):
        yield _read_page(grey, number, glyph_model, reject or 0.0), grey


def _read_page(grey: np.ndarray, number: int, model: GlyphModel, reject: float) -> Page:
    ink = find_ink(grey)
    layout = find_lines(ink.pieces)
    unread = [ink.box(stray) for stray in layout.strays]
    paths = []
    for lattice, oddities in zip(
        glyph_lattices(ink, layout, model), count_oddities(ink, layout), strict=True
    ):
        path = best_path(lattice)
        confidences = [step.confidence for step in path if step.arc.label]
        if not confidences:
            unread += _unread(path)
        elif np.mean(confidences) < _LEAST_CONFIDENCE[oddities]:
            unread.append(Box.around(step.arc.box for step in path))
        else:
            paths.append(path)
    glyphs = [
        [Glyph(arc.label, arc.box, sure) for arc, sure in path if arc.label] for path in paths
    ]
    lines = []
    for path, words in zip(paths, find_words(glyphs, layout.skew), strict=True):
        words = [
            replace(word, glyphs=tuple(_judged(glyph, reject) for glyph in word.glyphs))
            for word in in_reading_order(words)
        ]
        lines.append(Line(tuple(words), prod(step.confidence for step in path), _unread(path)))
    return Page(tuple(lines), grey.shape[1], grey.shape[0], number, tuple(unread))


def _judged(glyph: Glyph, reject: float) -> Glyph:
    return replace(glyph, text=UNREADABLE) if glyph.confidence < reject else glyph


def _unread(path: Sequence[Step]) -> tuple[Box, ...]:
    return tuple(arc.box for arc, sure in path if arc.label is None and sure < DOUBT_BELOW)
