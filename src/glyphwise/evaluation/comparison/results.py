"""Score each method, and test it against the best."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from glyphwise.evaluation.comparison.fitting import REJECTED, Outcome
from glyphwise.evaluation.comparison.grid import Method
from glyphwise.evaluation.comparison.significance import (
    accuracy_interval,
    corrected_t_test,
    holm,
    mcnemar,
)
from glyphwise.evaluation.comparison.splitting import Plan
from glyphwise.evaluation.comparison.study import Study

LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Result:
    """How one method did over all trials. Rates are fractions.

    Attributes
    ----------
    method : Method
    accuracy : float
        With its 95% `interval`. The share that was `rejected` counts as wrong.
    macro_f1 : float
    fit_seconds, predict_seconds, describe_seconds, model_bytes
        The medians of those of `Outcome`.
    trial_accuracies, tuned : tuple
        For each trial, its accuracy and, after tuning, the classifier that was chosen.
    answers, leads : ndarray
        Those of `Outcome`, for the samples of `Plan.tested`.
    p_mcnemar, p_t_test : float or None
        Against the best, after Holm's correction. The t-test needs two or more trials.
    verdict : {"best", "worse", "unclear"}
        "worse" if every test that could be made says so at the 5% level.
    """

    method: Method
    accuracy: float
    interval: tuple[float, float]
    macro_f1: float
    rejected: float
    fit_seconds: float
    predict_seconds: float
    describe_seconds: float
    model_bytes: int
    trial_accuracies: tuple[float, ...]
    tuned: tuple[str, ...]
    answers: np.ndarray = field(repr=False)
    leads: np.ndarray = field(repr=False)
    p_mcnemar: float | None = None
    p_t_test: float | None = None
    verdict: str = "best"

    def to_dict(self) -> dict[str, Any]:
        """Give the method's fields and the figures, without the answers."""
        figures = {each.name: getattr(self, each.name) for each in fields(self)[1:] if each.repr}
        return asdict(self.method) | figures


def rank(study: Study, plan: Plan, outcomes: Mapping[Method, Sequence[Outcome]]) -> list[Result]:
    """Give the results, the most accurate first."""
    results = [_score(study, plan, *each) for each in outcomes.items()]
    results.sort(key=lambda result: -result.accuracy)
    if len(results) < 2:
        return results
    best, *others = results
    # McNemar's test wants each sample once.
    once = np.concatenate([trial.testing for trial in plan.trials[: plan.first_round]])
    right = [result.answers[: len(once)] == study.targets[once] for result in results]
    tests = [holm([mcnemar(right[0], each, plan.groups[once]) for each in right[1:]])]
    if len(plan.trials) > 1:
        ratio = len(plan.tested) / sum(len(trial.training) for trial in plan.trials)
        gaps = [np.subtract(best.trial_accuracies, each.trial_accuracies) for each in others]
        tests.append(holm([corrected_t_test(each, ratio) for each in gaps]))
    return [best] + [
        replace(
            result,
            p_mcnemar=p[0],
            p_t_test=p[1] if p[1:] else None,
            verdict="worse" if max(p) < LEVEL else "unclear",
        )
        for result, *p in zip(others, *tests, strict=True)
    ]


def _score(study: Study, plan: Plan, method: Method, outcomes: Sequence[Outcome]) -> Result:
    answers, leads, classifiers, *costs = zip(*outcomes, strict=True)
    fit, predict, describe, size = np.median(costs, axis=1).tolist()
    tested, said = plan.tested, np.concatenate(answers)
    truths = study.targets[tested]
    by_trial = [
        float(np.mean(each == study.targets[trial.testing]))
        for each, trial in zip(answers, plan.trials, strict=True)
    ]
    return Result(
        method,
        float(np.mean(said == truths)),
        accuracy_interval(said == truths, study.marks[tested], plan.groups[tested]),
        float(f1_score(truths, said, labels=np.unique(truths), average="macro", zero_division=0)),
        float(np.mean(said == REJECTED)),
        fit,
        predict,
        describe,
        round(size),
        tuple(by_trial),
        classifiers if method.tune else (),
        said,
        np.concatenate(leads),
    )
