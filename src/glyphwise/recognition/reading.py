"""Read pages: image > ink > lines > lattices > Document."""

import os
from collections.abc import Iterable, Iterator

import numpy as np

from glyphwise.document import Document, Page
from glyphwise.imaging.page import find_ink
from glyphwise.inputs import ImageSource, read_pages
from glyphwise.layout.lines import find_lines
from glyphwise.recognition.glyph_model import GlyphModel
from glyphwise.recognition.line_reading import read_lines
from glyphwise.recognition.loading import ModelSource, as_model
from glyphwise.recognition.read_options import ReadOptions


def read(
    source: ImageSource,
    model: ModelSource = "digits",
    *,
    reject: float | None = None,
    alphabet: str | None = None,
    pattern: str | None = None,
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None,
) -> Document:
    """Read the handwriting on every page of an image or PDF.

    Parameters
    ----------
    source : path, PIL image or array
    model : str, path, GlyphModel or fitted GlyphRecognizer
        A string is the name of a bundled model or the path of a model file.
    reject : float from 0 to 1, optional
        A glyph with less confidence than this becomes U+FFFD.
    alphabet, pattern, lexicon : optional
        The labels, the regular expression and the words that the text keeps to; see `ReadOptions`.

    Returns
    -------
    Document
        `text` is what was read, and `doubts()` lists the places to check.

    Raises
    ------
    InputError
        If the source or the model cannot be read.
    """
    stream = stream_pages(
        source, model, reject=reject, alphabet=alphabet, pattern=pattern, lexicon=lexicon
    )
    pages = tuple(page for page, _ in stream)
    return Document(pages, os.fspath(source) if isinstance(source, str | os.PathLike) else None)


def stream_pages(
    source: ImageSource,
    model: ModelSource = "digits",
    *,
    reject: float | None = None,
    alphabet: str | None = None,
    pattern: str | None = None,
    lexicon: Iterable[str] | str | os.PathLike[str] | None = None,
) -> Iterator[tuple[Page, np.ndarray]]:
    """Read as `read` does, but give one page at a time, with its grey image."""
    options = ReadOptions(reject, alphabet, pattern, lexicon)
    glyph_model = as_model(model)
    options.check(glyph_model.labels)
    for number, grey in enumerate(read_pages(source), 1):
        yield read_page(grey, glyph_model, options, number), grey


def read_page(grey: np.ndarray, model: GlyphModel, options: ReadOptions, number: int = 1) -> Page:
    """Read one grey page with a loaded model. Threads may call it side by side."""
    ink = find_ink(grey)
    lines, unread = read_lines(ink, find_lines(ink.pieces), model, options)
    return Page(lines, grey.shape[1], grey.shape[0], number, unread)
