"""Enrol the writers that a project's pages are marked with, and identify an unknown hand."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any

import numpy as np

from glyphwise import progress
from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.projects.project import Project
from glyphwise.errors import InputError
from glyphwise.workbench.models import WRITER_MODEL
from glyphwise.workbench.pages import grey_page

_CANDIDATES = 8


def enrol(project: Project) -> str:
    """Learn every marked page's hand afresh, and save the model."""
    from glyphwise.writers.identifier import WriterIdentifier

    pages = _marked(project)
    names = [page["writer"] for page in pages]
    if len(set(names)) < 2:
        raise InputError("mark the pages of at least two writers first")
    check_fits("the marked pages", sum(page["width"] * page["height"] for page in pages))
    images = []
    with progress.task("Loading pages", len(pages)) as advance:
        for page in pages:
            images.append(grey_page(project, page))
            advance(1)
    WriterIdentifier().fit(images, names).save(project.model_file(WRITER_MODEL))
    project.set("enrolled", _roll(pages))
    return f"Enrolled {len(set(names)):,} writers from {len(pages):,} pages"


def is_enrolled(project: Project) -> bool:
    """Whether the saved model knows just the pages and names that are marked now."""
    is_saved = project.model_file(WRITER_MODEL).exists()
    return is_saved and project.setting("enrolled") == _roll(_marked(project))


def identify(project: Project, pages: Iterable[np.ndarray]) -> dict[str, Any]:
    """Rank the enrolled writers for some pages by one hand."""
    from glyphwise.writers.identifier import WriterIdentifier

    if not is_enrolled(project):
        raise InputError("enrol the marked pages first")
    images, held = [], 0
    for page in pages:
        check_fits("the file", held := held + page.size)
        images.append(page)
    writers = WriterIdentifier.load(project.model_file(WRITER_MODEL))
    return writers.identify(images).to_dict(_CANDIDATES)


def _marked(project: Project) -> list[sqlite3.Row]:
    return project.rows(
        "SELECT * FROM pages JOIN files ON digest = file WHERE writer IS NOT NULL ORDER BY id"
    )


def _roll(pages: list[sqlite3.Row]) -> str:
    return json.dumps([(page["id"], page["writer"]) for page in pages])
