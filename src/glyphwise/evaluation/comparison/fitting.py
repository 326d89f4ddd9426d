"""Fit methods on the training part of one trial, and only then show them its test part."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from joblib import parallel_config

from glyphwise.classifiers.base import apply
from glyphwise.classifiers.predictors import Predictor
from glyphwise.classifiers.predictors.scores import is_rejection
from glyphwise.classifiers.svm.shared_grams import GramStore, sharing_grams
from glyphwise.ensembles.specs import as_spec, has_fusion
from glyphwise.errors import GlyphwiseError
from glyphwise.evaluation.comparison.grid import Method
from glyphwise.evaluation.comparison.material import Material
from glyphwise.modelfile.parts import encode
from glyphwise.parallel import map_threads
from glyphwise.recognition.card import Recipe
from glyphwise.recognition.glyphs.default_learner import DefaultLearner
from glyphwise.recognition.glyphs.learning import Samples, gather_rows
from glyphwise.recognition.holdout import Trial
from glyphwise.recognition.methods import fit_method

REJECTED = -1


class Job(NamedTuple):
    """Methods that go through the trial at `trial` together, and so share Gram matrices."""

    trial: int
    methods: tuple[Method, ...]


class Outcome(NamedTuple):
    """One method in one trial. Times are CPU seconds on one core, and include the features.

    Attributes
    ----------
    answers : ndarray of int
        The class of each test sample, or REJECTED.
    leads : ndarray of float32
        How far the best score is above the next.
    classifier : str
        With the tuned values.
    fit_seconds : float
    predict_seconds, describe_seconds : float
        For one sample. The second is a part of the first.
    model_bytes : int
    """

    answers: np.ndarray
    leads: np.ndarray
    classifier: str
    fit_seconds: float
    predict_seconds: float
    describe_seconds: float
    model_bytes: int


class _Fitted(NamedTuple):
    scorer: Predictor
    classifier: str
    # The part of the fit that was done earlier, and so is not on the clock.
    shared_seconds: float
    test_rows: Callable[[], tuple[np.ndarray, float]]


def run_job(material: Material, job: Job) -> list[Outcome | str]:
    """Give each method's outcome, or the reason why it failed."""

    def run(methods: tuple[Method, ...]) -> list[Outcome | str]:
        with parallel_config(backend="sequential"), sharing_grams() as grams:
            return [_attempt(material, job.trial, method, grams) for method in methods]

    # A second, empty item makes this a worker, whose nested work keeps to its own thread. Answers
    # and CPU times are then the same whatever else runs, and on any number of cores.
    return map_threads(run, [job.methods, ()])[0]


def _attempt(material: Material, index: int, method: Method, grams: GramStore) -> Outcome | str:
    try:
        return _test(material, material.plan.trials[index], method, grams)
    except Exception as error:  # Whatever one method does, the others go on.
        kind = "" if isinstance(error, GlyphwiseError) else f"{type(error).__name__}: "
        return kind + str(error).strip().partition("\n")[0]


def _test(material: Material, trial: Trial, method: Method, grams: GramStore) -> Outcome:
    classes, targets = np.unique(material.targets[trial.training], return_inverse=True)
    # A method is charged for what it shares, so that its time does not depend on the grid.
    start = time.thread_time() + grams.saved_seconds
    fitted = (_fit_default if method.is_default else _fit_named)(material, trial, targets, method)
    fit_seconds = time.thread_time() + grams.saved_seconds - start + fitted.shared_seconds
    rows, describe_seconds = fitted.test_rows()
    start = time.thread_time()
    scores = apply(fitted.scorer, rows)
    predict_seconds = (time.thread_time() - start) / len(rows) + describe_seconds
    if np.isnan(scores).any():
        raise GlyphwiseError("its scores are not numbers; scale the features")
    answers = classes[scores.argmax(axis=1)].astype(np.int32)
    # Only fusion rejects. Another method's equal scores are a tie, such as in a tree's leaf.
    if has_fusion(as_spec(fitted.classifier)):
        answers[is_rejection(scores)] = REJECTED
    arrays: dict[str, np.ndarray] = {}
    encode(fitted.scorer, arrays)
    return Outcome(
        answers,
        np.ptp(np.sort(scores, axis=1)[:, -2:], axis=1).astype(np.float32),
        fitted.classifier,
        fit_seconds,
        predict_seconds,
        describe_seconds,
        sum(array.nbytes for array in arrays.values()),
    )


def _fit_named(material: Material, trial: Trial, targets: np.ndarray, method: Method) -> _Fitted:
    families = material.families_of(method)
    learnt, held = map(np.hstack, zip(*(family.sides(trial) for family in families), strict=True))
    scorer, classifier = fit_method(
        learnt,
        targets,
        classifier=method.classifier,
        families=material.spans_of(method),
        scale=method.scale,
        pca=method.pca,
        tune=method.tune,
        groups=material.plan.groups[trial.training],
        seed=material.plan.seed,
    )
    seconds = sum(family.seconds for family in families)
    return _Fitted(scorer, classifier, seconds * len(learnt), lambda: (held, seconds))


def _fit_default(material: Material, trial: Trial, targets: np.ndarray, method: Method) -> _Fitted:
    plan, count = material.plan, len(targets)
    tiles, marks, groups = (
        each[trial.training] for each in (material.tiles, material.marks, plan.groups)
    )
    learner = DefaultLearner(Recipe(seed=plan.seed))
    samples = Samples(tiles, targets, marks, groups, np.zeros(count, bool))
    learnt = learner.fit(samples, np.arange(count), method.tune, np.random.default_rng(plan.seed))

    def test_rows() -> tuple[np.ndarray, float]:
        start, held, describer = (
            time.thread_time(),
            material.tiles[trial.testing],
            learner.describer,
        )
        rows = gather_rows(lambda block: describer(held[block]), len(held), describer.length)
        return rows, (time.thread_time() - start) / len(rows)

    return _Fitted(learnt.scorer, learnt.recipe.classifier, 0.0, test_rows)
