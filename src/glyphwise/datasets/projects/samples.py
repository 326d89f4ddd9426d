"""What a person has labelled in a project, as a data set. No guess gets in."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from glyphwise.datasets.assembly import assemble
from glyphwise.datasets.dataset import Dataset, Kind
from glyphwise.datasets.projects.crops import load_crops, pasted, turned, with_margin
from glyphwise.datasets.projects.project import DATABASE, Project
from glyphwise.datasets.source import Source
from glyphwise.errors import InputError


def load(source: Source) -> Dataset | None:
    """Load a project's folder or its database."""
    folder = source.path.parent if source.path.name == DATABASE else source.path
    if not (folder / DATABASE).is_file():
        return None
    with closing(Project(folder)) as project:
        kind = source.kind or main_kind(project)
        dataset = glyph_samples(project) if kind == "glyphs" else line_samples(project)
        typed = project.value("SELECT count(transcript) FROM lines")
    if not len(dataset):
        raise InputError(f"{folder}: the project has no labelled {kind} yet")
    if typed and kind == "glyphs" and not source.kind:
        reason = f"{typed:,} transcripts: they do not fit their glyphs; --kind lines takes them"
        return replace(dataset, skipped=(*dataset.skipped, reason))
    return dataset


def main_kind(project: Project) -> Kind:
    """Say whether more of a person's work went into glyphs or into transcripts."""
    typed = project.value("SELECT total(length(transcript)) FROM lines")
    named, rough = project.rows(
        "SELECT total(exact), total(NOT exact) FROM glyphs "
        "WHERE state = 'live' AND label IS NOT NULL"
    )[0]
    return "lines" if typed + rough > named else "glyphs"


def glyph_samples(project: Project) -> Dataset:
    """Give the labelled glyphs. Each one's source ends in "glyph" and its id."""
    rows = project.rows(
        "SELECT glyphs.id, label, writer, name, number FROM glyphs "
        "LEFT JOIN lines ON lines.id = line LEFT JOIN pages ON pages.id = page "
        "LEFT JOIN files ON digest = file "
        "WHERE state = 'live' AND label IS NOT NULL AND exact ORDER BY glyphs.id"
    )
    crops = load_crops(project, [row["id"] for row in rows])
    rows = [row for row in rows if row["id"] in crops]
    places = [f"{row['name']}, page {row['number']}" if row["name"] else "drawn" for row in rows]
    dataset = assemble(
        project.folder.resolve().name,
        [with_margin(crops[row["id"]]) for row in rows],
        [row["label"] for row in rows],
        [row["writer"] for row in rows],
        sources=[f"{place}, glyph {row['id']}" for place, row in zip(places, rows, strict=True)],
    )
    return replace(dataset, kind="glyphs")


def line_samples(project: Project) -> Dataset:
    """Give the lines that a person transcribed, or whose every glyph a person labelled."""
    from glyphwise.datasets.projects.lines import lines_of

    images: list[np.ndarray] = []
    texts, writers, sources = [], [], []
    for page in project.rows("SELECT * FROM pages JOIN files ON digest = file ORDER BY id"):
        for number, line in enumerate(lines_of(project, page), 1):
            if line.is_settled:
                image = pasted(project, [glyph["id"] for glyph in line.glyphs], page["scale"])
                images.append(with_margin(turned(image, page["rotation"])))
                texts.append(line.as_line().text)
                writers.append(page["writer"])
                sources.append(f"{page['name']}, page {page['number']}, line {number}")
    dataset = assemble(project.folder.resolve().name, images, texts, writers, sources=sources)
    return replace(dataset, kind="lines")
