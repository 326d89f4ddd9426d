"""Scores of answers against the truth."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphwise.recognition.spelling import tidy


def character_error_rate(
    truths: Sequence[str], answers: Sequence[str], *, spaces: bool = True
) -> float:
    """Give all edits over all characters of the truths, in code points of tidy text."""
    edits = length = 0
    for pair in zip(truths, answers, strict=True):
        truth, answer = (tidy(text) if spaces else tidy(text).replace(" ", "") for text in pair)
        edits += Levenshtein.distance(truth, answer)
        length += len(truth)
    return edits / max(length, 1)


def calibration_error(confidences: np.ndarray, right: np.ndarray, bins: int = 15) -> float:
    """Give the expected calibration error: the mean gap between confidence and accuracy by bin."""
    places = np.minimum((confidences * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(places, confidences - right)).sum() / len(right))
