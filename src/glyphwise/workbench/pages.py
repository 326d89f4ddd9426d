"""Bring files into a project, read their pages, export them and remove them."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image

from glyphwise import progress
from glyphwise.datasets.projects.project import Project
from glyphwise.errors import InputError
from glyphwise.exports import Reading, find_format
from glyphwise.imaging.page import Ink, find_ink
from glyphwise.inputs.page_files import file_pages
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.loading import as_model
from glyphwise.recognition.read_options import ReadOptions
from glyphwise.recognition.reading import read_page
from glyphwise.recognition.segmenting import Segmentation
from glyphwise.saving import replacing
from glyphwise.workbench.layouts import Layout, as_page, store_layout
from glyphwise.workbench.models import load_model
from glyphwise.workbench.teaching import guess_glyphs

_PREVIEW_SIDE, _MOST_GAIN = 2400, 2.2


class Upload(NamedTuple):
    """A file that has arrived: where it waits, its SHA-256, and what its owner calls it."""

    path: Path
    digest: str
    name: str


@contextmanager
def under_own_name(path: Path, name: str) -> Iterator[None]:
    """Have faults speak of a file by the name that its owner knows."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace(str(path), name)) from error


def add_file(project: Project, upload: Upload, reader: str | None, writer: str | None) -> str:
    """Add each page of a file that the project lacks, read by a model or else only segmented."""
    original, added = project.original(upload.digest), 0
    upload.path.replace(original)
    try:
        with under_own_name(original, upload.name):
            pages = file_pages(original)
            with progress.task("Reading" if reader else "Finding glyphs", len(pages)) as advance:
                for number, page in enumerate(pages, 1):
                    if not _has_page(project, upload.digest, number):
                        _add_page(project, upload, number, page.grey(), reader)
                        added += 1
                    advance(1)
    finally:
        if writer:
            project.run("UPDATE pages SET writer = ? WHERE file = ?", writer, upload.digest)
        _drop_if_unused(project, upload.digest)
    if not added:
        return f"{upload.name} is in the project already"
    return f"Added {upload.name}" + (f", {added:,} pages" if added > 1 else "")


def add_model(project: Project, upload: Upload) -> None:
    with under_own_name(upload.path, upload.name):
        as_model(upload.path)
    upload.path.replace(project.model_file(upload.digest))
    project.run("INSERT OR REPLACE INTO files VALUES (?, ?, 1)", upload.digest, upload.name)


def read_again(project: Project, page_ids: list[int], reader: str | None) -> None:
    with progress.task("Reading", len(page_ids)) as advance:
        for page_id in page_ids:
            page = find_page(project, page_id)
            grey = grey_page(project, page)
            layout = _lay_out(project, grey, find_ink(grey), reader)
            with project.transaction():
                store_layout(project, page_id, layout)
            if reader and not layout.is_rough:
                # Boxes that a person drew have had no say in the reading.
                edited = project.rows(
                    "SELECT glyphs.id FROM lines JOIN glyphs ON line = lines.id "
                    "WHERE page = ? AND glyphs.touched AND label IS NULL AND exact",
                    page_id,
                )
                guess_glyphs(project, load_model(project, reader), [row[0] for row in edited])
            advance(1)


def remove_page(project: Project, page_id: int) -> None:
    """Remove a page with its labels for good, and its file with its last page."""
    page = find_page(project, page_id)
    project.run("DELETE FROM pages WHERE id = ?", page_id)
    project.preview(page["file"], page["number"]).unlink(missing_ok=True)
    _drop_if_unused(project, page["file"])


def export_pages(project: Project, page_id: int | None, format: str, stream: BinaryIO) -> None:
    """Write one page, or all of them, as corrected."""
    pages = project.rows(
        "SELECT * FROM pages JOIN files ON digest = file WHERE coalesce(id = ?, 1) "
        "ORDER BY files.rowid, number",
        page_id,
    )
    if not pages:
        raise InputError("there is no page to export")
    readings = (
        Reading(name, (as_page(project, page) for page in own), project.original(digest))
        for (digest, name), own in groupby(pages, lambda page: (page["file"], page["name"]))
    )
    find_format(format).write(readings, stream)


def find_page(project: Project, page_id: int) -> sqlite3.Row:
    pages = project.rows("SELECT * FROM pages JOIN files ON digest = file WHERE id = ?", page_id)
    if not pages:
        raise InputError("that page is not in the project")
    return pages[0]


def grey_page(project: Project, page: sqlite3.Row) -> np.ndarray:
    original = project.original(page["file"])
    with under_own_name(original, page["name"]):
        return file_pages(original)[page["number"] - 1].grey()


def _has_page(project: Project, digest: str, number: int) -> bool:
    return bool(project.value("SELECT 1 FROM pages WHERE file = ? AND number = ?", digest, number))


def _add_page(
    project: Project, upload: Upload, number: int, grey: np.ndarray, reader: str | None
) -> None:
    ink = find_ink(grey)
    layout = _lay_out(project, grey, ink, reader)
    preview = Image.fromarray(grey)
    preview.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    # Photographed paper is often a dark grey, on which no coloured box would show.
    gain = min(250 / max(float(np.quantile(grey[::8, ::8], 0.95)), 1), _MOST_GAIN)
    preview = preview.point(lambda level: min(round(level * max(gain, 1)), 255))
    with replacing(project.preview(upload.digest, number)) as stream:
        preview.save(stream, "JPEG", quality=85)
    height, width = grey.shape
    with project.transaction():
        project.run("INSERT OR IGNORE INTO files VALUES (?, ?, 0)", upload.digest, upload.name)
        page_id = project.insert(
            "pages", file=upload.digest, number=number, width=width, height=height, scale=ink.factor
        )
        store_layout(project, page_id, layout)


def _lay_out(project: Project, grey: np.ndarray, ink: Ink, reader: str | None) -> Layout:
    if reader is None:
        return Layout.of(Segmentation(grey).page, ink, None)
    model = load_model(project, reader)
    page = read_page(grey, model, ReadOptions())
    return Layout.of(page, ink, reader, is_rough=not isinstance(model, GlyphModel))


def _drop_if_unused(project: Project, digest: str) -> None:
    if not project.value("SELECT 1 FROM pages WHERE file = ?", digest):
        project.run("DELETE FROM files WHERE digest = ? AND NOT is_model", digest)
        project.original(digest).unlink(missing_ok=True)
