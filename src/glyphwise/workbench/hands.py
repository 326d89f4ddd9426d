"""Enrol the writers that a project's pages are marked with, and identify an unknown hand."""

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

    pages = project.rows("SELECT * FROM pages JOIN files ON digest = file WHERE writer IS NOT NULL")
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
    return f"Enrolled {len(set(names)):,} writers from {len(pages):,} pages"


def identify(project: Project, pages: Iterable[np.ndarray]) -> dict[str, Any]:
    """Rank the enrolled writers for some pages by one hand."""
    from glyphwise.writers.identifier import WriterIdentifier

    if not (path := project.model_file(WRITER_MODEL)).exists():
        raise InputError("enrol some writers first")
    images, held = [], 0
    for page in pages:
        check_fits("the file", held := held + page.size)
        images.append(page)
    return WriterIdentifier.load(path).identify(images).to_dict(_CANDIDATES)
