"""Real digits, the forms and pens that they lack, and shapes that are no digit."""

import numpy as np

import glyphwise as gw
from bundled import non_glyphs, pen

DATA = "MNIST, USPS and Chars74K, with redrawn and synthetic digits"
CREDIT = (
    "MNIST: LeCun, Cortes and Burges, from NIST, with writers from Yadav and Bottou's QMNIST. "
    "USPS: LeCun et al., AT&T. Chars74K: de Campos, Babu and Varma. "
    "Letters, as examples of what is no digit: NIST; EMNIST by Cohen, Afshar, Tapson and van "
    "Schaik."
)

# Forms that are common outside the United States, and so rare in the sets.
FORMS = {
    "0": ["3,0 0,3 0,8 3,10 6,7 6,2 3,0 1,1", "4,0 1,2 0,7 3,10 6,6 5,1 2,1"],
    "1": [
        "0,2.5 3,0; 3,0 3,10",
        "0,4 4,0; 4,0 4,10",
        "0,5.5 2.5,3 4.5,0; 4.5,0 4.5,10",
        "0,2.5 3,0; 3,0 3,10; 0,10 6,10",
        "0,4 3.5,0; 3.5,0 3.5,10; 1,10 6,10",
        "1.5,1.3 3,0; 3,0 3,10; 0.5,10 5.5,10",
    ],
    "2": [
        "0,2.5 3,0 6,2.5 3,7 0,10; 0,10 7,10",
        "1.5,3.5 0.5,2 3,0 5.5,2.5 0,10; 0,10 2,9 5,10 7,9",
    ],
    "3": ["0,0 6,0; 6,0 2,4; 2,4 5,4.5 6,7.5 3,10 0,9"],
    "4": [
        "5,0 0,7; 0,7 7,7; 5,0 5,10",
        "4,0 0,7; 0,7 7,7; 5,4 5,10",
        "3,0 1,4 0,7 3,7.2 7,7; 4.5,4.5 4,10",
    ],
    "5": ["1.5,0 6.5,0; 1.5,0 0.7,4.5; 0.7,4.5 3.5,3.7 6,6.5 3.5,10 0,9"],
    "6": ["5.5,1 3.5,0 0.7,3 0.3,8 3,10 6,7.5 3.5,4.7 0.3,6.5"],
    "7": [
        "0,0 6,0; 6,0 2.5,10; 1.5,5 7,5",
        "0,0.5 6,0; 6,0 4,10; 2,5.5 8,5",
        "0,2 0,0; 0,0 6,0; 6,0 3,10; 2,5 7,5",
        "0,1 1.5,0 3.5,0.7 6,0; 6,0 3,10; 1,5.5 7.5,5",
        "0,0 6,0; 6,0 2,10",
        "0,3 0.3,0; 0.3,0 6,0; 6,0 4,10",
    ],
    "9": [
        "5.5,1 3,0 0,2.5 2.5,5 5.5,3 5.5,1; 5.5,1 5.7,6 4,9.7 0,9",
        "5.5,1 3,0 0.5,2 2.5,4.3 5.5,2.5 5.5,1; 5.5,1 5.3,7 3,10 0.5,9.3 0,7.7",
    ],
}
UNLIKE_DIGITS = list("ACEFHKMNPRUVWXadefhknr")
DRAWN_A_FORM, REDRAWN, PAIRS, SCRIBBLES = 150, 12_000, 2000, 300


def samples(folder, rng):
    """Give images, labels, writers and non-glyphs."""

    def load(name, wanted):
        data = gw.load_dataset(folder / f"{name}.npz").training_part()
        return data.take(np.isin(data.labels, wanted))

    mnist, usps, chars = (load(name, list("0123456789")) for name in ("mnist", "usps", "chars74k"))
    chosen = mnist.take(rng.choice(len(mnist), REDRAWN, replace=False))
    broad = pen.enlarge(chosen.images)
    fine = pen.with_fine_pen(broad, rng)
    forms = [(label, path) for label, paths in FORMS.items() for path in paths] * DRAWN_A_FORM
    drawn = [pen.draw(path, rng) for _, path in forms]
    # A margin keeps the polarity of a tightly drawn shape plain.
    made = [np.pad(ink, pen.SIZE // 8) for ink in fine + drawn]

    images = [*mnist.images, *usps.images, *chars.images, *made]
    labels = [*mnist.labels, *usps.labels, *chars.labels, *chosen.labels, *(f[0] for f in forms)]
    unknown = iter(f"unknown {number}" for number in range(len(images)))
    writers = [
        *mnist.writers,
        *(next(unknown) for _ in range(len(usps) + len(chars))),
        *chosen.writers,
        *(next(unknown) for _ in drawn),
    ]

    def pick(glyphs):
        return glyphs[rng.integers(len(glyphs))]

    pens = [broad, fine, drawn]
    others = [non_glyphs.side_by_side(pick(g), pick(g), rng) for g in (pens * PAIRS)[:PAIRS]]
    others += [non_glyphs.scribble(rng) for _ in range(SCRIBBLES)]
    others += [non_glyphs.crossed_out(pick(fine), rng) for _ in range(SCRIBBLES)]
    others = [np.pad(ink, pen.SIZE // 8) for ink in others]
    for name in ("nist_capitals", "emnist_letters"):
        others += list(load(name, UNLIKE_DIGITS).images)
    return images, labels, writers, others
