"""How well the bundled models read photos and composed pages, and how well they flag faults.

Run `python benchmarks/photos.py DATA`, where DATA holds photos/ and glyphs/. RapidOCR and Tesseract
then read the same photos; `python benchmarks/readers.py --help` says how to install them.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from measuring import row, table
from rapidfuzz.distance import Levenshtein
from readers import compare_readers, show_readers

from glyphwise.document import Document
from glyphwise.inputs import as_grey, find_images
from glyphwise.recognition.loading import as_model
from glyphwise.recognition.reading import read

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from composing import photograph, random_amount, random_numbers, write

PAGES_A_CAMERA, STRINGS = 15, 1000
# EMNIST gives both cases of I, J, K, L, M, P and Y one label, though their shapes differ.
CAPITALS = list("ABCDEFGHNOQRSTUVWXZ")
CAMERAS = [
    {},
    {"scale": 0.25},
    {"scale": 3, "noise": 4},
    {"degrees": 15, "noise": 4},
    {"shadow": 0.5, "noise": 4},
    {"noise": 25},
    {"jpeg": 15, "noise": 4},
    {"blur": 2.5, "noise": 2},
    {"inverted": True, "shadow": 0.3, "noise": 4},
    {"desk": 40, "degrees": -5, "shadow": 0.3, "noise": 4},
]

Samples = tuple[np.ndarray, np.ndarray]
Pages = list[tuple[np.ndarray, str]]


def photos(folder: Path) -> Pages:
    paths = find_images(folder)
    return [(as_grey(path), path.with_suffix(".gt.txt").read_text("utf-8")) for path in paths]


def glyphs(path: Path, split: str) -> Samples:
    with np.load(path) as arrays:
        chosen = arrays["split"] == split
        return arrays["images"][chosen], arrays["labels"][chosen].astype(str)


def composed(folder: Path, split: str) -> list[tuple[str, str, Pages]]:
    """Give the name, the model and the pages of each set."""
    rng = np.random.default_rng(0)
    digits = glyphs(folder / "mnist.npz", split)
    letters = glyphs(folder / "emnist_letters.npz", split)

    def compose(text, gap, samples=digits, **camera):
        return photograph(write(text, samples, rng, gap=gap, indent=1), rng, **camera), text

    def words():
        return " ".join("".join(rng.choice(CAPITALS, rng.integers(2, 7))) for _ in range(3))

    pages = [compose(random_numbers(rng, 5), 0.3, **camera) for camera in CAMERAS * PAGES_A_CAMERA]
    touching = [compose(f"{rng.integers(100_000):05}", None, noise=4) for _ in range(STRINGS)]
    marked = [compose(random_amount(rng), rng.uniform(0.08, 0.35), noise=4) for _ in range(STRINGS)]
    capitals = [
        compose("\n".join(words() for _ in range(5)), 0.2, letters, **camera)
        for camera in CAMERAS * (PAGES_A_CAMERA // 3)
    ]
    return [
        ("Pages of numbers", "digits", pages),
        ("Five digits that touch", "digits", touching),
        ("Numbers with marks", "digits", marked),
        ("Pages of capitals", "latin", capitals),
    ]


def tally(document: Document, truth: str) -> Counter:
    """Count a page's characters, without spaces, by whether they are right and are flagged.

    A missing character is flagged if a glyph beside its place is doubtful, or if the line there
    has unread ink.
    """
    lines = [line for page in document.pages for line in page.lines]
    found = [(glyph, line) for line in lines for glyph in line.glyphs]
    text, truth = [glyph.text for glyph, _ in found], list("".join(truth.split()))
    counts, right = (
        Counter(characters=len(truth), pages=1, exact=int(text == truth)),
        dict(enumerate(found)),
    )
    for edit in Levenshtein.editops(text, truth):
        at = edit.src_pos
        if edit.tag == "insert":
            beside = found[max(at - 1, 0) : at + 1]
            flagged = any(glyph.doubtful or line.unread for glyph, line in beside)
        else:
            flagged = right.pop(at)[0].doubtful
        counts.update(wrong=1, caught=int(flagged))
    counts.update(right=len(right), alarms=sum(glyph.doubtful for glyph, _ in right.values()))
    return counts


def score(pages: Pages, model: str) -> Counter:
    return sum((tally(read(grey, model), truth) for grey, truth in pages), Counter())


def show(name: str, model: str, counts: Counter) -> None:
    row(
        name,
        model and f"`{model}`",
        f"{counts['characters']:,}",
        f"{counts['wrong'] / counts['characters']:.2%}",
        f"{counts['exact']} of {counts['pages']}",
        f"{counts['caught']} of {counts['wrong']}",
        f"{counts['alarms'] / counts['right']:.1%}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--split", default="test", choices=["test", "train"], help="tune on train")
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    data, total = options.data, Counter()
    table("Pages", "Model", "Characters", "CER", "Exact", "Faults flagged", "Right ones flagged")
    for name, model, pages in [
        ("Photos of digits", "digits", photos(data / "photos" / "digits")),
        ("Photos of capitals", "latin", photos(data / "photos" / "capitals")),
        *composed(data / "glyphs", options.split),
    ]:
        counts = score(pages, model)
        show(name, model, counts)
        total += counts
    show("All", "", total)

    images, labels = glyphs(data / "glyphs" / "mnist.npz", options.split)
    model = as_model("digits")
    accuracy = np.mean(np.array(model.labels)[model.best(images)[0]] == labels)
    print(f"\n`digits` on MNIST's {len(labels):,} {options.split} digits alone: {accuracy:.2%}\n")
    if not options.no_peers:
        show_readers(compare_readers(data))


if __name__ == "__main__":
    main()
