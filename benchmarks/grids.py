"""How well tables, turned pages and hard photos are read.

Run `python benchmarks/grids.py DATA [photos|composed]`, where DATA holds photos/ and glyphs/.
"""

import sys
import time
from itertools import zip_longest
from pathlib import Path

import numpy as np
from measuring import row, table, timed
from rapidfuzz.distance import Levenshtein

from glyphwise.document import Page
from glyphwise.exports import Reading
from glyphwise.exports.sheet_rows import sheet_rows
from glyphwise.inputs import as_grey, find_images
from glyphwise.recognition.loading import as_model
from glyphwise.recognition.reading import read

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from hard_pages import BLANKS, HEADING, TABLES, TEXTS

PAGES_A_KIND = 12


def photos(data: Path) -> None:
    """Photos whose transcription has letters are read with `latin`."""
    table("Photos", "Pages", "Characters", "CER", "Seconds a page")
    for name in ("grids", "sideways"):
        scores = []
        for path in find_images(data / "photos" / name):
            truth, grey = path.with_suffix(".gt.txt").read_text("utf-8"), as_grey(path)
            model = as_model("latin" if any(map(str.isalpha, truth)) else "digits")
            document, seconds = timed(read, grey, model, repeats=3, clock=time.process_time)
            scores.append((len(bare(truth)), errors(truth, document.pages[0]), seconds))
            print(path.name, *scores[-1], file=sys.stderr)
        characters, wrong, seconds = np.mean(scores, axis=0)
        count = round(characters * len(scores))
        row(f"`{name}`", len(scores), count, f"{wrong / characters:.1%}", f"{seconds:.2f}")


def bare(text: str) -> str:
    return "".join(text.split())


def errors(truth: str, page: Page) -> int:
    """Score a page's largest table alone, cell by cell: a value in the wrong cell counts twice."""
    if not page.tables:
        return Levenshtein.distance(bare(truth), bare(page.text))
    rows = max(page.tables, key=lambda table: len(table.cells)).rows
    # A transcription with no spaces has a character for each cell.
    wanted = [line.split() if " " in truth else list(line) for line in truth.splitlines()]
    width = max(map(len, wanted))
    # It leaves out empty cells: columns before the first value, and the start of a row of totals.
    wanted = [[""] * (width - len(row)) + row for row in wanted]
    return min(
        sum(
            Levenshtein.distance(value, bare(text))
            for values, texts in zip_longest(wanted, rows, fillvalue=[])
            for value, text in zip_longest([""] * margin + values, texts, fillvalue="")
        )
        for margin in range(max(len(rows[0]) - width, 0) + 1)
    )


def composed(data: Path) -> None:
    with np.load(data / "glyphs" / "mnist.npz") as arrays:
        chosen = arrays["split"] == "test"
        samples = arrays["images"][chosen], arrays["labels"][chosen].astype(str)
    model = as_model("digits")

    rng, every_cell = np.random.default_rng(0), []

    def made(make):
        return [make(samples, rng) for _ in range(PAGES_A_KIND)]

    table("Table", "Cells", "Right", "Wrong ones flagged", "Right values flagged")
    for kind, make in TABLES.items():
        cells = [cell for photo, rows in made(make) for cell in _cells(read(photo, model), rows)]
        _show(kind, cells)
        every_cell += cells
    _show("All", every_cell)

    table("Lines of numbers", "Characters", "CER")
    for kind, make in TEXTS.items():
        pairs = [(bare(text), bare(read(photo, model).text)) for photo, text in made(make)]
        count = sum(len(truth) for truth, _ in pairs)
        row(kind, count, f"{sum(Levenshtein.distance(*pair) for pair in pairs) / count:.1%}")

    blanks = [read(photo, model).text for make in BLANKS.values() for photo in made(make)]
    print(f"\nBlank pages that gave no text: {blanks.count('')} of {len(blanks)}.")


def _show(kind, cells):
    right, flagged, filled = np.array(cells).T
    caught = f"{np.sum(~right & flagged)} of {np.sum(~right)}"
    row(
        kind,
        f"{len(cells):,}",
        f"{right.mean():.1%}",
        caught,
        f"{flagged[right & filled].mean():.1%}",
    )


def _cells(document, values):
    """Tell for each cell of the spreadsheet whether it is right, is flagged, and has a value."""
    rows = list(sheet_rows([Reading(None, document.pages)]))
    # A mark sheet's heading follows its table, and is no cell.
    rows = [each for each in rows if "".join(each.texts) != HEADING]
    for wanted, found in zip_longest(values, rows):
        texts, doubtful = (found.texts, found.doubtful) if found else ([], [])
        for column, (value, text) in enumerate(zip_longest(wanted or [], texts)):
            if value is not None or text:
                yield (value or "") == (text or ""), column in doubtful, bool(value)


if __name__ == "__main__":
    for part in sys.argv[2:] or ("photos", "composed"):
        {"photos": photos, "composed": composed}[part](Path(sys.argv[1]))
