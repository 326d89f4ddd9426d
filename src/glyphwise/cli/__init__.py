"""The command line: parse, call the library, show.

Each command imports the library inside its function, so that `--help` loads none of it.
"""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from glyphwise import __version__, progress
from glyphwise.cli import (
    compare,
    evaluate,
    features,
    info,
    read,
    reproduce,
    segment,
    sheet,
    train,
    workbench,
    writers,
)
from glyphwise.cli.terminal import UsageFault, complain, show_task
from glyphwise.errors import GlyphwiseError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(read.read)
app.command()(segment.segment)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(info.info)
app.command()(features.features)
app.command()(compare.compare)
app.command()(reproduce.reproduce)
app.add_typer(writers.app, name="writers")
app.command()(sheet.sheet)
app.command()(workbench.workbench)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"glyphwise {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Teach it any handwriting in seconds on a laptop, then read pages with it."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command, and exit with 0 if all was done, 1 if an input failed, 2 if misused."""
    # Most of a short run's objects come from imports, and are not worth searching for garbage.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with progress.shown_by(show_task):
            app(arguments, prog_name="glyphwise")
    except GlyphwiseError as error:
        complain(error)
        sys.exit(2 if isinstance(error, UsageFault) else 1)
    except MemoryError:
        complain("there is not enough memory for this job")
        sys.exit(1)
