"""Build the bundled models from the training splits of public data.

Run `python scripts/build_models.py DATA`, where DATA holds glyphs/mnist.npz and its neighbours.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from bundled import digits

import glyphwise as gw
from glyphwise.modelfile import save_part
from glyphwise.recognition.loading import BUNDLED

SOURCES = {"digits": digits}


def build(name: str, data: Path) -> None:
    source = SOURCES[name]
    images, labels, writers, non_glyphs = source.samples(data / "glyphs", np.random.default_rng(0))
    model = gw.GlyphRecognizer().fit(images, labels, writers, non_glyphs=non_glyphs).model_
    card = replace(model.card, data=source.DATA, credit=source.CREDIT)
    save_part(replace(model, card=card), BUNDLED / f"{name}.gw")
    print(f"{name}: {card.estimate}")


if __name__ == "__main__":
    for name in sys.argv[2:] or SOURCES:
        build(name, Path(sys.argv[1]))
