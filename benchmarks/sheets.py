"""Fill sample sheets with real glyphs, photograph them badly, and count what comes back.

python benchmarks/sheets.py DATA_FOLDER [--pages N] [--seed N]
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from measuring import row, table

from glyphwise.datasets import load_dataset
from glyphwise.errors import InputError
from glyphwise.exports.sample_sheet import write_sheets

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from filled_sheets import CORNERS, by_box, fill, hide, likeness, photograph, printed

CONDITIONS = {
    "Tilted 25°, curled 8 mm, 2,000 pixels, JPEG 60": {},
    "The same, upside down or sideways": {"turns": (180, 90, 270)},
    "The same, one marker hidden": {"hidden": True},
    "Tilted 40°, curled 15 mm, 3,000 pixels, one marker hidden": {
        "tilt": 40,
        "curl": 15,
        "side": 3000,
        "hidden": True,
    },
    "Tilted 15°, 1,600 pixels, JPEG 40": {"tilt": 15, "side": 1600, "quality": 40},
    "Tilted 15°, 1,200 pixels, JPEG 40": {"tilt": 15, "side": 1200, "quality": 40},
}
SAME_GLYPH = 0.8


def blank_pages(data, folder):
    """Give a printed page, its labels and their glyphs, for digits and for Devanagari."""
    for name, paper in (("mnist", "letter"), ("dhcd", "a4")):
        glyphs = load_dataset(data / "glyphs" / f"{name}.npz").test_part()
        labels = sorted(set(glyphs.labels.tolist()))[:12]
        write_sheets(labels, folder / "sheet.pdf", paper=paper, writers=["Asha"])
        glyphs_of = {label: glyphs.images[glyphs.labels == label] for label in labels}
        yield printed(folder / "sheet.pdf")[0], labels, glyphs_of


def trial(blank, number, rng, file, turns=(0,), hidden=False, **camera):
    page, labels, glyphs_of = blank[0].copy(), *blank[1:]
    written = fill(page, labels, glyphs_of, rng)
    if hidden:
        hide(page, *CORNERS[number // 2 % 4])
    file.write_bytes(photograph(page, rng, turn=turns[number % len(turns)], **camera))
    count, start = Counter(written=len(written)), time.process_time()
    try:
        samples = load_dataset(file)
    except InputError as error:
        print(error, file=sys.stderr)
        return count
    count["seconds"] = time.process_time() - start
    for (_, line, column), index in by_box(samples).items():
        glyph = written.get((line, column))
        is_right = (
            glyph is not None
            and (samples.labels[index], samples.writers[index]) == (labels[line], "Asha")
            and likeness(samples.images[index], glyph) > SAME_GLYPH
        )
        count["right" if is_right else "wrong"] += 1
    return count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=8, help="for each condition")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    rng = np.random.default_rng(options.seed)
    table("Photo", "Written", "Given back", "Wrong", "CPU a page")
    with tempfile.TemporaryDirectory() as folder:
        blanks, file = list(blank_pages(options.data, Path(folder))), Path(folder, "photo.jpg")
        for name, condition in CONDITIONS.items():
            total = Counter()
            for number in range(options.pages):
                total.update(trial(blanks[number % 2], number, rng, file, **condition))
            share, seconds = total["right"] / total["written"], total["seconds"] / options.pages
            row(name, total["written"], f"{share:.1%}", total["wrong"], f"{seconds:.2f} s")


if __name__ == "__main__":
    main()
