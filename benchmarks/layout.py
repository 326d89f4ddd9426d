"""How well lines are found, scans binarised beside doxapy, and words cut at their headline.

Run `python benchmarks/layout.py DATA [lines|binarising|headlines]`, where DATA holds pages/,
photos/ and glyphs/dhcd.npz. Seconds are those of the processor, after decoding.
"""

import sys
import time
from functools import partial
from pathlib import Path

import doxapy
import numpy as np
from measuring import row, table, timed
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from glyphwise import GlyphRecognizer
from glyphwise.datasets.layout_xml import read_truth
from glyphwise.imaging.masks import ink_mask
from glyphwise.inputs import as_grey, find_images
from glyphwise.recognition.reading import read
from glyphwise.recognition.segmenting import segment

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from composing import photograph
from headlines import hang

DHCD_SAMPLES, COMPOSED_LINES = 6900, 40


def lines(data: Path) -> None:
    """Match found lines one to one with the boxes around the true outlines, at IoU 0.5."""
    counts = []
    for path in sorted((data / "pages" / "layout").glob("*.jpg")):
        document, seconds = timed(segment, as_grey(path), clock=time.process_time)
        found = np.array([line.box for line in document.pages[0].lines]).reshape(-1, 4)
        outlines = [line.outline for line in read_truth(path.with_suffix(".xml")).lines]
        true = np.array([[*outline.min(axis=0), *outline.max(axis=0)] for outline in outlines])
        alike = _overlaps(found, true) >= 0.5
        matched = alike[linear_sum_assignment(alike, maximize=True)].sum()
        counts.append((matched, len(found), len(true), seconds))
    matched, found, true, _ = np.sum(counts, axis=0)
    table("Pages", "Measure", "Result")
    name = f"`layout`: {len(counts)} pages, {true:.0f} lines"
    row(name, "F1 of line boxes", f"{2 * matched / (found + true):.3f}")
    row("", "seconds a page, median", f"{np.median(counts, axis=0)[3]:.1f}")

    right, word_errors = [], []
    for path in sorted((data / "pages" / "hindi").glob("*.jpg")):
        text, (page,) = _truth(path), segment(path).pages
        right.append(len(page.lines) == len(text.splitlines()))
        word_errors.append(abs(sum(len(line.words) for line in page.lines) / len(text.split()) - 1))
    row(f"`hindi`: {len(right)} pages", "pages with the right number of lines", sum(right))
    row("", "mean error in the number of words", f"{np.mean(word_errors):.0%}")


def _truth(image: Path) -> str:
    return image.with_suffix(".gt.txt").read_text("utf-8").strip()


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    low = np.maximum(boxes[:, None, :2], others[:, :2])
    high = np.minimum(boxes[:, None, 2:], others[:, 2:])
    shared = np.maximum(high - low, 0).prod(axis=2)
    areas, other_areas = ((each[:, 2:] - each[:, :2]).prod(axis=1) for each in (boxes, others))
    return shared / (areas[:, None] + other_areas - shared)


def binarising(data: Path) -> None:
    """Each of doxapy's methods has its default settings. Its best three, and Otsu's, are shown."""
    pages = [
        (as_grey(path.with_name(path.name.replace(".gt", ""))), as_grey(path) < 128)
        for path in sorted((data / "pages" / "dibco").glob("*.gt.png"))
    ]

    def score(binarise):
        masks = [(binarise(grey), truth) for grey, truth in pages]
        return np.mean([200 * np.sum(a & b) / (a.sum() + b.sum()) for a, b in masks])

    peers = {
        name: score(partial(_doxapy_mask, method=method))
        for name, method in doxapy.Binarization.Algorithms.__members__.items()
    }
    table("Method", f"Mean F-measure of {len(pages)} images")
    row("glyphwise", f"{score(ink_mask):.1f}")
    for name in dict.fromkeys([*sorted(peers, key=peers.get, reverse=True)[:3], "OTSU"]):
        row(f"doxapy `{name}`", f"{peers[name]:.1f}")


def _doxapy_mask(grey: np.ndarray, method) -> np.ndarray:
    binariser, result = doxapy.Binarization(method), np.empty_like(grey)
    binariser.initialize(page := grey.copy())
    binariser.to_binary(result, {})
    return result.reshape(page.shape) < 128


def headlines(data: Path) -> None:
    """Train on some of DHCD's training glyphs, and read words that hold only its consonants."""
    rng = np.random.default_rng(0)
    with np.load(data / "glyphs" / "dhcd.npz") as arrays:
        images, labels, test = arrays["images"], arrays["labels"], arrays["split"] == "test"
    chosen = rng.permutation(np.flatnonzero(~test))[:DHCD_SAMPLES]
    model = GlyphRecognizer(random_state=0).fit(images[chosen], labels[chosen])
    consonants = [label for label in np.unique(labels) if not label.isdigit()]
    samples = images[test], labels[test]

    def composed(gap):
        words = [rng.choice(consonants, rng.integers(2, 5)) for _ in range(3)]
        page, _ = hang(words, samples, rng, gap=gap)
        return photograph(page, rng, degrees=rng.uniform(-4, 4), noise=3), "".join(
            map("".join, words)
        )

    folders = [data / "photos" / f"devanagari-{kind}" for kind in ("words", "pages")]
    photos = [(path, "".join(_truth(path).split())) for path in find_images(folders)]
    known = set("".join(consonants))
    table("Words", "Images", "Characters", "CER")
    for name, pages in {
        "Composed, letters apart": [composed(0.12) for _ in range(COMPOSED_LINES)],
        "Composed, most letters touching": [composed(-0.02) for _ in range(COMPOSED_LINES)],
        "Photos": [(path, text) for path, text in photos if set(text) <= known],
    }.items():
        texts = [("".join(read(page, model).text.split()), truth) for page, truth in pages]
        count = sum(len(truth) for _, truth in texts)
        row(name, len(pages), count, f"{sum(Levenshtein.distance(*t) for t in texts) / count:.1%}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (lines, binarising, headlines)}
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
