"""Make a model from samples, or a larger model from a model and more samples."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glyphwise.errors import InputError
from glyphwise.writers.background import Background
from glyphwise.writers.glyphs import Glyphs
from glyphwise.writers.model import METHODS, MOST_UNIT, WriterModel
from glyphwise.writers.samples import Sample
from glyphwise.writers.stroke_matcher import StrokeMatcher

MOST_WRITERS = 5000
_GLYPHS_A_WRITER = 200


def check_method(method: str, unit: int) -> None:
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, got {method!r}")
    if unit not in range(1, MOST_UNIT + 1) or (unit > 1 and method != "pca"):
        raise InputError(f"a unit is 1 glyph, or up to {MOST_UNIT} with the method pca; got {unit}")


def as_names(names: Any, enrolled: Sequence[str] = ()) -> list[str]:
    """Spell names in NFC, and refuse blank ones, or too many."""
    if isinstance(names, str) or np.ndim(names) != 1:
        raise InputError("expected a list with the writer's name for each image")
    # NaN is how a table says that a name is missing.
    texts = ["" if name is None or name != name else str(name).strip() for name in names]
    if "" in texts:
        raise InputError(f"image {texts.index('')} has no writer's name")
    texts = [unicodedata.normalize("NFC", text) for text in texts]
    if (count := len({*texts, *enrolled})) > MOST_WRITERS:
        raise InputError(f"a model holds up to {MOST_WRITERS:,} writers, got {count:,}")
    return texts


def enrol(
    samples: Sequence[Sample],
    names: Sequence[str],
    background: Background,
    *,
    base: WriterModel | None = None,
    method: str = "default",
    unit: int = 1,
) -> WriterModel:
    """Enrol each sample under its name. Those of a name that `base` has are added to it."""
    if len(samples) != len(names) or not samples:
        raise InputError(f"expected a name for each image, got {len(names)} for {len(samples)}")
    given: dict[str, list[Sample]] = {}
    for sample, name in zip(samples, names, strict=True):
        given.setdefault(name, []).append(sample)
    hands = _hands_of(base) if base else {}
    for name, own in given.items():
        if not any(len(each.glyphs) for each in own):
            raise InputError(f"no writing was found in the images of {name}")
        hands[name] = Sample.join([hands[name], *own] if name in hands else own)

    ordered = tuple(sorted(hands))
    kept = [_choose_glyphs(hands[name].glyphs) for name in ordered]
    if short := [name for name, glyphs in zip(ordered, kept, strict=True) if len(glyphs) < unit]:
        raise InputError(f"{short[0]} has too few glyphs for units of {unit}")
    owners = np.repeat(np.arange(len(kept), dtype=np.int32), [len(each) for each in kept])
    model = WriterModel(ordered, method, unit, Glyphs.join(kept), owners)
    if method != "default":
        return model
    if (base and base.strokes) or any(hand.is_running for hand in hands.values()):
        tallies = [
            (hands[name].tally if base and base.strokes and name in base.names else None)
            or hands[name].tallied(background.codebook)
            for name in ordered
        ]
        return replace(model, strokes=StrokeMatcher.fit(background, tallies))
    if len(ordered) == 1:
        return model
    from glyphwise.writers.shape_training import fit_shapes

    return replace(model, shapes=fit_shapes(model.glyphs, owners, len(ordered)))


def _hands_of(model: WriterModel) -> dict[str, Sample]:
    strokes = model.strokes
    return {
        name: Sample(model.glyphs[model.owners == at], strokes.tally(at) if strokes else None)
        for at, name in enumerate(model.names)
    }


def _choose_glyphs(glyphs: Glyphs) -> Glyphs:
    """Keep a fair share. Copies are dropped, for they would make the calibration too sure."""
    distinct = {frame.tobytes(): at for at, frame in enumerate(glyphs.frames)}
    chosen = np.random.default_rng(0).permutation(list(distinct.values()))[:_GLYPHS_A_WRITER]
    return glyphs[np.sort(chosen)]
