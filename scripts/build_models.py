"""Build the bundled models from the training splits of public data.

Run `python scripts/build_models.py DATA FONTS`, where DATA holds glyphs/mnist.npz and its
neighbours, and FONTS (such as /usr/share/fonts) holds the fonts that bundled/fonts.py and
bundled/devanagari.py name. Add `glyphs` or `devanagari` to build only those. It needs PyTorch, and
wordfreq for Devanagari.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from bundled import devanagari, glyphs, judging, lines, shapes, writers

from glyphwise.modelfile import save_part
from glyphwise.recognition.glyphs.judge import Judge
from glyphwise.recognition.loading import BUNDLED

DATA = "NIST's sets, USPS, Chars74K, CHoiCe and fonts, with drawn glyphs and composed lines"
LINES = 30_000


def build_model(name, sources):
    model = shapes.train(sources, *shapes.MODELS[name], np.random.default_rng(0))
    return replace(model, card=replace(model.card, data=DATA, credit=glyphs.CREDIT))


def build_glyphs(data: Path, fonts: Path) -> None:
    rng = np.random.default_rng(0)
    sources = glyphs.gather(data / "glyphs", fonts, rng)
    network = judging.train(*judging.examples(lines.Scribe(sources, rng), LINES))
    for name in shapes.MODELS:
        model = replace(build_model(name, sources), judge=Judge(judging.LABELS, network))
        save_part(model, BUNDLED / f"{name}.gw")
        print(f"{name}: {model.card.estimate}")
    writers.build(data)


def build_devanagari(data: Path, fonts: Path) -> None:
    model = devanagari.build(data, fonts)
    save_part(model, BUNDLED / "devanagari.gw")
    print(f"devanagari: {model.card.estimate}")


if __name__ == "__main__":
    builds = {"glyphs": build_glyphs, "devanagari": build_devanagari}
    for name in sys.argv[3:] or builds:
        builds[name](Path(sys.argv[1]), Path(sys.argv[2]))
