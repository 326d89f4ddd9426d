"""Requests that change nothing."""

import os
import tempfile
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, JSONResponse
from starlette.background import BackgroundTask

from glyphwise.errors import InputError
from glyphwise.exports import find_format
from glyphwise.workbench import listings, pages
from glyphwise.workbench.bench import TheBench
from glyphwise.workbench.models import GLYPH_MODEL, LINE_MODEL, WRITER_MODEL
from glyphwise.workbench.routes import Id

router = APIRouter(prefix="/api")


@router.get("/overview")
def overview(bench: TheBench) -> JSONResponse:
    # The jobs come first, so that the rest is never older than they say.
    return JSONResponse({"jobs": bench.jobs.summaries(), **listings.overview(bench.project)})


@router.get("/jobs")
async def jobs(bench: TheBench) -> list[dict[str, Any]]:
    return bench.jobs.summaries()


@router.get("/pages/{page}")
def page(bench: TheBench, page: Id) -> JSONResponse:
    return JSONResponse(listings.page_listing(bench.project, page))


@router.get("/pages/{page}/image")
def page_image(bench: TheBench, page: Id) -> FileResponse:
    row = pages.find_page(bench.project, page)
    return _file(bench.project.preview(row["file"], row["number"]), "the page's picture")


@router.get("/glyphs/{glyph}")
def glyph(bench: TheBench, glyph: Id) -> JSONResponse:
    return JSONResponse(listings.glyph_listing(bench.project, glyph))


@router.get("/groups")
def groups(
    bench: TheBench, after: Annotated[int | None, Query(gt=-(2**53), lt=2**53)] = None
) -> JSONResponse:
    return JSONResponse(listings.groups(bench.project, after))


@router.get("/samples")
def samples(bench: TheBench, label: str, start: Id = 0) -> JSONResponse:
    return JSONResponse(listings.samples(bench.project, label, start))


@router.get("/doubts")
def doubts(bench: TheBench, start: Id = 0) -> JSONResponse:
    return JSONResponse(listings.doubts(bench.project, start))


@router.get("/export")
def export(bench: TheBench, format: str, page: Id | None = None) -> FileResponse:
    project, suffix = bench.project, find_format(format).suffixes[0]
    name = project.folder.resolve().name
    if page is not None:
        row = pages.find_page(project, page)
        name = Path(row["name"]).stem + (f"-{row['number']}" if row["number"] > 1 else "")
    handle, path = tempfile.mkstemp(dir=bench.scratch)
    with os.fdopen(handle, "wb") as stream:
        pages.export_pages(project, page, format, stream)
    return FileResponse(
        path,
        media_type="application/octet-stream",
        filename=name + suffix,
        background=BackgroundTask(Path(path).unlink),
    )


@router.get("/models/{key}")
def model_file(bench: TheBench, key: str) -> FileResponse:
    if key not in (GLYPH_MODEL, LINE_MODEL, WRITER_MODEL):
        raise InputError("only the project's own models can be downloaded")
    name = bench.project.folder.resolve().name + key.removeprefix(GLYPH_MODEL)
    return _file(bench.project.model_file(key), "that model", f"{name}.gw")


def _file(path: Path, what: str, name: str | None = None) -> FileResponse:
    if path.is_symlink() or not path.is_file():
        raise InputError(f"the project does not have {what}")
    return FileResponse(path, filename=name)
