"""Requests that carry a person's edits."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from glyphwise.document import Box
from glyphwise.workbench import boxing, edits, history, pages
from glyphwise.workbench.bench import TheBench
from glyphwise.workbench.routes import Id

router = APIRouter(prefix="/api")

Glyphs = Annotated[list[Id], Body(embed=True, min_length=1, max_length=1000)]
Strays = Annotated[list[Id], Body(embed=True, default_factory=list, max_length=1000)]
Text = Annotated[str, Body(embed=True)]


@router.post("/name")
def name(bench: TheBench, glyphs: Glyphs, label: Text, strays: Strays) -> None:
    edits.name_glyphs(bench.project, glyphs, label, strays)


@router.post("/rename")
def rename(bench: TheBench, label: Text, new: Text) -> None:
    edits.rename(bench.project, label, new)


@router.post("/unname")
def unname(bench: TheBench, glyphs: Glyphs) -> None:
    edits.unname(bench.project, glyphs)


@router.post("/discard")
def discard(bench: TheBench, glyphs: Glyphs, strays: Strays) -> None:
    edits.discard(bench.project, glyphs, strays)


@router.post("/glyphs/{glyph}/split")
def split(
    bench: TheBench, glyph: Id, at: Annotated[float | None, Body(embed=True, ge=0, le=1)] = None
) -> list[int]:
    return boxing.split(bench.project, glyph, at)


@router.post("/merge")
def merge(bench: TheBench, glyphs: Glyphs) -> list[int]:
    return boxing.merge(bench.project, glyphs)


@router.post("/pages/{page}/box")
def add_box(
    bench: TheBench, page: Id, box: Annotated[tuple[Id, Id, Id, Id], Body(embed=True)]
) -> list[int]:
    return boxing.add_box(bench.project, page, Box(*box))


@router.post("/lines/{line}")
def transcribe(bench: TheBench, line: Id, text: Text) -> dict[str, int]:
    labelled, count = edits.transcribe(bench.project, line, text)
    return {"labelled": labelled, "glyphs": count}


@router.post("/lines/{line}/empty")
def empty_line(bench: TheBench, line: Id) -> None:
    edits.empty_line(bench.project, line)


@router.post("/pages/{page}/cells/{cell}")
def fill_cell(bench: TheBench, page: Id, cell: Id, text: Text) -> None:
    boxing.fill_cell(bench.project, page, cell, text)


@router.post("/undo")
def undo(bench: TheBench) -> dict[str, Any]:
    description, glyphs = history.undo(bench.project)
    return {"description": description, "glyphs": glyphs}


@router.post("/pages/{page}/writer")
def set_writer(bench: TheBench, page: Id, writer: Text) -> None:
    name = edits.clean_text(writer, "name", edits.LONGEST_LABEL) if writer.strip() else None
    bench.project.update("pages", pages.find_page(bench.project, page)["id"], writer=name)


@router.post("/pages/{page}/remove")
def remove_page(bench: TheBench, page: Id) -> None:
    pages.remove_page(bench.project, page)
