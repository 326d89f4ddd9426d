"""Accuracy and speed of the classifiers, as Markdown tables.

Run `python benchmarks/classifiers.py DATA PART`, where DATA holds glyphs/usps.npz and
glyphs/mnist.npz. The PART `catalogue` measures every named method on USPS. The PART `svm` sets
our SVM beside scikit-learn's and scikit-learn-intelex's on all of MNIST's pixels. The
PART `hotspot` tunes an SVM on that family.
"""

import argparse
import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from measuring import cores, row, table, timed

from glyphwise import GlyphRecognizer
from glyphwise.classifiers.base import apply
from glyphwise.classifiers.predictors.scores import is_rejection
from glyphwise.ensembles.fusion import Outcomes
from glyphwise.ensembles.specs import METHODS
from glyphwise.features import GlyphFeatures
from glyphwise.recognition.methods import families_of, fit_method

FEATURES = "hog+projections"
VARIANTS = {
    "svm": ["svm(kernel='linear')", "svm(kernel='poly')", "svm(kernel='sigmoid')"],
    "bagging": ["bagging(rbf-network)"],
    "fusion": ["fusion(rule='bayes')", "fusion(rule='top-two')", "fusion(rule='agree')"],
}
SVMS = {
    "scikit-learn": ("sklearn.svm", "SVC"),
    "scikit-learn-intelex": ("sklearnex.svm", "SVC"),
    "glyphwise": ("glyphwise.classifiers", "SVM"),
}


def load(path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the images, their targets, and the mask of the training split."""
    with np.load(path) as arrays:
        targets = np.unique(arrays["labels"], return_inverse=True)[1]
        return arrays["images"], targets, arrays["split"] == "train"


def catalogue(data: Path) -> None:
    images, targets, train = load(data / "glyphs" / "usps.npz")
    features = GlyphFeatures(FEATURES).fit(images[train])
    rows, families = features.transform(images), families_of(features.recipe_)
    unseen = rows[~train]
    cores()
    table("Method", "Right", "Rejected", "Fit (s)", "Rows a second")
    for name in METHODS:
        for spec in [name, *VARIANTS.get(name, [])]:
            (predictor, _), fit_seconds = timed(
                partial(fit_method, classifier=spec, families=families), rows[train], targets[train]
            )
            scores, seconds = timed(apply, predictor, unseen, repeats=3)
            outcomes = Outcomes.of(scores.argmax(axis=1) == targets[~train], is_rejection(scores))
            row(
                f"`{spec}`",
                f"{outcomes.recognised:.2%}",
                f"{outcomes.rejected:.2%}" if outcomes.rejected else "",
                f"{fit_seconds:.2f}",
                f"{round(len(unseen) / seconds, -2):,.0f}",
            )


def run_svm(name: str, data: Path) -> tuple[np.ndarray, float, float, float, float]:
    """Give the answers, accuracy, seconds to fit, rows a second, and this process's peak in GB."""
    module, attribute = SVMS[name]
    machine = getattr(import_module(module), attribute)(C=10, gamma="scale")
    images, targets, train = load(data / "glyphs" / "mnist.npz")
    rows, unseen = (images[part].reshape(-1, 784) / np.float32(255) for part in (train, ~train))
    _, fit_seconds = timed(machine.fit, rows, targets[train])
    answers, seconds = timed(machine.predict, unseen)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return answers, np.mean(answers == targets[~train]), fit_seconds, len(unseen) / seconds, peak


def svms(data: Path) -> None:
    table("SVM", "Right", "Same as SVC", "Fit (s)", "Rows a second", "Peak memory (GB)")
    reference = None
    for name, (module, _) in SVMS.items():
        if not find_spec(module.partition(".")[0]):
            row(name, "not installed", *[""] * 4)
            continue
        # A fresh process each, so that the peaks are their own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            answers, accuracy, seconds, rate, peak = process.submit(run_svm, name, data).result()
        reference = answers if reference is None else reference
        same = np.mean(answers == reference)
        row(name, f"{accuracy:.2%}", f"{same:.2%}", f"{seconds:.1f}", f"{rate:,.0f}", f"{peak:.2f}")


def hotspot(data: Path) -> None:
    images, targets, train = load(data / "glyphs" / "mnist.npz")
    model = GlyphRecognizer("hotspot", "svm", tune=True).fit(images[train], targets[train])
    print(
        "On all of MNIST, `train --features hotspot --classifier svm --tune` reaches",
        f"{model.score(images[~train], targets[~train]):.1%} on the test split.",
    )


if __name__ == "__main__":
    parts = {"catalogue": catalogue, "svm": svms, "hotspot": hotspot}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    given = parser.parse_args()
    parts[given.part](given.data)
