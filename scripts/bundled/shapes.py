"""Train the part of a bundled model that reads a glyph by its shape alone."""

import zlib
from dataclasses import replace
from string import ascii_letters, digits

import numpy as np

import glyphwise as gw
from bundled import marks, non_glyphs, pen
from glyphwise.classifiers.predictors import Chain

# The labels besides the marks, the most samples from one source, and how many are redrawn.
MODELS = {"digits": (digits, 60_000, 12_000), "latin": (digits + ascii_letters, 3500, 4000)}

_DRAWN_A_MARK, _SCRIBBLES, _GREY_LEVELS = 40, 150, 6
_HANDICAP = 0.7


def train(sources, wanted, most_a_source, redrawn, rng):
    """Fit a model of the labels `wanted` and the marks.

    Each source gives at most `most_a_source` samples, and `redrawn` get a copy in a fine pen.
    """
    samples = []
    for source in sources.values():
        found = [sample for sample in zip(*source, strict=True) if sample[1] in wanted]
        samples += [found[index] for index in rng.permutation(len(found))[:most_a_source]]
    chosen = [samples[index] for index in rng.permutation(len(samples))[:redrawn]]
    fine = pen.with_fine_pen(pen.enlarge([image for image, _, _ in chosen]), rng)
    samples += [
        (ink, *sample[1:]) for ink, sample in zip(pen.with_margins(fine), chosen, strict=True)
    ]
    for number, label in enumerate(marks.LABELS * _DRAWN_A_MARK):
        samples.append((*pen.with_margins([_mark(label, rng)]), label, f"mark {number}"))

    others = [non_glyphs.scribble(rng) for _ in range(_SCRIBBLES)]
    images, labels, writers = map(list, zip(*samples, strict=True))
    model = gw.GlyphRecognizer().fit(images, labels, writers, non_glyphs=pen.with_margins(others))
    return _compact(_halved(_handicapped(model.model_)))


def _mark(label, rng):
    """Draw a mark in a form that no glyph takes: / and , lean far, and . is round."""
    while True:
        ink, _ = marks.draw(label, rng, 2 * pen.SIZE, rng.uniform(4, 16))
        if ink.shape[1] / len(ink) > {"/": 0.68, ",": 0.68, ".": 0.85}.get(label, 0):
            return ink


def _handicapped(model):
    """Without a line to go by, a slanted stroke is a 1 and a blot is a digit."""
    *first, last = model.scorer.steps
    bias = last.bias - np.float32(_HANDICAP) * np.isin(model.labels, list(".,/"))
    return replace(model, scorer=Chain((*first, replace(last, bias=bias))))


def _halved(model):
    """Round the scorer's large arrays to half precision, in which they are then saved."""

    def rounded(step, *names):
        halves = {name: getattr(step, name).astype(np.float16) for name in names}
        return replace(step, **{name: each.astype(np.float32) for name, each in halves.items()})

    projection, expansion = model.scorer.steps
    steps = rounded(projection, "weights"), rounded(expansion, "centres", "weights")
    return replace(model, scorer=Chain(steps))


def _compact(model):
    """Keep the exemplars, which are the bulk of the file, in fewer grey levels."""
    step = 255 // (_GREY_LEVELS - 1)
    tiles = (np.rint(model.exemplars.tiles(model.describer.side) / step) * step).astype(np.uint8)
    packed = np.frombuffer(zlib.compress(tiles.data, 9), np.uint8)
    return replace(model, exemplars=replace(model.exemplars, packed=packed))
