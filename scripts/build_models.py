"""Build the bundled models from the training splits of public data.

Run `python scripts/build_models.py DATA FONTS`, where DATA holds glyphs/mnist.npz and its
neighbours, and FONTS (such as /usr/share/fonts) holds the fonts that bundled/fonts.py and
bundled/devanagari.py name. Add `glyphs`, `touching` or `devanagari` to build only those;
`touching` adds its line model to the `digits` that `glyphs` built. It needs PyTorch, and wordfreq
for Devanagari.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from bundled import devanagari, glyphs, judging, lines, shapes, touching, writers

from glyphwise.modelfile import save_part
from glyphwise.recognition.glyphs.judge import Judge
from glyphwise.recognition.loading import BUNDLED, as_model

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


def build_touching(data: Path, fonts: Path) -> None:
    rng, model = np.random.default_rng(0), as_model(BUNDLED / "digits.gw")
    reader = touching.train(lines.Scribe(glyphs.gather(data / "glyphs", fonts, rng), rng), DATA)
    save_part(replace(model, judge=replace(model.judge, reader=reader)), BUNDLED / "digits.gw")
    print(f"touching: {reader.card.estimate}")


def build_devanagari(data: Path, fonts: Path) -> None:
    model = devanagari.build(data, fonts)
    save_part(model, BUNDLED / "devanagari.gw")
    print(f"devanagari: {model.card.estimate}")


if __name__ == "__main__":
    builds = {"glyphs": build_glyphs, "touching": build_touching, "devanagari": build_devanagari}
    for name in sys.argv[3:] or builds:
        builds[name](Path(sys.argv[1]), Path(sys.argv[2]))
