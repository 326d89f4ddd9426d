"""What could make a comparison mislead, and what was done about it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from glyphwise.datasets import Dataset
from glyphwise.datasets.feature_tables import FeatureSet
from glyphwise.errors import InputError
from glyphwise.evaluation.comparison.splitting import Plan, own_sides
from glyphwise.evaluation.comparison.study import Study
from glyphwise.evaluation.comparison.telltales import find_telltales
from glyphwise.recognition.holdout import Trial

_NAMED = 5


class Finding(NamedTuple):
    """`count` cases under one `check`. `leaks` means that the figures are too high for it."""

    check: str
    count: int  # type: ignore[assignment]
    message: str
    leaks: bool = False


def screen_columns(samples: Dataset, keep: bool) -> tuple[Dataset, list[Finding]]:
    """Leave out the columns that give the label away, unless told to `keep` them."""
    if not isinstance(samples, FeatureSet):
        return samples, []
    findings = [Finding("columns", 1, f"Left out the column {why}") for why in samples.unused]
    telltales, names = find_telltales(samples), defaultdict(list)
    for place, reason, is_certain in telltales:
        names[reason, is_certain].append(repr(samples.columns[place].name))
    for (reason, is_certain), found in names.items():
        what = f"Each of the columns {_some(found)}" if found[1:] else f"The column {found[0]}"
        done = "it is used all the same" if keep else "it is left out"
        done = done if is_certain else "it is used, so make sure that it is a measurement"
        message = f"{what} {reason}; {done}"
        findings.append(Finding("telltales", len(found), message, is_certain and keep))
    dropped = [each.place for each in telltales if each.is_certain and not keep]
    if len(dropped) == len(samples.columns):
        raise InputError(
            f"{samples.name}: every column gives the label away; --keep-telltales uses them"
        )
    return samples.without(dropped), findings


def audit(study: Study, plan: Plan) -> list[Finding]:
    """Check the samples, the data's own split, and the trials that will really be run."""
    count = len(study.samples.skipped)
    skipped = [Finding("skipped", count, f"Samples that could not be loaded: {count:,}")]
    checks = _copies(study), _across(study, plan), _uneven(plan), _untaught(study, plan)
    return [*skipped[:count], *chain(*checks)]


def _copies(study: Study) -> Iterator[Finding]:
    marks, first, which = np.unique(study.marks, return_index=True, return_inverse=True)
    if repeated := len(which) - len(marks):
        yield Finding("duplicates", repeated, f"Samples that are copies of another: {repeated:,}")
    if len(odd := np.flatnonzero(study.targets != study.targets[first][which])):
        samples, count = study.samples, len(np.unique(which[odd]))
        pair = " and ".join(
            f"{samples.sources[int(at)]} ({samples.labels[at]})"
            for at in (first[which[odd[0]]], odd[0])
        )
        message = f"Samples that stand under two labels: {count:,}, such as {pair}"
        yield Finding("conflicts", count, message)


def _across(study: Study, plan: Plan) -> Iterator[Finding]:
    own, writers = own_sides(study), study.samples.groups
    checks = [("duplicates-across", study.marks, "a copy")]
    if writers is not None and len(np.unique(writers)) > 1:
        checks.append(("writers-across", writers, "their writer"))
    for check, keys, what in checks:
        if count := _seen(keys, plan.trials[: plan.first_round]):
            message = f"Test samples that have {what} in training: {count:,}"
            yield Finding(check, count, message, leaks=True)
        elif own and (count := _seen(keys, (own,))):
            is_own = len(plan.trials) == 1 and np.array_equal(plan.tested, own.testing)
            done = "those training samples are left out" if is_own else "that split is not used"
            message = f"In the data's own split, test samples with {what} in training: {count:,}"
            yield Finding(check, count, f"{message}; {done}")
    if study.samples.writers is not None and (count := int(np.sum(study.samples.writers == ""))):
        message = f"Samples with no writer, whose hand may be on both sides: {count:,}"
        yield Finding("writers-missing", count, message)
    if writers is None and study.kind == "glyphs":
        yield Finding("writers-unknown", 0, "Writers are not known, so one may be on both sides")
    elif writers is not None and len(np.unique(writers)) == 1:
        yield Finding(
            "one-writer", 1, "All samples have one writer, so the figures are for that hand"
        )


def _uneven(plan: Plan) -> Iterator[Finding]:
    sizes = [len(trial.testing) for trial in plan.trials[: plan.first_round]]
    if max(sizes) > 3 * min(sizes):
        message = (
            f"Test folds hold from {min(sizes):,} to {max(sizes):,} samples, since those of one "
            "writer, and of writers who share a copy, stay together"
        )
        yield Finding("uneven", max(sizes), message)


def _seen(keys: np.ndarray, trials: tuple[Trial, ...]) -> int:
    return sum(int(np.isin(keys[testing], keys[training]).sum()) for training, testing in trials)


def _untaught(study: Study, plan: Plan) -> Iterator[Finding]:
    targets = study.targets
    lacking = {
        target
        for training, testing in plan.trials
        for target in np.setdiff1d(targets[testing], targets[training])
    }
    if names := [repr(study.classes[target]) for target in sorted(lacking)]:
        message = (
            f"Classes that a training part lacks, and that then count as wrong: {_some(names)}"
        )
        yield Finding("untaught", len(names), message)


def _some(names: list[str]) -> str:
    more = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + f" and {more:,} more" * (more > 0)
