"""The line model that `digits` asks where glyphs touch."""

from dataclasses import replace
from itertools import islice

import numpy as np

from bundled import judging, lines
from glyphwise.imaging.page import Ink
from glyphwise.recognition.lines.ngram import NGram
from glyphwise.recognition.lines.training import Settings, train_line_model

LINES, STEPS = 60_000, 11_000


def examples(scribe):
    """Give grey images of numbers, and their texts without spaces."""
    while True:
        ink, _, labels, _ = scribe.write(lettered=False)
        pieces = judging.photographed(ink, scribe.rng)
        if len(pieces) and len(labels) > 1 and lines.SCRIBBLE not in labels:
            crop = Ink(pieces, 1, ink.shape).crop(range(len(pieces)))
            yield 255 - np.pad(crop, 6), "".join(each for each in labels if each != lines.SPECK)


def train(scribe, name):
    images, texts = zip(*islice(examples(scribe), LINES), strict=True)
    model, _ = train_line_model(images, texts, Settings(steps=STEPS), name=name)
    return bare(model)


def bare(model):
    """Keep the network alone: random numbers have no language, and are never a test set."""
    ngram = NGram.of(np.ones(1, np.int32), model.ngram.outputs)
    return replace(model, ngram=ngram, seen=model.seen[:0])
