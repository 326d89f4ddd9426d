"""Number the labels that a caller gives, and count how they are confused."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphwise.errors import InputError
from glyphwise.recognition.glyphs.model import LABEL_TYPES, GlyphModel

MAX_CLASSES = 10_000

_TYPES_BY_DTYPE = {"U": "text", "i": "int", "u": "int", "f": "float", "b": "bool"}


class Confusion(NamedTuple):
    """How many samples of `label` were read as `read_as`."""

    label: str
    read_as: str
    times: int


def count_confusions(truths: Sequence[str], answers: Sequence[str]) -> tuple[Confusion, ...]:
    pairs = Counter(pair for pair in zip(truths, answers, strict=True) if pair[0] != pair[1])
    return tuple(Confusion(*pair, times) for pair, times in pairs.most_common())


def encode_labels(
    labels: np.ndarray, base: GlyphModel | None
) -> tuple[tuple[str, ...], str, np.ndarray]:
    """Give the sorted classes as NFC text, with those of `base`; their type; and the targets."""
    if labels.dtype.kind == "O":
        if any(label is None or label != label for label in labels):
            raise InputError("a label is missing")
        labels = np.array(labels.tolist())
    label_type = _TYPES_BY_DTYPE.get(labels.dtype.kind)
    if label_type is None:
        raise InputError(f"labels must be text or numbers, got {labels.dtype}")
    if label_type == "float" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise InputError("labels must name classes, but some are missing or fractions")
    values, which = np.unique(labels, return_inverse=True)
    texts = [unicodedata.normalize("NFC", str(value)) for value in values.tolist()]
    if base and base.label_type != label_type:
        label_type, texts = (
            "text",
            [text.removesuffix(".0" * (label_type == "float")) for text in texts],
        )
    if "" in texts:
        raise InputError(f"sample {np.argmax(labels == '')} has an empty label")
    names = sorted({*texts, *(base.labels if base else ())}, key=LABEL_TYPES[label_type])
    if len(names) < 2:
        raise InputError(f"there is only one class, {names[0]!r}; a recogniser needs two or more")
    if len(names) > MAX_CLASSES:
        raise InputError(f"there are {len(names):,} classes, past the limit of {MAX_CLASSES:,}")
    places = {name: index for index, name in enumerate(names)}
    return tuple(names), label_type, np.array([places[text] for text in texts])[which]
