"""How well tables and turned pages are read.

Run `python benchmarks/grids.py DATA`, where DATA holds photos/grids and photos/sideways.
"""

import json
import sys
import time
from itertools import zip_longest
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from glyphwise.document import Page
from glyphwise.inputs import as_grey, find_images
from glyphwise.recognition.loading import as_model
from glyphwise.recognition.reading import read


def measure(data: Path) -> dict:
    """Give pooled character error rates without spaces, and seconds after decoding.

    Where a page has a table, its largest is scored alone, cell by cell: a value in the wrong cell
    is an error twice. Photos whose transcription has letters are read with `latin`.
    """
    return {name: _score(data / "photos" / name) for name in ("grids", "sideways")}


def _score(folder: Path) -> dict:
    photos, seconds = {}, 0.0
    for path in find_images(folder):
        truth, grey = path.with_suffix(".gt.txt").read_text("utf-8"), as_grey(path)
        model = as_model("latin" if any(map(str.isalpha, truth)) else "digits")
        start = time.perf_counter()
        (page,) = read(grey, model).pages
        seconds += time.perf_counter() - start
        photos[path.stem] = {
            "characters": len("".join(truth.split())),
            "errors": _errors(truth, page),
            "tables": [table.shape for table in page.tables],
            "rotation": page.rotation,
        }
    errors, characters = (sum(p[key] for p in photos.values()) for key in ("errors", "characters"))
    return {
        "pages": len(photos),
        "characters": characters,
        "cer_no_spaces": errors / characters,
        "seconds_a_page": seconds / len(photos),
        "by_photo": photos,
    }


def _errors(truth: str, page: Page) -> int:
    if not page.tables:
        return Levenshtein.distance("".join(truth.split()), "".join(page.text.split()))
    rows = max(page.tables, key=lambda table: len(table.cells)).rows
    # A transcription with no spaces has a character for each cell.
    wanted = [line.split() if " " in truth else list(line) for line in truth.splitlines()]
    width = max(map(len, wanted))
    # It leaves out empty cells: columns before the first value, and the start of a row of totals.
    wanted = [[""] * (width - len(row)) + row for row in wanted]
    return min(
        sum(
            Levenshtein.distance(value, "".join(text.split()))
            for values, texts in zip_longest(wanted, rows, fillvalue=[])
            for value, text in zip_longest([""] * margin + values, texts, fillvalue="")
        )
        for margin in range(max(len(rows[0]) - width, 0) + 1)
    )


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1])), indent=2))
