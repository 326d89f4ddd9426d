"""The accuracy and speed of every feature family on MNIST, as the tables of docs/features.md.

Run `python benchmarks/features.py DATA [--quick]`, where DATA holds glyphs/mnist.npz.
"""

import argparse
import itertools
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measuring import row, table, timed
from skimage.feature import hog, local_binary_pattern
from skimage.measure import euler_number, regionprops
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from glyphwise.datasets import Dataset, load_dataset
from glyphwise.features import FAMILIES, GlyphFeatures
from glyphwise.features.recipe import SIDE, Recipe
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.parallel import core_count, map_threads, single_blas_thread

SURVEY_TEN = "reservoir+holes+max-profile"
SETS = (
    SURVEY_TEN,
    "projections+primitives",
    "eccentricity+euler+row-histogram+column-histogram+hog+lbp+statistics",
)
# The survey's best figure for each. Only those for hotspot and the ten are from MNIST.
SURVEY = {
    "diagonal": 98.54,
    "hotspot": 92.70,
    SURVEY_TEN: 96.94,
    "contour-angular": 96.00,
    "distance-profile": 98.13,
    "centroid-zones": 94.70,
    "hough": 93.12,
    "four-view": 98.73,
}
GAMMAS = (0.5, 1, 2)


def family_table(train: Dataset, test: Dataset) -> None:
    specs = [*FAMILIES, *SETS]
    scores = map_threads(lambda spec: _accuracy(spec, train, test), specs)
    table(
        "Features",
        "Length",
        "Accuracy",
        "Survey",
        "Glyphs a second, 1 core",
        f"{core_count()} cores",
    )
    for spec, (length, accuracy) in zip(specs, scores, strict=True):
        speeds = [f"{round(speed, -3):,.0f}" for speed in _speeds(spec, test.images)]
        survey = f"{SURVEY[spec]:.2f}%" if spec in SURVEY else ""
        row(f"`{spec}`", length, f"{accuracy:.2%}", survey, *speeds)


def _accuracy(spec: str, train: Dataset, test: Dataset) -> tuple[int, float]:
    """Tune an RBF SVM's scaling and gamma inside the training data, and score it on the test."""
    transformer = GlyphFeatures(spec)
    rows, test_rows = transformer.fit_transform(train.images), transformer.transform(test.images)

    def score(setting: tuple[bool, float], count: int, X: np.ndarray, y: np.ndarray) -> float:
        scaler = StandardScaler(with_std=setting[0])
        scaled = scaler.fit_transform(rows[:count])
        svm = SVC(C=10, gamma=setting[1] / scaled.var(axis=0).sum())
        return svm.fit(scaled, train.labels[:count]).score(scaler.transform(X), y)

    part = len(rows) // 6
    best = max(
        itertools.product((False, True), GAMMAS),
        key=lambda setting: score(setting, part, rows[-part:], train.labels[-part:]),
    )
    return rows.shape[1], score(best, len(rows), test_rows, test.labels)


def _speeds(spec: str, images: np.ndarray) -> list[float]:
    """Time the way from images to rows, on one core and on all."""
    transformer = GlyphFeatures(spec).fit(images[:500])
    # A batch of 256 is not split between threads.
    batches = np.split(images, range(256, len(images), 256))
    with single_blas_thread():
        alone = _seconds(lambda: [transformer.transform(batch) for batch in batches])
    return [len(images) / alone, len(images) / _seconds(lambda: transformer.transform(images))]


def _lbp_shares(glyph: np.ndarray, points: int) -> np.ndarray:
    codes = local_binary_pattern(glyph, points, 2, "nri_uniform").astype(np.intp)
    half, bins = len(glyph) // 2, points * (points - 1) + 3
    zones = [codes[y : y + half, x : x + half] for y in (0, half) for x in (0, half)]
    return np.concatenate([np.bincount(zone.ravel(), minlength=bins) for zone in zones]) / half**2


REFERENCES = {
    "hog": lambda glyph: hog(glyph, 4, (6, 6), (2, 2)),
    "hog(orientations=9)": lambda glyph: hog(glyph, 9, (6, 6), (2, 2)),
    "lbp": lambda glyph: _lbp_shares(glyph, 4),
    "lbp(points=8)": lambda glyph: _lbp_shares(glyph, 8),
    "euler": lambda glyph: [euler_number(glyph > 127, way) for way in (1, 2)],
    "eccentricity": lambda glyph: [regionprops((glyph > 127).view(np.uint8))[0].eccentricity],
}


def reference_table(images: np.ndarray) -> None:
    table(
        "Features", "Frame", "scikit-image, µs a glyph", "glyphwise", "Faster", "Largest difference"
    )
    for spec in REFERENCES:
        row(*_beside_scikit_image(spec, images))


def _beside_scikit_image(spec: str, images: np.ndarray) -> list[str]:
    """Give both the same normalised glyphs, on one core."""
    (glyphs,) = Recipe(spec).views(ink_tiles(images, side=SIDE))
    ours = Recipe(spec, given=glyphs.shape[1:])

    def theirs() -> np.ndarray:
        return np.array([REFERENCES[spec](glyph) for glyph in glyphs])

    with single_blas_thread():
        slow, fast = (_seconds(run) * 1e6 / len(glyphs) for run in (theirs, lambda: ours(glyphs)))
    timings = [f"{slow:.1f}", f"{fast:.1f}", f"{slow / fast:.1f}x"]
    difference = np.abs(ours(glyphs) - theirs()).max()
    return [f"`{spec}`", "{} x {}".format(*glyphs.shape[1:]), *timings, f"{difference:.0e}"]


def _seconds(run: Callable[[], object]) -> float:
    return timed(run, repeats=3)[1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true", help="use a tenth of the digits")
    arguments = parser.parse_args()
    count = 1000 if arguments.quick else 10_000
    mnist = load_dataset(arguments.data / "glyphs" / "mnist.npz")
    train, test = (part.take(slice(count)) for part in (mnist.training_part(), mnist.test_part()))
    family_table(train, test)
    reference_table(test.images[: count // 5])
