"""Accuracy, speed and memory of the default recogniser, with its peers beside it.

Run `python benchmarks/glyphs.py DATA [PART...]` on an idle Linux machine, where DATA holds
glyphs/*.npz. It prints Markdown. The part `speed` needs the `benchmark` extra.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from measuring import cores, row, table, timed

import glyphwise as gw
from glyphwise.evaluation.scores import calibration_error

DRAWS = 5


def split(data, name):
    """Give training images, labels and writers, then test images and labels."""
    whole = gw.load_dataset(data / "glyphs" / f"{name}.npz")
    if whole.splits is None:
        order = np.random.default_rng(0).permutation(len(whole))
        training, test = map(whole.take, np.split(order, [int(0.8 * len(whole))]))
    else:
        training, test = whole.training_part(), whole.test_part()
    return training.images, training.labels, training.groups, test.images, test.labels


def warm_up():
    gw.GlyphRecognizer().fit(np.eye(8, dtype=np.uint8)[None] * [[[9]], [[0]]], [0, 1])


def fit_alone(data, name, change=None):
    """Fit in a process of its own, so that the peak memory is that of this fit."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_fit, data, name, change).result()


def _fit(data, name, change):
    warm_up()
    images, labels, groups, test_images, test_labels = split(data, name)
    if change:
        images, labels, groups = change(images, labels, groups)
    model, seconds = timed(gw.GlyphRecognizer().fit, images, labels, groups)
    # getrusage would count the parent's peak too.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 2**20
    probabilities = model.predict_proba(test_images)
    right = model.classes_[probabilities.argmax(axis=1)] == test_labels
    return (
        f"{len(labels):,}",
        f"{right.mean():.2%}",
        f"{model.report_.estimate.accuracy:.2%}",
        f"{calibration_error(probabilities.max(axis=1), right):.4f}",
        f"{seconds:.1f} s",
        f"{peak:.1f} GB",
    )


def with_random_labels(images, labels, groups):
    random, labels = np.random.default_rng(0), labels.copy()
    chosen = random.permutation(len(labels))[: len(labels) // 20]
    labels[chosen] = random.choice(np.unique(labels), len(chosen))
    return images, labels, groups


def ten_times(images, labels, groups):
    """Repeat each image with a little noise, so that the copies are not duplicates."""
    random, copies = np.random.default_rng(0), np.tile(images, (10, 1, 1))
    for copy in np.split(copies, 10)[1:]:
        copy -= np.minimum(copy, random.integers(0, 60, copy.shape, np.uint8))
    return copies, np.tile(labels, 10), np.tile(groups, 10)


def accuracy(data):
    table("Data", "Samples", "Test accuracy", "Own estimate", "ECE", "Fit", "Peak memory")
    row("MNIST", *fit_alone(data, "mnist"))
    row("MNIST, 5% of labels random", *fit_alone(data, "mnist", with_random_labels))
    row("MNIST ten times over", *fit_alone(data, "mnist", ten_times))
    for name in ("USPS", "DHCD", "AHCD", "Hijja"):
        row(name, *fit_alone(data, name.lower()))


def few_samples(data):
    cores()
    table("Data", "Samples a class", "Test accuracy", "ECE", "Fit")
    for name in ("MNIST", "DHCD"):
        images, labels, _, test_images, test_labels = split(data, name.lower())
        random, results = np.random.default_rng(0), []
        for _ in range(DRAWS):
            chosen = np.concatenate(
                [random.permutation(np.flatnonzero(labels == c))[:5] for c in np.unique(labels)]
            )
            results.append(_trial(images[chosen], labels[chosen], test_images, test_labels))
        _summary_row(name, 5, results)
    with np.load(data / "glyphs" / "omniglot_runs.npz") as runs:
        images, labels, run, test = (
            runs["images"],
            runs["labels"],
            runs["run"],
            runs["split"] == "test",
        )
    masks = [((run == each) & ~test, (run == each) & test) for each in np.unique(run)]
    results = [_trial(images[a], labels[a], images[b], labels[b]) for a, b in masks]
    _summary_row("Omniglot's 20 runs", 1, results)

    # Turning or mirroring a character makes a new one.
    omniglot = gw.load_dataset(data / "glyphs" / "omniglot_background.npz")
    views = [
        np.rot90(side, turn, (1, 2))
        for side in (omniglot.images, omniglot.images.mT)
        for turn in range(4)
    ]
    classes = np.unique(omniglot.labels, return_inverse=True)[1]
    labels = np.concatenate([classes + view * (classes.max() + 1) for view in range(8)])
    images, test = np.concatenate(views), np.tile(np.arange(len(classes)) % 4 == 0, 8)
    for count in (10, 1600):
        a, b = (labels < count) & ~test, (labels < count) & test
        _summary_row(
            f"Omniglot, {count:,} classes", 15, [_trial(images[a], labels[a], images[b], labels[b])]
        )


def _trial(images, labels, test_images, test_labels):
    model, seconds = timed(gw.GlyphRecognizer().fit, images, labels)
    probabilities = model.predict_proba(test_images)
    right = model.classes_[probabilities.argmax(axis=1)] == test_labels
    return right, probabilities.max(axis=1), [seconds]


def _summary_row(name, count, results):
    right, sure, seconds = map(np.concatenate, zip(*results, strict=True))
    error = calibration_error(sure, right)
    row(name, count, f"{right.mean():.2%}", f"{error:.4f}", f"{np.median(seconds):.1f} s")


def adding(data):
    random = np.random.default_rng(0)
    table("Model", "Added", "Old classes before", "After", "Added classes")
    for old, new in (("MNIST", "DHCD"), ("DHCD", "AHCD"), ("Hijja", "MNIST")):
        images, labels, groups, test_images, test_labels = split(data, old.lower())
        base = gw.GlyphRecognizer().fit(images, labels, groups)
        images, labels, _, new_images, new_labels = split(data, new.lower())
        classes = np.unique(labels)[{"DHCD": [12, 13, 14], "AHCD": [7, 13, 14]}.get(new, [3, 4, 5])]
        chosen = np.concatenate(
            [random.choice(np.flatnonzero(labels == c), 20, False) for c in classes]
        )
        model = gw.GlyphRecognizer().fit(images[chosen], "new " + labels[chosen], base=base)
        wanted = np.isin(new_labels, classes)
        row(
            old,
            f"3 classes of {new}, 20 samples each",
            *(f"{each.score(test_images, test_labels):.2%}" for each in (base, model)),
            f"{model.score(new_images[wanted], 'new ' + new_labels[wanted]):.2%}",
        )


def speed(data):
    from peers import HogSVC, SmallCNN

    warm_up()
    images, labels, _, test_images, test_labels = split(data, "mnist")
    table("MNIST", "Test accuracy", "Fit", "Glyphs a second", "glyphwise fits", "predicts")
    models = gw.GlyphRecognizer(), SmallCNN(), HogSVC()
    fits = [
        timed(model.fit, images, labels, repeats=repeats)[1]
        for model, repeats in zip(models, (3, 1, 1), strict=True)
    ]
    # They take turns, so that a machine whose speed drifts favours none.
    turns = [[timed(model.predict, test_images)[1] for model in models] for _ in range(5)]
    predicts = np.median(turns, axis=0)
    for model, fit, predict in zip(models, fits, predicts, strict=True):
        ratios = f"{fit / fits[0]:.1f}x faster", f"{predict / predicts[0]:.1f}x faster"
        name, right = getattr(model, "name", None), model.predict(test_images) == test_labels
        figures = f"{right.mean():.2%}", f"{fit:.1f} s", f"{len(right) / predict:,.0f}"
        row(name or "glyphwise", *figures, *(ratios if name else ("", "")))


def start_up(data):
    def run(*arguments, **environment):
        command = [sys.executable, "-m", "glyphwise", *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)

    photo = max((data / "photos" / "digits").glob("*.jp*g"), key=lambda path: path.stat().st_size)
    model, glyph = gw.load("digits"), split(data, "mnist")[3][:1]
    table("Job", "Time")
    row("`predict` on one glyph", f"{1000 * timed(model.predict, glyph, repeats=201)[1]:.2f} ms")
    row("`glyphwise --help`", f"{timed(run, '--help', repeats=5)[1]:.2f} s")
    row("`glyphwise read` on one photo", f"{timed(run, 'read', photo, repeats=5)[1]:.2f} s")
    with tempfile.TemporaryDirectory() as empty:
        _, first = timed(lambda: run("read", photo, NUMBA_CACHE_DIR=empty))
    row("The same, the very first time", f"{first:.1f} s")


PARTS = {part.__name__: part for part in (speed, accuracy, few_samples, adding, start_up)}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
