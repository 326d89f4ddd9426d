"""glyphwise workbench"""

import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from glyphwise.cli.first_run import announce_compiling
from glyphwise.cli.terminal import note, say
from glyphwise.errors import GlyphwiseError


def workbench(
    project: Annotated[
        Path, typer.Argument(metavar="[PROJECT]", help="A project's folder, or a new folder.")
    ] = Path("glyphwise-project"),
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8765,
    browser: Annotated[bool, typer.Option(help="Open the page, if run from a terminal.")] = True,
) -> None:
    """Read pages, teach a model and review its doubts, in your browser."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise GlyphwiseError('the workbench needs an extra: pip install "glyphwise[workbench]"')
    import webbrowser

    from glyphwise.workbench.server import serve

    def on_ready(address: str, launcher: Path) -> None:
        say(address)
        note(f"Every edit is saved in {project} at once. Ctrl-C stops the workbench.")
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[launcher.as_uri()], daemon=True).start()

    announce_compiling()
    serve(project, port, on_ready)
