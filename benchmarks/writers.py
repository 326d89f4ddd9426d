"""How well, and how fast, the writers of pages are told apart, beside OpenCV's SIFT with VLAD.

Run `python benchmarks/writers.py DATA glyphs|pages|speed`, where DATA holds writers/, lines/hindi
and glyphs/. The bundled background learned from these writers, so others are built here.
"""

import os
import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from measuring import timed
from sklearn.cluster import MiniBatchKMeans
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))

from bundled import writers as backgrounds
from bundled.alterations import cut_lines, on_other_paper

from glyphwise.datasets import load_dataset
from glyphwise.evaluation.reports.tables import Table
from glyphwise.evaluation.writers.corpus import load_corpus
from glyphwise.evaluation.writers.evaluating import equal_error_rate, evaluate_writers, score
from glyphwise.evaluation.writers.protocol import plan_trial
from glyphwise.writers.background import bundled_background
from glyphwise.writers.enrolling import enrol
from glyphwise.writers.samples import Sample, take_samples
from glyphwise.writers.verifying import compare

FOLDS = 3
VERDICTS = (
    "Top-1",
    "Named",
    "Misnamed",
    "Calibration error",
    "Strangers: unknown",
    "Strangers: named",
)


class SiftVlad:
    """Upright RootSIFT on the binarised page, 100 centres, VLAD, signed square root, cosine."""

    def fit(self, pages, names):
        found = [self.describe(page) for page in pages]
        self.centres = MiniBatchKMeans(100, random_state=0).fit(np.concatenate(found)[::2])
        self.rows, self.names = np.array([self.encode(each) for each in found]), names
        return self

    def describe(self, page):
        binary = cv2.threshold(page, 0, 255, cv2.THRESH_OTSU)[1]
        sift = cv2.SIFT_create()
        points = {(point.pt, point.size): point for point in sift.detect(binary)}.values()
        for point in points:
            point.angle = 0
        rows = sift.compute(binary, list(points))[1]
        return np.sqrt(rows / (rows.sum(axis=1, keepdims=True) + 1e-9))

    def encode(self, rows):
        centres, nearest = self.centres.cluster_centers_, self.centres.predict(rows)
        sums = np.eye(len(centres), dtype=np.float32)[nearest].T @ (rows - centres[nearest])
        vector = (np.sign(sums) * np.sqrt(np.abs(sums))).ravel()
        return vector / np.linalg.norm(vector)

    def identify(self, page):
        return self.names[np.argmax(self.rows @ self.encode(self.describe(page)))]


def views_of(pages):
    """Give (writer, image) for each kind of query."""
    rng, views = np.random.default_rng(0), defaultdict(list)
    for name, page in zip(pages.writers.tolist(), pages.images, strict=True):
        views["A page"].append((name, page))
        views["A page rescaled, tinted and ruled"] += [
            (name, on_other_paper(page, rng)) for _ in range(2)
        ]
        views["One line"] += [(name, line) for line in cut_lines(page)]
    return views


def trial(folds, known, views):
    """Ask about each fold's writers with its background. All writers are enrolled each time."""
    names = known.writers.tolist()
    answers, strangers, pairs = (defaultdict(list) for _ in range(3))
    for background, tested in folds:
        samples = take_samples(known.images, background.codebook)
        model = enrol(samples, names, background)
        for at in tested:
            rest = (each[:at] + each[at + 1 :] for each in (samples, names))
            without = enrol(*rest, background)
            for view, queries in views.items():
                own = [image for name, image in queries if name == names[at]]
                for query in take_samples(own, background.codebook):
                    answers[view].append((names[at], model.identify([query])))
                    strangers[view].append((names[at], without.identify([query])))
                    tally = query.tallied(background.codebook)
                    for other in tested:
                        found = compare(background, tally, samples[other].tally)
                        pairs[view].append((found.score or 0, other == at))
    return [
        [view, *figures(score(1, answers[view], strangers[view]), *np.array(pairs[view]).T)]
        for view in views
    ]


def percents(row):
    shares = row.top1, row.named_rightly, row.named_wrongly, row.calibration_error
    return [100 * float(share) for share in (*shares, row.strangers_unknown, row.strangers_named)]


def figures(row, ratios, same):
    same, decisive = same > 0, np.log(10)
    shares = (
        equal_error_rate(ratios, same),
        *((ratios[same] <= -decisive).mean(), (ratios[~same] >= decisive).mean()),
    )
    return [row.n, *percents(row), *(100 * float(share) for share in shares)]


def accuracy(scripts, known, views):
    names, folds = known.writers.tolist(), []
    for fold in range(FOLDS):
        tested = range(fold, len(names), FOLDS)
        french = {n: scripts["french"][n] for at, n in enumerate(names) if at not in tested}
        folds.append((backgrounds.fit(scripts | {"french": french}), tested))
    foreign = backgrounds.fit({name: hands for name, hands in scripts.items() if name != "french"})
    header = [
        *("Query", "Queries", *VERDICTS, "Verify: equal error rate"),
        *("One hand called two", "Two hands called one"),
    ]
    yield Table(
        f"Backgrounds from other writers, {FOLDS} folds", header, trial(folds, known, views)
    )
    rows = trial([(foreign, range(len(names)))], known, views)
    yield Table("A background that saw no Latin writing", header, rows)


def each_timed(function, items):
    """Give the results, and the CPU milliseconds for each item."""
    results, seconds = timed(lambda: list(map(function, items)), clock=time.process_time)
    return results, 1000 * seconds / len(items)


def speed(known, views):
    cv2.setNumThreads(1)
    background, names = bundled_background(), known.writers.tolist()
    pages = [page for _, page in views["A page"]]

    def examine(images):
        return take_samples(images, background.codebook)

    samples = examine(known.images)
    (peer,), peer_fit = each_timed(lambda images: SiftVlad().fit(images, names), [known.images])
    (few,), fit = each_timed(
        lambda images: enrol(examine(images), names, background), [known.images]
    )
    # Time does not depend on whose the writing is, so mixtures of hands make up the numbers.
    mixed = np.random.default_rng(0).integers(len(samples), size=(1000, 2))
    crowd = [Sample.join([samples[at] for at in pair]) for pair in mixed]
    many = enrol(crowd, [str(at) for at in range(len(crowd))], background)
    rows, shares = [["Enrol a page", fit / len(names), peer_fit / len(names)]], []
    for view, queries in views.items():
        truths, images = zip(*queries, strict=True)
        said, each = each_timed(peer.identify, images)
        shares.append([view, 100 * float(np.mean(np.array(said) == truths))])
        if view == "A page":
            for model, theirs in ((few, each), (many, None)):
                _, ours = each_timed(
                    lambda page, model=model: model.identify(examine([page])), pages
                )
                rows.append([f"Identify a page among {len(model.names):,} writers", ours, theirs])
    yield Table("SIFT with VLAD", ["Query", "Top-1"], shares)
    yield Table("CPU milliseconds, after decoding", ["Job", "glyphwise", "SIFT with VLAD"], rows)


def glyphs(data):
    rows = []
    for name, file in (("MNIST", "mnist"), ("Chinese numerals", "chinese_digits")):
        found = evaluate_writers(plan_trial(load_corpus(data / "glyphs" / f"{file}.npz")))
        rows += [[name, each.images, each.n, *percents(each)] for each in found.rows]
    yield Table("", ["Set", "Glyphs", "Queries", *VERDICTS], rows)


if __name__ == "__main__":
    data, part = Path(sys.argv[1]), sys.argv[2]
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)
    if part == "glyphs":
        tables = glyphs(data)
    else:
        pages = load_dataset(data / "writers")
        asked = pages.training_part(), views_of(pages.test_part())
        tables = speed(*asked) if part == "speed" else accuracy(backgrounds.gather(data), *asked)
    print(*tables, sep="\n\n")
