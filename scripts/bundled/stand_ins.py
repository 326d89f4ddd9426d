"""Train copies of the bundled glyph models without some writers, whose glyphs can then try them.

The bundled models have seen every training glyph, so they are too sure of those to tune on.
"""

import zlib
from dataclasses import replace

import numpy as np

from bundled import glyphs, judging, lines, shapes
from glyphwise.modelfile import save_part
from glyphwise.recognition.glyphs.judge import Judge
from glyphwise.recognition.loading import as_model

_ONE_IN, _LINES = 4, 14_000


def split(sources):
    """Give the sources twice: to learn from, and held out. Fonts and drawings are in both."""

    def part(source, held_out):
        chosen = [
            sample
            for sample in zip(*source, strict=True)
            if (zlib.crc32(sample[2].encode()) % _ONE_IN == 0) == held_out
        ]
        return glyphs.Glyphs(*map(list, zip(*chosen, strict=True)))

    return [
        {
            name: part(each, held) if name in glyphs.WRITTEN else each
            for name, each in sources.items()
        }
        for held in (False, True)
    ]


def load(folder, sources):
    """Give the models by name. They are trained if `folder` does not hold them yet."""
    paths = {name: folder / f"{name}.gw" for name in shapes.MODELS}
    if not all(path.exists() for path in paths.values()):
        rng = np.random.default_rng(1)
        network = judging.train(*judging.examples(lines.Scribe(sources, rng), _LINES))
        for name, path in paths.items():
            model = shapes.train(sources, *shapes.MODELS[name], rng)
            save_part(replace(model, judge=Judge(judging.LABELS, network)), path)
    return {name: as_model(path) for name, path in paths.items()}
