"""Write docs/commands.md from the command line's own help. A test keeps the two in step."""

import re
from pathlib import Path

from typer.main import get_command

from glyphwise.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
OPENING = """# Commands

Results go to standard output; notes, doubts and progress go to standard error. The exit code is 0
if all was done, 1 if some input failed (the rest were still done), and 2 for wrong usage.

`OMP_NUM_THREADS` limits the cores that are used. Compiled code is kept beside the package or, if
that is read-only, in the user's cache folder; `NUMBA_CACHE_DIR` names another place.

`scripts/write_reference.py` writes this page from what `--help` prints.
"""


def row(words, meaning):
    words = re.sub(r" <(list\[\w+\]|str|path)>", "", words)
    cells = (" ".join(cell.replace("|", "\\|").split()) for cell in (f"`{words}`", meaning))
    return f"| {' | '.join(cells)} |"


def sections(command, name):
    if hasattr(command, "commands"):
        for word, inner in command.commands.items():
            yield from sections(inner, f"{name} {word}")
        return
    context = command.context_class(command, info_name=name)
    arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
    usage = " ".join([name, *arguments])
    records = filter(None, (each.get_help_record(context) for each in command.params))
    table = "\n".join(row(*record) for record in records)
    heading = f"## {name.removeprefix('glyphwise ')}\n\n{command.help}\n\n```\n{usage}\n```"
    yield f"{heading}\n\n| Argument | Meaning |\n|---|---|\n{table}\n"


def reference():
    return "\n".join([OPENING, *sections(get_command(app), "glyphwise")])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
