"""Run the trial fits and the fit on everything, in whichever order takes least time."""

from collections.abc import Sequence

import numpy as np

from glyphwise import progress
from glyphwise.parallel import map_threads
from glyphwise.recognition.glyphs.learning import Learner, Learnt, Samples, gather_rows
from glyphwise.recognition.holdout import Trial, plan_trials

# A trial that saw this share of the samples can take in the rest, and so become the final fit.
_NEARLY_ALL = 0.85


def try_then_fit(
    learner: Learner,
    samples: Samples,
    testable: np.ndarray,
    tune: bool,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, Learnt]:
    """Give the held-out samples, their scores, and what is learnt from all samples."""
    targets = samples.targets
    trials = list(plan_trials(targets, samples.marks, samples.groups, testable, random))
    if len(trials) > 1 and len(targets) <= learner.quick_up_to and not tune:
        scores, learnt = _side_by_side(learner, samples, trials, random)
    else:
        scores, learnt = _in_turn(learner, samples, trials, tune, random)
    return (
        np.concatenate([np.zeros(0, int), *(trial.testing for trial in trials)]),
        np.concatenate([np.zeros((0, targets.max() + 1), np.float32), *scores]),
        learnt,
    )


def scores_of(learner: Learner, learnt: Learnt, samples: Samples, chosen: np.ndarray) -> np.ndarray:
    def score(block: slice) -> np.ndarray:
        return learnt.scorer(learner.describer(samples.tiles[chosen[block]]))

    return gather_rows(score, len(chosen), learnt.scorer.n_outputs)


def _side_by_side(
    learner: Learner, samples: Samples, trials: Sequence[Trial], random: np.random.Generator
) -> tuple[list[np.ndarray], Learnt]:
    """Give each fit a core: much of a small one is serial, and gains nothing from more."""
    final: list[Learnt] = []
    streams = random.spawn(len(trials))

    def run(at: int) -> np.ndarray | None:
        if at < 0:
            final.append(learner.fit(samples, np.arange(len(samples.targets)), False, random))
            return None
        learnt = learner.fit(samples, trials[at].training, False, streams[at], rough=True)
        return scores_of(learner, learnt, samples, trials[at].testing)

    # The final fit is the longest, so it starts first.
    results = map_threads(run, range(-1, len(trials)), "Training")
    return [scores for scores in results if scores is not None], final[0]


def _in_turn(
    learner: Learner,
    samples: Samples,
    trials: Sequence[Trial],
    tune: bool,
    random: np.random.Generator,
) -> tuple[list[np.ndarray], Learnt]:
    everything, scores = np.arange(len(samples.targets)), []
    with progress.task("Training", len(trials) + 1) as advance:
        for training, testing in trials:
            may_be_final = len(trials) == 1 and len(training) > _NEARLY_ALL * len(everything)
            learnt = learner.fit(samples, training, tune, random, rough=not may_be_final)
            scores.append(scores_of(learner, learnt, samples, testing))
            advance(1)
            if may_be_final and learnt.include:
                learnt = learnt.include(np.setdiff1d(everything, training))
                break
            del learnt  # It holds the solver's kernel values.
        else:
            learnt = learner.fit(samples, everything, tune, random)
        advance(1)
    return scores, learnt
