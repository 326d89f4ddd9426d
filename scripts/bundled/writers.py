"""Build the background model of writers: in scripts/, run `python -m bundled.writers DATA`.

Only training splits are used, and no glyph writer that `writers evaluate` reports on.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from bundled.alterations import cut_lines, on_other_paper
from glyphwise.datasets import load_dataset
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.modelfile import save_part
from glyphwise.writers.background import BUNDLED, LEAST_LENGTH, Background, clues, signatures
from glyphwise.writers.codebook import Codebook, Tally
from glyphwise.writers.glyphs import Glyphs
from glyphwise.writers.samples import find_writing, glyph_patches
from glyphwise.writers.stroke_matcher import SHORTLIST, mixer_for, presence_clues
from glyphwise.writers.strokes import sample_patches

CREDIT = (
    "Copiste d'un jour (BAnQ: Aubin, Montmartin; CC BY 4.0); Hindi forms of MNIT Jaipur, cropped "
    "by Gowtham Senthil; MNIST (LeCun, Cortes, Burges, from NIST), with writers from Yadav and "
    "Bottou's QMNIST; Chinese numerals (Nazarpour and Chen, Newcastle University)"
)
REPORTED, GLYPH_WRITERS, FORMS = 82, 18, 24
# Patches of each script in a codebook, and each script's say in the calibration.
ROWS = {"french": 45_000, "hindi": 15_000, "mnist": 8_000, "chinese_digits": 8_000}
SAY = {"french": 3, "hindi": 1, "mnist": 0.5, "chinese_digits": 0.5}


def patches(grey):
    found = find_writing(grey)
    return found and sample_patches(*found)


def gather(data):
    """Give each script's hands by name. A hand is a reference sample and then its queries."""
    rng = np.random.default_rng(0)
    pages = load_dataset(data / "writers").training_part()
    hands = {
        "french": {w: page_hand(p, rng) for w, p in zip(pages.writers, pages.images, strict=True)},
        "hindi": word_hands(load_dataset(data / "lines" / "hindi").training_part()),
    }
    for name in ("mnist", "chinese_digits"):
        hands[name] = glyph_hands(load_dataset(data / "glyphs" / f"{name}.npz"), rng)
    return hands


def page_hand(page, rng):
    """The top of a page is the reference; the rest is also tried with other paper and pens."""
    top, rest = np.array_split(page, 2)
    lines = cut_lines(rest)[1:4]
    words = [line[:, : line.shape[1] // 3] for line in lines[:2]]
    bold = cv2.erode(rest, np.ones((2, 2), np.uint8))
    views = top, rest, on_other_paper(rest, rng), bold, *lines, *words
    return [patches(view) for view in views]


def word_hands(words):
    """Each form is taken to have a writer of its own."""
    forms = {}
    for source, image in zip(words.sources, words.images, strict=True):
        forms.setdefault(Path(source).name.split("D")[0], []).append(image)

    def line(images):
        height = max(map(len, images)) + 20
        margins = [((10, height - len(image)), (15, 15)) for image in images]
        padded = (np.pad(i, m, constant_values=255) for i, m in zip(images, margins, strict=True))
        return patches(np.hstack(list(padded)))

    chosen = [(name, own) for name, own in forms.items() if len(own) >= 30][:FORMS]
    parts = slice(15), slice(15, 30), slice(15, 21), slice(21, 24)
    return {name: [line(own[part]) for part in parts] for name, own in chosen}


def glyph_hands(glyphs, rng):
    names, counts = np.unique(glyphs.writers, return_counts=True)
    unreported = np.random.default_rng(0).permutation(names[counts >= 100])[REPORTED:]
    training, hands = glyphs.training_part(), {}
    for name in unreported[np.isin(unreported, training.writers)][:GLYPH_WRITERS]:
        own = rng.permutation(training.images[training.writers == name])
        framed = Glyphs.of(ink_tiles(own, side=48))
        parts = slice(50), slice(50, 100), slice(50, 70), slice(70, 85)
        hands[name] = [glyph_patches(framed[part]) for part in parts]
    return hands


def fit_codebook(scripts):
    rng = np.random.default_rng(0)
    rows = [
        rng.permutation(hand[0].rows)[: ROWS[script] // len(hands)]
        for script, hands in scripts.items()
        for hand in hands
    ]
    return Codebook.fit(np.concatenate(rows))


def trials(scripts):
    """Give (script, codebook, hands) where the codebook saw other hands, or only other scripts."""
    for half in (0, 1):
        codebook = fit_codebook({script: hands[half::2] for script, hands in scripts.items()})
        for script, hands in scripts.items():
            yield script, codebook, hands[1 - half :: 2]
    for unseen in (["french"], ["hindi"], ["mnist", "chinese_digits"]):
        codebook = fit_codebook({s: hands for s, hands in scripts.items() if s not in unseen})
        for script in sorted(set(unseen) & set(scripts)):
            yield script, codebook, scripts[script]


class Query(NamedTuple):
    """A query beside the references of its trial, among which its writer's is number `own`."""

    own: int
    say: float
    length: float
    clues: np.ndarray
    agreements: np.ndarray
    gram: np.ndarray

    def scores(self, enrolled):
        return mixer_for(self.gram[np.ix_(enrolled, enrolled)]) @ self.agreements[enrolled]


def queries_of(script, codebook, hands):
    references = Tally(*map(np.array, zip(*(codebook.tally(h[0]) for h in hands), strict=True)))
    rows = signatures(references)
    asked = [
        (at, codebook.tally(query))
        for at, hand in enumerate(hands)
        for query in hand[1:]
        if query and query.length >= LEAST_LENGTH
    ]
    say, gram = SAY[script] / len(asked), rows @ rows.T
    return [
        Query(at, say, float(each.length), clues(each, references), rows @ signatures(each), gram)
        for at, each in asked
    ]


def regress(cases):
    """Fit (row, truth, weight). Equal weight on both answers makes the odds a likelihood ratio."""
    regression = LogisticRegression(alpha=0.001, fit_intercept=False, max_iter=2000)
    return regression.fit(*map(np.array, zip(*cases, strict=True))).coef_[0].astype(np.float32)


def pairs(queries):
    for query in queries:
        for at, row in enumerate(query.clues):
            yield row, at == query.own, query.say / (1 if at == query.own else len(query.gram) - 1)


def crowds(queries, weights):
    """Ask each query among few and many writers, with its own and without."""
    rng = np.random.default_rng(0)
    for query in queries:
        others = rng.permutation(np.delete(np.arange(len(query.gram)), query.own))
        for size in (1, 2, 4, 8, len(others)):
            for enrolled in (np.append(query.own, others[: size - 1]), others[:size]):
                scores = query.scores(enrolled)
                ratios = query.clues[enrolled[np.argsort(-scores)[:SHORTLIST]]] @ weights
                yield presence_clues(scores, ratios, query.length), query.own in enrolled, query.say


def fit(scripts):
    """Fit a background to what `gather` gave, or to a part of it."""
    names = tuple(map(str, scripts.get("french", ())))
    scripts = {script: list(hands.values()) for script, hands in scripts.items()}
    queries = [query for trial in trials(scripts) for query in queries_of(*trial)]
    weights = regress(pairs(queries))
    rankings = [(query.scores(np.arange(len(query.gram))), query.own) for query in queries]
    sharpness = minimize_scalar(
        lambda gain: -sum(log_softmax(gain * scores)[at] for scores, at in rankings),
        bounds=(1, 200),
    ).x
    presence = regress(crowds(queries, weights))
    return Background(fit_codebook(scripts), weights, presence, float(sharpness), CREDIT, names)


def build(data):
    save_part(fit(gather(data)), BUNDLED)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
