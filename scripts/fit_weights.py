"""Fit the weights in `glyphwise/recognition/glyphs/weights.py`, and print them.

Run `python scripts/fit_weights.py DATA FONTS FOLDER`, with DATA and FONTS as for build_models.py.
Stand-ins for `digits` and `latin` are trained without a quarter of the writers, and kept in
FOLDER. The weights are fitted to lines composed from those writers' training glyphs.
"""

import sys
from pathlib import Path
from string import ascii_uppercase, digits

import numpy as np
from bundled import glyphs, lines, pen, stand_ins, weighing

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from composing import photograph, random_amount, write

LINES = 4000


def photos(sources, lettered, rng):
    """Give photos of lines with their text: in many made-up hands, and as the glyphs stand."""
    scribe = lines.Scribe(sources, rng)
    numerals, capitals = (
        (pen.enlarge(sources[name].images), np.array(sources[name].labels))
        for name in ("mnist", "nist_capitals")
    )
    for number in range(LINES):
        if number % 2:
            ink, _, labels, height = scribe.write(lettered)
            if lines.SCRIBBLE in labels:
                continue
            page, text = 255 - ink, "".join(each for each in labels if each != lines.SPECK)
        else:
            in_capitals, height = lettered and rng.random() < 0.5, 48
            text = "".join(rng.choice(list(ascii_uppercase if in_capitals else digits), 5))
            gap = None if not lettered and rng.random() < 0.3 else rng.uniform(0.08, 0.35)
            text = random_amount(rng) if gap and not in_capitals and rng.random() < 0.6 else text
            page = write(text, capitals if in_capitals else numerals, rng, gap=gap)
        scale = rng.uniform(13, 24) / height if rng.random() < 0.25 else 1
        yield photograph(page, rng, scale=min(scale, 1), blur=rng.uniform(0.2, 0.8), noise=3), text


def main(data, fonts, folder):
    folder.mkdir(exist_ok=True)
    known, unseen = stand_ins.split(glyphs.gather(data / "glyphs", fonts, np.random.default_rng(1)))
    for name, model in stand_ins.load(folder, known).items():
        shots = photos(unseen, name == "latin", np.random.default_rng(2))
        examples = filter(None, (weighing.example(*shot, model) for shot in shots))
        print(f"{name}: {weighing.fit(examples)}", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
