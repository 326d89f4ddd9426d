"""How well and how fast the `digits` model reads photos and composed pages.

Run `python benchmarks/photos.py DATA`, where DATA holds photos/digits and glyphs/mnist.npz.
"""

import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphwise.inputs import as_grey, find_images
from glyphwise.recognition.loading import as_model
from glyphwise.recognition.reading import read

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from composing import photograph, random_numbers, write

GLARE = "hasyed97_sheet01"
PAGES_A_CONDITION = 10
CONDITIONS = {
    "clean": {},
    "quarter size": {"scale": 0.25},
    "triple size": {"scale": 3, "noise": 4},
    "turned 15 degrees": {"degrees": 15, "noise": 4},
    "shadow": {"shadow": 0.5, "noise": 4},
    "noise": {"noise": 25},
    "JPEG": {"jpeg": 15, "noise": 4},
    "blur": {"blur": 2.5, "noise": 2},
    "white on black": {"inverted": True, "shadow": 0.3, "noise": 4},
    "on a desk": {"desk": 40, "degrees": -5, "shadow": 0.3, "noise": 4},
}


def measure(data: Path) -> dict:
    """Give pooled character error rates without spaces, and seconds after decoding."""
    model = as_model("digits")
    paths = [path for path in find_images(data / "photos" / "digits") if path.stem != GLARE]
    photos = [(as_grey(path), path.with_suffix(".gt.txt").read_text("utf-8")) for path in paths]
    read(photos[0][0], model)  # The kernels load on first use.

    with np.load(data / "glyphs" / "mnist.npz") as mnist:
        test = mnist["split"] == "test"
        samples = mnist["images"][test], mnist["labels"][test].astype(str)
    rng = np.random.default_rng(0)

    def compose(text, gap=0.3, **camera):
        return photograph(write(text, samples, rng, gap=gap, indent=1), rng, **camera), text

    by_condition = {
        name: [compose(random_numbers(rng, 5), **camera) for _ in range(PAGES_A_CONDITION)]
        for name, camera in CONDITIONS.items()
    }
    touching = [compose(str(rng.integers(10_000, 100_000)), None, noise=4) for _ in range(200)]
    page, text = compose(random_numbers(rng, 15), desk=40, degrees=3, shadow=0.3, noise=4)
    scale = (12e6 / page.size) ** 0.5
    large = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC), text
    return {
        "photos": _score(photos, model),
        "composed": _score([page for pages in by_condition.values() for page in pages], model),
        "composed_by_condition": {
            name: _score(pages, model) for name, pages in by_condition.items()
        },
        "touching": _score(touching, model),
        "twelve_megapixels": _score([large] * 5, model),
    }


def _score(pages: list[tuple[np.ndarray, str]], model) -> dict:
    start = time.perf_counter()
    documents = [read(grey, model) for grey, _ in pages]
    seconds = time.perf_counter() - start
    truths = ["".join(text.split()) for _, text in pages]
    errors = [
        Levenshtein.distance(truth, "".join(document.text.split()))
        for truth, document in zip(truths, documents, strict=True)
    ]
    characters = sum(map(len, truths))
    return {
        "pages": len(pages),
        "characters": characters,
        "cer_no_spaces": sum(errors) / characters,
        "exact_pages": errors.count(0),
        "wrong_pages_without_doubt": sum(
            wrong > 0 and not each.doubtful for wrong, each in zip(errors, documents, strict=True)
        ),
        "seconds_a_page": seconds / len(pages),
    }


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1])), indent=2))
