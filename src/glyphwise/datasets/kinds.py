"""Tell a set of single glyphs from one of transcribed words, lines or pages."""

import numpy as np

from glyphwise.datasets.dataset import Dataset, Kind
from glyphwise.errors import InputError

# Width over height: few glyphs are wider than the first, and none is wider than the second.
_WIDE, _VERY_WIDE = 1.5, 3.0
# Nobody names so many classes and gives each one sample, except by a scheme such as "letter_01".
_MANY_CLASSES = 200
_BEYOND_CHANCE = 20


def sample_kind(dataset: Dataset) -> Kind:
    """Say whether the labels name glyphs or transcribe lines (words and pages count as lines).

    The form may settle it, as class folders do. Otherwise labels of one character are glyphs.
    Longer ones are the names of glyphs if they repeat as classes do, and transcripts if the
    images are as wide as their text is long.
    """
    if dataset.kind:
        return dataset.kind
    import regex

    labels, which, counts = np.unique(dataset.labels, return_inverse=True, return_counts=True)
    if not any(labels):
        raise InputError(f"{dataset.name}: has no labels or text")
    lengths = np.array([len(regex.findall(r"\X", label)) for label in labels])[which]
    if np.mean(lengths <= 1) >= 0.9:
        return "glyphs"
    widths = np.array([image.shape[1] / image.shape[0] for image in dataset.images])
    width = np.median(widths)
    varies = min(lengths.std(), widths.std()) > 1e-6
    grows_with_text = varies and np.corrcoef(lengths, widths)[0, 1] > 0.5
    if width >= _VERY_WIDE or (width >= _WIDE and grows_with_text) or _share(labels, "\n") > 0:
        return "lines"
    rare = np.mean(counts == 1)
    if rare < 0.2 or _share(labels, "_") > 0.9 or _share(labels, "/") > 0.9:
        return "glyphs"
    # Wide margins can make short words no wider than they are tall.
    is_text = _share(labels, " ") > 0.5 or (grows_with_text and len(labels) >= _BEYOND_CHANCE)
    is_open_ended = rare > 0.5 and (len(labels) > _MANY_CLASSES or is_text)
    return "lines" if width >= _WIDE or is_open_ended else "glyphs"


def _share(labels: np.ndarray, character: str) -> float:
    return float(np.mean(np.strings.find(labels, character) >= 0))
