"""Train a glyph model: trial fits for an honest estimate, then the fit on everything."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from glyphwise.classifiers.calibration import Calibration
from glyphwise.classifiers.options import check_count
from glyphwise.errors import InputError
from glyphwise.imaging.tiles import TILE, GreyImages, ink_tiles
from glyphwise.recognition.card import Card, Estimate, Recipe
from glyphwise.recognition.exemplars import Exemplars, fingerprints
from glyphwise.recognition.glyphs.adding_learner import AddingLearner
from glyphwise.recognition.glyphs.default_learner import DefaultLearner
from glyphwise.recognition.glyphs.learning import Learner, Samples
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.glyphs.trials import scores_of, try_then_fit
from glyphwise.recognition.labels import Confusion, count_confusions, encode_labels

# A held-out sample is suspect when the log-probability of its label is this far below zero.
_SUSPECT_ODDS = 6.0
# Fewer new samples than this say less about calibration than the earlier model knew.
_ENOUGH_TO_RECALIBRATE = 500


class Suspect(NamedTuple):
    """The sample at `position`, which has `label` but `looks_like` another class."""

    position: int
    label: str
    looks_like: str


@dataclass(frozen=True)
class TrainingReport:
    """What training found out about the data.

    Attributes
    ----------
    estimate : Estimate or None
        None if no sample could be held out, as when each class has one.
    confusions : tuple of Confusion
        Among the held-out samples, the commonest first.
    suspects : tuple of Suspect
        Samples that look mislabelled, the clearest first.
    """

    estimate: Estimate | None
    confusions: tuple[Confusion, ...]
    suspects: tuple[Suspect, ...]


def choose_recipe(base: GlyphModel | None, **options: Any) -> Recipe:
    """Give the recipe of `base`, or the default one, with those `options` that are not None."""
    given = {name: value for name, value in options.items() if value is not None}
    if not isinstance(given.get("classifier", ""), str):
        from glyphwise.ensembles.specs import as_spec

        given["classifier"] = str(as_spec(given["classifier"]))
    if "seed" in given:
        check_count("the seed", given["seed"], 2**32 - 1, least=0)
        given["seed"] = int(given["seed"])
    recipe = replace(base.card.recipe if base else Recipe(), **given)
    _learner_for(recipe)  # It refuses a faulty recipe before any data is loaded.
    return recipe


def train_glyph_model(
    images: GreyImages,
    labels: ArrayLike,
    recipe: Recipe,
    *,
    groups: ArrayLike | None = None,
    base: GlyphModel | None = None,
    non_glyphs: GreyImages = (),
    tune: bool = False,
    name: str = "",
) -> tuple[GlyphModel, TrainingReport]:
    """Train on grey images. The arguments are those of `GlyphRecognizer.fit`."""
    learner, random = _learner_for(recipe), np.random.default_rng(recipe.seed)
    names, label_type, targets = encode_labels(_one_each("labels", labels, images), base)
    groups = None if groups is None else _one_each("groups", groups, images).astype(str)
    samples = _gather(images, non_glyphs, targets, groups, names, base, learner.describer.side)
    if base and recipe == base.card.recipe and not tune:
        learner = AddingLearner.of(base, names, samples) or learner
    seen = base.exemplars.seen if base else np.zeros(0, np.int64)
    testable = ~samples.inherited & (samples.targets >= 0) & ~np.isin(samples.marks, seen)

    tested, scores, learnt = try_then_fit(learner, samples, testable, tune, random)
    truths, answers = samples.targets[tested], scores.argmax(axis=1)
    if base and len(tested) < _ENOUGH_TO_RECALIBRATE:
        calibration = base.calibration
    elif len(tested):
        calibration = Calibration.fit(scores, truths, len(learnt.contradicted) / len(images))
    else:
        calibration = Calibration.guess(scores_of(learner, learnt, samples, learnt.used[:1000]))
    estimate = None
    if len(tested):
        untested = len(np.setdiff1d(targets, truths))
        accuracy = float(np.mean(truths == answers))
        different = len(np.unique(samples.marks[tested]))  # Copies are no further evidence.
        estimate = Estimate(accuracy, different, samples.groups is not None, untested)

    leads = scores[np.arange(len(tested)), truths] - scores.max(axis=1)
    odd = calibration.log_probabilities(scores)[np.arange(len(tested)), truths] < -_SUSPECT_ODDS
    doubts = dict(
        zip(tested[odd].tolist(), zip(leads[odd], answers[odd], strict=True), strict=True)
    )
    doubts.update(learnt.contradicted)
    suspects = [
        Suspect(index, names[targets[index]], names[doubts[index][1]])
        for index in sorted(doubts, key=lambda index: doubts[index][0])
    ]
    confusions = count_confusions([names[i] for i in truths], [names[i] for i in answers])

    used = np.sort(learnt.used)
    marks = np.append(seen, samples.marks[: len(images)])
    exemplars = Exemplars.of(samples.tiles[used], samples.targets[used], samples.marks[used], marks)
    card = Card(learnt.recipe, name, len(images), estimate)
    if base:
        data = " + ".join(filter(None, (base.card.data, name)))
        card = Card(
            learnt.recipe, data, base.card.n_samples + len(images), estimate, base.card.credit
        )
    judge = replace(base.judge, inherited=True) if base and base.judge else None
    if judge and judge.reader and not set(names) <= set(judge.reader.labels):
        judge = replace(judge, reader=None)  # It would vote against every new class.
    model = GlyphModel(
        names, label_type, learner.describer, learnt.scorer, calibration, exemplars, card, judge
    )
    model = replace(model, shortcut=learnt.first_stage())
    return model, TrainingReport(estimate, confusions, tuple(suspects))


def _one_each(name: str, values: ArrayLike, images: GreyImages) -> np.ndarray:
    values = np.asarray(values)
    if not len(images):
        raise InputError("there are no images to learn from")
    if values.shape not in ((len(images),), (len(images), 1)):
        raise InputError(f"there are {len(images)} images, but {name} of shape {values.shape}")
    return values.ravel()


def _learner_for(recipe: Recipe) -> Learner:
    if DefaultLearner.serves(recipe):
        return DefaultLearner(recipe)
    from glyphwise.recognition.glyphs.method_learner import MethodLearner

    return MethodLearner(recipe)


def _gather(
    images: GreyImages,
    non_glyphs: GreyImages,
    targets: np.ndarray,
    groups: np.ndarray | None,
    names: tuple[str, ...],
    base: GlyphModel | None,
    side: int,
) -> Samples:
    """Put the new samples first, so that their positions are those that the caller knows."""
    count = len(images)
    if len(non_glyphs):
        images, targets = [*images, *non_glyphs], np.append(targets, np.full(len(non_glyphs), -1))
    tiles = ink_tiles(images)
    if not tiles.any():
        raise InputError("every image is blank")
    marks = fingerprints(tiles)
    if side != TILE:
        tiles = ink_tiles(images, side=side)
    if base:
        old = base.exemplars.tiles(base.describer.side)
        if base.describer.side != side:
            old = ink_tiles(old, side=side, is_ink=True)
        places = {label: index for index, label in enumerate(names)}
        renumbered = np.array([*(places[label] for label in base.labels), -1])
        # An image that is given again takes its new label.
        kept = ~np.isin(base.exemplars.marks, marks)
        if len(names) > len(base.labels):  # What was no glyph may be one of the new classes.
            kept &= base.exemplars.targets >= 0
        tiles = np.concatenate([tiles, old[kept]])
        marks = np.append(marks, base.exemplars.marks[kept])
        targets = np.append(targets, renumbered[base.exemplars.targets[kept]])
    missing = np.setdiff1d(np.arange(len(names)), targets)
    if len(missing):
        raise InputError(f"every sample of {names[missing[0]]!r} now has another label")
    if groups is not None:
        groups = np.unique(groups, return_inverse=True)[1]
        # One writer cannot be held out.
        groups = np.append(groups, np.full(len(tiles) - count, -1)) if groups.any() else None
    return Samples(tiles, targets, marks, groups, np.arange(len(tiles)) >= len(images))
