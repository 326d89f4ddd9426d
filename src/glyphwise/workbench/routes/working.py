"""Requests that start or stop work in the background."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Body

from glyphwise.workbench import hands
from glyphwise.workbench.bench import TheBench
from glyphwise.workbench.models import AUTOMATIC, NOTHING, load_model
from glyphwise.workbench.routes import Id

router = APIRouter(prefix="/api")


@router.post("/read")
def read_again(
    bench: TheBench,
    pages: Annotated[list[Id], Body()],
    model: Annotated[str | None, Body()] = None,
) -> None:
    bench.read_again(pages, model or None)


@router.post("/train")
def train(bench: TheBench) -> None:
    bench.retrain()


@router.post("/train-lines")
def train_lines(
    bench: TheBench, minutes: Annotated[float | None, Body(embed=True, gt=0, le=600)] = None
) -> None:
    bench.retrain_lines(minutes)


@router.post("/base")
def set_base(bench: TheBench, base: Annotated[str, Body(embed=True)]) -> None:
    if base not in (AUTOMATIC, NOTHING):
        load_model(bench.project, base)
    bench.project.set("base", base)


@router.post("/regroup")
def regroup(bench: TheBench) -> None:
    bench.regroup()


@router.post("/enrol")
def enrol(bench: TheBench) -> None:
    bench.jobs.add_last("Enrolling writers", partial(hands.enrol, bench.project))


@router.post("/cancel")
async def cancel(bench: TheBench) -> None:
    bench.jobs.cancel()
