"""Results go to standard output; notes, faults and progress go to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from glyphwise.errors import GlyphwiseError, InputError
from glyphwise.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress


class UsageFault(GlyphwiseError):
    """A fault in the options, rather than in the files that they name."""


@contextmanager
def checking_options() -> Iterator[None]:
    """Treat what the library refuses in this block as wrong usage."""
    try:
        yield
    except InputError as error:
        raise UsageFault(str(error)) from error


def say(result: str) -> None:
    print(printable(result), flush=True)


def note(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)


def complain(fault: object) -> None:
    note(f"glyphwise: {fault}")


def printable(text: str) -> str:
    """Keep a file name or label from breaking the line, or sending codes to the terminal."""
    return "".join(
        repr(char)[1:-1] if char < " " or "\x7f" <= char < "\xa0" else char for char in text
    )


@contextmanager
def show_task(description: str, total: int | None) -> Iterator[Advance]:
    """Draw a bar while a task runs, if it has several steps and a person is watching."""
    if total == 1 or not sys.stderr.isatty():
        yield lambda steps: None
        return
    bars = _bars()
    task = bars.add_task(description, total=total)
    bars.start()
    try:
        yield lambda steps: bars.advance(task, steps)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


@contextmanager
def clear_of_bars() -> Iterator[None]:
    """Take the bars off the terminal while results are written to it."""
    shown = sys.stdout.isatty() and _bars.cache_info().currsize and _bars().tasks
    if shown:
        _bars().stop()
    yield
    if shown:
        _bars().start()


@cache
def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
