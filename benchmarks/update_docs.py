"""Run the benchmarks that the manual quotes, and put their tables into it.

Run `python benchmarks/update_docs.py DATA [PAGE...]` on an idle machine. In a page, the lines
between `<!-- benchmarks/NAME.py DATA ARGUMENTS -->` and `<!-- end -->` become that script's output.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = r"<!-- ({}) -->\n.*?<!-- end -->"
ANY_COMMAND = r"benchmarks/[^\n]*?"


def update(page, command, data):
    """Give whether the benchmark ran. One that fails leaves its old table."""
    print(f"{page.name}: {command}", file=sys.stderr)
    words = [data if word == "DATA" else word for word in command.split()]
    run = subprocess.run([sys.executable, *words], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if run.returncode == 0:
        block = f"<!-- {command} -->\n\n{run.stdout.strip()}\n\n<!-- end -->"
        old = BLOCK.format(re.escape(command))
        page.write_text(re.sub(old, lambda _: block, page.read_text(), flags=re.DOTALL))
    return run.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("pages", type=Path, nargs="*", default=sorted(ROOT.glob("docs/*.md")))
    parser.add_argument("--only", default="", help="run the commands that hold this text")
    options = parser.parse_args()
    failed = [
        command
        for page in options.pages
        for command in re.findall(BLOCK.format(ANY_COMMAND), page.read_text(), re.DOTALL)
        if options.only in command and not update(page, command, options.data.resolve())
    ]
    sys.exit(f"Failed: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
