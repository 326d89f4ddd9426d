"""The loop behind Teach: group what has no label, train on what has, and guess the rest."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from glyphwise import progress
from glyphwise.datasets.projects.crops import load_crops, with_margin
from glyphwise.datasets.projects.project import Project
from glyphwise.datasets.projects.samples import glyph_samples, main_kind
from glyphwise.errors import InputError
from glyphwise.imaging.tiles import TILE, ink_tiles
from glyphwise.modelfile import save_part
from glyphwise.recognition.glyphs.grouping import group_by_shape
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.glyphs.training import choose_recipe, train_glyph_model
from glyphwise.workbench.models import GLYPH_MODEL, choose_base, list_models, load_model

# So many rows are written at a time, so that no click waits long for the database.
_BATCH = 1000
_FEWEST_GROUPS = 3
_WAITING = "state = 'live' AND label IS NULL AND exact"


def retrain(project: Project) -> str:
    """Train the project's glyph model on all that a person has labelled, and save it."""
    start, last_edit = time.perf_counter(), last_edit_of(project)
    samples = glyph_samples(project)
    labels = set(samples.labels.tolist())
    earlier = project.value("SELECT base FROM trainings ORDER BY id DESC")
    base_key, base = choose_base(project, GlyphModel, labels, earlier)
    if not labels and main_kind(project) == "lines":
        raise InputError("only whole lines are labelled; under Teach, train a line reader")
    if len(labels) < (1 if base else 2):
        raise InputError("name at least two different glyphs first")
    ids = [int(source.rpartition(" ")[2]) for source in samples.sources]
    by_writer = samples.writers is not None and len(set(samples.writers.tolist()) - {""}) > 1
    model, report = train_glyph_model(
        *(samples.images, samples.labels, choose_recipe(base)),
        groups=samples.groups if by_writer else _shape_groups(project, ids, samples.labels),
        base=base,
        name=samples.name,
    )
    estimate = report.estimate and replace(report.estimate, by_writer=by_writer)
    model = replace(model, card=replace(model.card, estimate=estimate))
    save_part(model, project.model_file(GLYPH_MODEL))
    low, high = estimate.interval if estimate else (None, None)
    with project.transaction():
        project.insert(
            "trainings",
            **{"samples": len(samples), "classes": len(model.labels), "base": base_key},
            **{"accuracy": estimate and estimate.accuracy, "low": low, "high": high},
            last_edit=last_edit,
        )
        # A labelled glyph's guess is a second opinion, which shows where it differs.
        project.run("UPDATE glyphs SET guess = label WHERE state = 'live' AND guess != label")
        for position, _, looks_like in report.suspects:
            project.update("glyphs", ids[position], guess=looks_like, confidence=0.0)
    return f"Trained on {len(samples):,} glyphs in {time.perf_counter() - start:.1f} s"


def _shape_groups(project: Project, ids: list[int], labels: np.ndarray) -> list[str]:
    """Have groups held out whole: their glyphs are so alike that any one gives the rest away.

    A class with few groups could hardly be tested so, and is held out glyph by glyph.
    """
    shapes = dict(map(tuple, project.rows("SELECT id, shape FROM glyphs WHERE label IS NOT NULL")))
    pairs = [
        (label, shapes.get(glyph) or f"#{glyph}") for label, glyph in zip(labels, ids, strict=True)
    ]
    counts = Counter(label for label, _ in set(pairs))
    return [
        f"{shape}" if counts[label] >= _FEWEST_GROUPS else f"#{glyph}"
        for (label, shape), glyph in zip(pairs, ids, strict=True)
    ]


def last_edit_of(project: Project) -> int:
    return project.value("SELECT max(id) FROM edits") or 0


def guess_waiting(project: Project, *, only_new: bool = False) -> None:
    """Have the project's model guess the glyphs that no model has read as part of a page."""
    if GLYPH_MODEL not in list_models(project):
        return
    waiting = _ids(
        project,
        "JOIN lines ON lines.id = line JOIN pages ON pages.id = page "
        f"WHERE {_WAITING} AND (guess IS NULL OR reader IS NULL AND NOT ?)",
        only_new,
    )
    guess_glyphs(project, load_model(project, GLYPH_MODEL), waiting)


def _ids(project: Project, clauses: str, *values: object) -> list[int]:
    """List glyphs through one row, since fetching a row for each would keep clicks waiting."""
    query = f"SELECT json_group_array(glyphs.id) FROM glyphs {clauses}"
    return json.loads(project.value(query, *values))


def outdated_pages(project: Project) -> list[int]:
    """List the pages that were read by the project's model or its base, or taught from."""
    rows = project.rows(
        "SELECT id FROM pages WHERE reader IN (?, (SELECT base FROM trainings ORDER BY id DESC)) "
        "OR reader IS NOT NULL AND EXISTS (SELECT 1 FROM lines JOIN glyphs ON line = lines.id "
        "WHERE page = pages.id AND label IS NOT NULL AND exact) ORDER BY id DESC",
        GLYPH_MODEL,
    )
    return [row[0] for row in rows]


def guess_glyphs(project: Project, model: GlyphModel, glyphs: Sequence[int]) -> None:
    for found, crops in _batches(project, glyphs, "Guessing"):
        evidence = model.log_evidence([255 - crop for crop in crops])
        best, chances = evidence.argmax(axis=1).tolist(), np.exp(evidence.max(axis=1)).tolist()
        guesses = json.dumps(
            list(zip(found, (model.labels[i] for i in best), chances, strict=True))
        )
        # One statement, so that the database is held for no longer than the writing takes.
        project.run(
            "UPDATE glyphs SET guess = json_extract(value, '$[1]'), "
            "confidence = json_extract(value, '$[2]') "
            "FROM json_each(?) WHERE glyphs.id = json_extract(value, '$[0]')",
            guesses,
        )


def regroup(project: Project) -> None:
    """Group the glyphs that have no label afresh."""
    live, ids, tiles = "WHERE state = 'live' AND exact", [], [np.zeros((0, TILE, TILE), np.uint8)]
    named = _ids(project, f"{live} AND label IS NOT NULL")
    for found, crops in _batches(project, _ids(project, live), "Loading glyphs"):
        ids += found
        tiles.append(ink_tiles([255 - crop for crop in crops], is_ink=True))
    groups = group_by_shape(np.concatenate(tiles), np.isin(ids, named))
    # Old numbers and new ones are in the table together for a moment, so they must differ.
    first = int(project.setting("next_shape") or 0) - len(groups)
    project.set("next_shape", str(first))
    step = _BATCH // 10
    for start in range(0, len(groups), step):
        with project.transaction():
            for shape, members in enumerate(groups[start : start + step], first + start):
                for rank, member in enumerate(members.tolist()):
                    project.update("glyphs", ids[member], shape=shape, rank=rank)


def _batches(
    project: Project, glyphs: Sequence[int], description: str
) -> Iterator[tuple[list[int], list[np.ndarray]]]:
    with progress.task(description, len(glyphs)) as advance:
        for start in range(0, len(glyphs), _BATCH):
            if crops := load_crops(project, glyphs[start : start + _BATCH]):
                yield list(crops), [with_margin(crop) for crop in crops.values()]
            advance(_BATCH)
