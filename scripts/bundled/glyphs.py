"""Gather the glyphs that the bundled models learn from. Ink is high on zero."""

from string import ascii_letters, ascii_uppercase, digits
from typing import NamedTuple

import numpy as np

import glyphwise as gw
from bundled import fonts, forms, pen

CREDIT = (
    "MNIST: LeCun, Cortes and Burges, from NIST, with writers from Yadav and Bottou's QMNIST. "
    "USPS: LeCun et al., AT&T. Chars74K: de Campos, Babu and Varma. Capitals: NIST. "
    "EMNIST: Cohen, Afshar, Tapson and van Schaik. CHoiCe: Zhang, Gedeon, Caldwell and Plested. "
) + fonts.CREDIT

WRITTEN = ("mnist", "usps", "chars74k", "nist_capitals", "emnist", "choice")
"""The sources that people wrote."""

# EMNIST gives both cases of these one label, though their shapes differ.
_MIXED = "IJKLMPY"
_DRAWN_A_DIGIT, _DRAWN_A_LETTER = 100, 30


class Glyphs(NamedTuple):
    """The samples of one source. Those with no known writer each count as a writer."""

    images: list
    labels: list
    writers: list


def gather(folder, font_folder, rng):
    """Give the glyphs of each source by its name, from training splits alone."""

    def load(name, wanted):
        data = gw.load_dataset(folder / f"{name}.npz").training_part()
        data = data.take(np.isin(data.labels, list(wanted)))
        return _named(name, data.images, data.labels.tolist(), data.writers)

    def render(names, wanted):
        writers, labels, inks = zip(*fonts.render(font_folder, names, wanted), strict=True)
        return _named("font", pen.with_margins(inks), labels, writers)

    def draw(name, paths, count):
        chosen = [(label, path) for label in paths for path in paths[label]] * count
        inks = pen.with_margins(pen.draw(path, rng) for _, path in chosen)
        return _named(name, inks, [label for label, _ in chosen], None)

    everything = digits + ascii_letters
    return {
        "mnist": load("mnist", digits),
        "usps": load("usps", digits),
        "chars74k": load("chars74k", everything),
        "nist_capitals": load("nist_capitals", ascii_uppercase),
        "emnist": load("emnist_letters", set(ascii_letters) - set(_MIXED)),
        "choice": load("choice", ascii_letters),
        "printed": render(fonts.PRINTED, everything),
        "handlike": render(fonts.HANDLIKE, everything),
        "lettered": render(fonts.CAPITALS, digits + ascii_uppercase),
        "drawn_digits": draw("digit", forms.DIGITS, _DRAWN_A_DIGIT),
        "drawn_letters": draw("letter", forms.LETTERS, _DRAWN_A_LETTER),
    }


def _named(name, images, labels, writers):
    writers = range(len(labels)) if writers is None else writers
    return Glyphs(list(images), list(labels), [f"{name} {writer}" for writer in writers])
