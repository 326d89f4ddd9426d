"""Read pages: image > ink > lines > lattices > Document."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from glyphwise.document import Box, Document, Page
from glyphwise.imaging.page import Ink, find_ink
from glyphwise.imaging.views import View, from_above
from glyphwise.inputs import ImageSource, read_pages
from glyphwise.layout.lines import find_lines
from glyphwise.layout.tables import find_tables
from glyphwise.layout.touching import part_lines
from glyphwise.recognition.faded import in_cells, on_lines, settle_faded
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.line_reading import read_lines
from glyphwise.recognition.lines.transcribing import read_any
from glyphwise.recognition.loading import Model, ModelSource, as_model
from glyphwise.recognition.orientation import find_rotation
from glyphwise.recognition.read_options import ReadOptions
from glyphwise.recognition.table_reading import read_table, with_rows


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
    model : str, path, or fitted GlyphRecognizer or LineRecognizer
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
    loaded = as_model(model)
    options.check(loaded.labels)
    for number, grey in enumerate(read_pages(source), 1):
        yield read_page(grey, loaded, options, number), grey


def read_page(grey: np.ndarray, model: Model, options: ReadOptions, number: int = 1) -> Page:
    """Read one grey page with a loaded model. Threads may call it side by side."""
    view, ink = View.of(grey), find_ink(grey)
    if squared := from_above(grey, ink):
        view, ink = squared, find_ink(squared.grey)

    def read_turned(rotation: int) -> Page:
        turned = view.turned(rotation) if rotation else view
        page = _read_ink(find_ink(turned.grey) if rotation else ink, model, options, number)
        if turned.grey is grey:
            return page
        page = _with_boxes(page, cache(lambda box: turned.on_page(box, grey.shape)))
        return replace(page, width=grey.shape[1], height=grey.shape[0], rotation=rotation)

    if isinstance(model, GlyphModel):
        return read_turned(find_rotation(ink, model))
    return read_any(grey, model, options, read_turned)


def _read_ink(ink: Ink, model: Model, options: ReadOptions, number: int) -> Page:
    ink, faded = settle_faded(ink, model)
    found, rest = find_tables(ink)
    rest = part_lines(rest)
    lines, unread = read_lines(rest, find_lines(rest.pieces), model, options)
    tables = []
    for each in found:
        table, faded = in_cells(read_table(each, model, options), faded)
        tables.append(table)
    lines, faded = on_lines(lines, faded)
    unread += tuple(faded)
    for table in tables:
        lines = tuple(with_rows(lines, table))
        unread += tuple(box for cell in table.cells for box in cell.unread)
    return Page(lines, ink.shape[1], ink.shape[0], number, unread, tuple(tables))


def _with_boxes(part: Any, move: Callable[[Box], Box]) -> Any:
    """Give a page, or any part of one, with all of its boxes moved."""
    if isinstance(part, Box):
        return move(part)
    if isinstance(part, tuple):
        return tuple(_with_boxes(each, move) for each in part)
    if is_dataclass(part) and not isinstance(part, type):
        moved = {each.name: _with_boxes(getattr(part, each.name), move) for each in fields(part)}
        return replace(part, **moved)
    return part
