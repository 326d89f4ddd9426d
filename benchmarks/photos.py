"""How well the bundled models read photos and composed pages, and how well they flag faults.

Run `python benchmarks/photos.py DATA`, where DATA holds photos/ and glyphs/mnist.npz.
Add `train` to compose the pages from training digits, as tuning must.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphwise.document import Document
from glyphwise.inputs import as_grey, find_images
from glyphwise.recognition.loading import as_model
from glyphwise.recognition.reading import read

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from composing import photograph, random_amount, random_numbers, write

PAGES_A_CAMERA, STRINGS = 5, 500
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

Pages = list[tuple[np.ndarray, str]]


def photos(folder: Path) -> Pages:
    paths = find_images(folder)
    return [(as_grey(path), path.with_suffix(".gt.txt").read_text("utf-8")) for path in paths]


def mnist(data: Path, split: str) -> tuple[np.ndarray, np.ndarray]:
    with np.load(data / "glyphs" / "mnist.npz") as arrays:
        chosen = arrays["split"] == split
        return arrays["images"][chosen], arrays["labels"][chosen].astype(str)


def composed(samples: tuple[np.ndarray, np.ndarray]) -> dict[str, Pages]:
    rng = np.random.default_rng(0)

    def compose(text, gap, **camera):
        return photograph(write(text, samples, rng, gap=gap, indent=1), rng, **camera), text

    return {
        "Pages of numbers, ten cameras": [
            compose(random_numbers(rng, 5), 0.3, **camera) for camera in CAMERAS * PAGES_A_CAMERA
        ],
        "Five digits that touch": [
            compose(f"{rng.integers(100_000):05}", None, noise=4) for _ in range(STRINGS)
        ],
        "Numbers with marks": [
            compose(random_amount(rng), rng.uniform(0.08, 0.35), noise=4) for _ in range(STRINGS)
        ],
    }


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


def row(name: str, model: str, counts: Counter) -> str:
    cells = [
        name,
        f"`{model}`",
        f"{counts['characters']:,}",
        f"{counts['wrong'] / counts['characters']:.2%}",
        f"{counts['exact']} of {counts['pages']}",
        f"{counts['caught']} of {counts['wrong']}",
        f"{counts['alarms'] / counts['right']:.1%}",
    ]
    return f"| {' | '.join(cells)} |"


def main(data: Path, split: str = "test") -> None:
    samples = mnist(data, split)
    sets = [
        ("Photos of digits", "digits", photos(data / "photos" / "digits")),
        ("Photos of capitals", "latin", photos(data / "photos" / "capitals")),
        *((name, "digits", pages) for name, pages in composed(samples).items()),
    ]
    print("| Pages | Model | Characters | CER | Exact | Faults flagged | Right ones flagged |")
    print("|---|---|---|---|---|---|---|")
    for name, model, pages in sets:
        print(row(name, model, score(pages, model)), flush=True)
    model = as_model("digits")
    accuracy = np.mean(np.array(model.labels)[model.best(samples[0])[0]] == samples[1])
    print(f"\n`digits` on MNIST's {len(samples[1]):,} {split} digits, one by one: {accuracy:.2%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
