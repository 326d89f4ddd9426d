"""Compare two samples, with nobody enrolled."""

from typing import Any

import numpy as np

from glyphwise.writers.answers import Verification
from glyphwise.writers.background import LEAST_LENGTH, MOST_RATIO, Background, bundled_background
from glyphwise.writers.codebook import Tally
from glyphwise.writers.samples import Sample, one_hand, take_samples, without_copies


def verify(first: Any, second: Any) -> Verification:
    """Say how much likelier two samples are from one hand than from two.

    Parameters
    ----------
    first, second : image, or list of images of one hand
        Paths, PIL images or arrays of glyphs, lines or pages, in one script.
    """
    background = bundled_background()
    taken = (take_samples(one_hand(each), background.codebook) for each in (first, second))
    hands = [Sample.join(without_copies(samples)) for samples in taken]
    return compare(background, *(hand.tallied(background.codebook) for hand in hands))


def compare(background: Background, first: Tally, second: Tally) -> Verification:
    if min(float(first.length), float(second.length)) < LEAST_LENGTH:
        return Verification()
    (score,) = background.log_ratios(first, Tally(second.lengths[None], second.sums[None]))
    ratio = np.clip(np.exp(min(score, 50)), 1 / MOST_RATIO, MOST_RATIO)
    return Verification(float(ratio), float(score))
