"""Requests whose body is a file. Its name is only ever shown: it is stored under its hash."""

import hashlib
import os
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Depends, Request
from starlette.concurrency import run_in_threadpool

from glyphwise.inputs import as_grey, read_pages
from glyphwise.workbench import drawings, edits, hands, pages
from glyphwise.workbench.bench import TheBench
from glyphwise.workbench.guards import UPLOADS
from glyphwise.workbench.models import load_model
from glyphwise.workbench.pages import Upload, under_own_name

router = APIRouter(prefix=UPLOADS.rstrip("/"))

_LONGEST_NAME = 255


async def _received(
    request: Request, bench: TheBench, name: str = "drawing"
) -> AsyncIterator[Upload]:
    name = edits.clean_text(name, "file name", _LONGEST_NAME, holes=True)
    (handle, path), digest = tempfile.mkstemp(dir=bench.scratch), hashlib.sha256()
    try:
        with os.fdopen(handle, "wb") as stream:
            async for chunk in request.stream():
                stream.write(chunk)
                digest.update(chunk)
            stream.flush()
            await run_in_threadpool(os.fsync, handle)
        yield Upload(Path(path), digest.hexdigest(), name)
    finally:
        Path(path).unlink(missing_ok=True)


Received = Annotated[Upload, Depends(_received)]


@router.post("/pages")
def add_pages(bench: TheBench, upload: Received, model: str = "", writer: str = "") -> None:
    if model:
        load_model(bench.project, model)
    name = edits.clean_text(writer, "name", edits.LONGEST_LABEL) if writer else None
    waiting = upload.path.rename(upload.path.with_suffix(".waiting"))
    bench.add_file(upload._replace(path=waiting), model or None, name)


@router.post("/model")
def add_model(bench: TheBench, upload: Received) -> str:
    pages.add_model(bench.project, upload)
    return upload.digest


@router.post("/try")
def try_drawing(bench: TheBench, upload: Received, model: str) -> dict[str, Any]:
    return drawings.try_model(_drawing(upload), load_model(bench.project, model))


@router.post("/sample")
def add_sample(bench: TheBench, upload: Received, label: str) -> None:
    edits.add_sample(bench.project, _drawing(upload), label)


@router.post("/identify")
def identify(bench: TheBench, upload: Received) -> dict[str, Any]:
    with under_own_name(upload.path, upload.name):
        return hands.identify(bench.project, read_pages(upload.path))


def _drawing(upload: Upload) -> np.ndarray:
    with under_own_name(upload.path, upload.name):
        return as_grey(upload.path)
