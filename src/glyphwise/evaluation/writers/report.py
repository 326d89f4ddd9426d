"""Show an examiner the query beside the most similar pieces of the best candidates."""

import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
from jinja2 import Environment, StrictUndefined

from glyphwise import __version__
from glyphwise.evaluation.reports.pictures import thumbnail
from glyphwise.inputs import read_pages
from glyphwise.saving import replacing
from glyphwise.writers.glyphs import GROUPS, Glyphs
from glyphwise.writers.model import WriterModel
from glyphwise.writers.questioning import Query

_CANDIDATES, _PIECES, _IMAGES, _MOST_COMPARED = 4, 12, 12, 1000
_PIECE_SIDE, _PAGE_SIDE = 64, 900


def save_report(model: WriterModel, queries: Sequence[Query], path: str | os.PathLike[str]) -> None:
    """Write one HTML file that needs no other, whole or not at all."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = environment.from_string((files(__package__) / "report.html").read_text("utf-8"))
    sections = [
        (query, [_first_page(file) for file in query.files[:_IMAGES]], _pictures(model, query))
        for query in queries
    ]
    page = template.render(model=model, sections=sections, version=__version__)
    with replacing(path) as stream:
        stream.write(page.encode(errors="backslashreplace"))


def likest_pieces(query: Glyphs, hands: Sequence[Glyphs]) -> list[Glyphs]:
    """Give some pieces of the query, and then each hand's nearest piece to each of them.

    The pieces are those that all the hands match best, so that none is favoured.
    """
    rows = _shapes(query)
    likeness = [rows @ _shapes(hand).T for hand in hands]
    matched = np.mean([each.max(axis=1) for each in likeness], axis=0)
    # A dot or a bare stroke matches anyone, so pieces with more ink come first.
    ink = np.abs(np.diff(query.frames.astype(np.int16), axis=2)).sum(axis=(1, 2))
    chosen = np.lexsort([-matched, ink < np.median(ink)])[:_PIECES]
    nearest = (each[chosen].argmax(axis=1) for each in likeness)
    return [query[chosen], *(hand[at] for hand, at in zip(hands, nearest, strict=True))]


def _shapes(glyphs: Glyphs) -> np.ndarray:
    rows = glyphs.describe()[:, : GROUPS[0]]
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


def _pictures(model: WriterModel, query: Query) -> list[list[str]]:
    hands = [model.glyphs[model.owners == at] for at in query.answer.order[:_CANDIDATES]]
    return [
        [thumbnail(255 - row.picture(at, _PIECE_SIDE), _PIECE_SIDE) for at in range(len(row))]
        for row in (likest_pieces(query.glyphs[:_MOST_COMPARED], hands) if hands else [])
    ]


def _first_page(file: Path) -> str:
    return thumbnail(next(read_pages(file)), _PAGE_SIDE)
