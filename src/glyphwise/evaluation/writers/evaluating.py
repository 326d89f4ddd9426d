"""Measure how well the writers of a corpus are told apart."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_curve

from glyphwise.errors import InputError
from glyphwise.evaluation.reports.tables import Table
from glyphwise.evaluation.scores import calibration_error
from glyphwise.evaluation.writers.corpus import examine
from glyphwise.evaluation.writers.protocol import Plan
from glyphwise.writers.answers import Identification, Verdict
from glyphwise.writers.background import LEAST_LENGTH, Background, bundled_background
from glyphwise.writers.enrolling import enrol
from glyphwise.writers.model import WriterModel
from glyphwise.writers.samples import Sample

SIZES = (1, 2, 5, 10)
_FOLDS, _RIVALS, _MOST_VERIFIED = 4, 30, 100
_HEADER = (
    *("Images", "Queries", "Top-1", "Top-5", "Named", "Misnamed", "Calibration error"),
    *("Strangers: unknown", "Strangers: named"),
)


class Hands(NamedTuple):
    samples: list[Sample]
    writers: list[str]

    def only(self, names: set[str]) -> Hands:
        kept = [at for at, name in enumerate(self.writers) if name in names]
        return Hands([self.samples[at] for at in kept], [self.writers[at] for at in kept])

    def groups(self, size: int) -> list[list[int]]:
        """Deal each writer's samples into queries of one size, which do not overlap."""
        hands: dict[str, list[int]] = {}
        for at, name in enumerate(self.writers):
            hands.setdefault(name, []).append(at)
        return [
            own[start : start + size]
            for own in hands.values()
            for start in range(0, len(own) - size + 1, size)
        ]


@dataclass(frozen=True)
class Row:
    """The answers to `n` queries of so many `images` each. All else is a share of them.

    `strangers_unknown` is of the queries whose writer was left out of the enrolment.
    """

    images: int
    n: int
    top1: float
    top5: float
    named_rightly: float | None = None
    named_wrongly: float | None = None
    calibration_error: float | None = None
    strangers_unknown: float | None = None
    strangers_named: float | None = None


@dataclass(frozen=True)
class WriterEvaluation:
    """`n` and `top1` are those of the first row, whose queries are the smallest."""

    n: int
    top1: float
    writers: int
    enrolled: int
    rows: list[Row]
    equal_error_rate: float | None
    documents_apart: bool
    notes: list[str]
    skipped: list[str]

    def __str__(self) -> str:
        cells = [astuple(row) for row in self.rows]
        shown = [at for at in range(len(_HEADER)) if any(row[at] is not None for row in cells)]
        rows = [
            [100 * row[at] if isinstance(row[at], float) else row[at] for at in shown]
            for row in cells
        ]
        title = f"{self.writers:,} writers, enrolled from {self.enrolled:,} images; shares in %"
        table = str(Table(title, [_HEADER[at] for at in shown], rows))
        if self.equal_error_rate is None:
            return table
        return f"{table}\n\nEqual error rate of verify: {self.equal_error_rate:.2%}"


def evaluate_writers(plan: Plan, method: str = "default", unit: int = 1) -> WriterEvaluation:
    """Enrol one side of the plan, and ask about the other."""
    background = bundled_background()
    known, asked, skipped = take_hands(plan, method, background)
    model = enrol(*known, background, method=method, unit=unit)
    sizes = [size for size in sorted({unit, *SIZES}) if size >= unit and asked.groups(size)]
    if not sizes:
        raise InputError(f"no writer has {unit} images left to ask about")
    is_default = method == "default"
    strangers = as_strangers(known, asked, sizes, background) if is_default else {}
    rows = [
        score(size, answers, strangers.get(size, []), calibrated=is_default)
        for size, answers in ask(model, asked, sizes).items()
    ]
    scores, same = verification_scores(model, asked)
    rate = equal_error_rate(scores, same) if len(same) else None
    notes = [plan.account]
    if model.strokes and (seen := len(set(model.names) & set(background.writers))):
        notes.append(f"The bundled background was built from {seen} of these writers")
    counts = len(model.names), len(known.samples)
    return WriterEvaluation(
        rows[0].n, rows[0].top1, *counts, rows, rate, plan.apart, notes, skipped
    )


def take_hands(plan: Plan, method: str, background: Background) -> tuple[Hands, Hands, list[str]]:
    """Give both sides, and why any image was left out. A copy of what is enrolled is no query."""
    enrolled, known, skipped = examine(plan.enrolled, method, background)
    queries, asked, faults = examine(plan.queries, method, background)
    names, copies = {item.writer for item in enrolled}, {each.fingerprint for each in known}
    kept = Hands([], [])
    for item, sample in zip(queries, asked, strict=True):
        if sample.fingerprint in copies:
            faults.append(f"{item.source}: is a copy of an enrolled image")
        elif item.writer in names:
            kept.samples.append(sample)
            kept.writers.append(item.writer)
    if len(names) < 2 or not kept.samples:
        cause = "".join(f"; skipped {fault}" for fault in (skipped + faults)[:1])
        raise InputError(f"a trial needs two writers, and two different samples of one{cause}")
    return Hands(known, [item.writer for item in enrolled]), kept, skipped + faults


Answers = list[tuple[str, Identification]]


def ask(model: WriterModel, asked: Hands, sizes: Sequence[int]) -> dict[int, Answers]:
    """Give the true writer and the answer, for the queries of each size."""
    groups = [group for size in sizes for group in asked.groups(size)]
    found: dict[int, Answers] = {size: [] for size in sizes}
    for group, answer in zip(groups, model.identify_groups(asked.samples, groups), strict=True):
        found[len(group)].append((asked.writers[group[0]], answer))
    return found


def as_strangers(
    known: Hands, asked: Hands, sizes: Sequence[int], background: Background
) -> dict[int, Answers]:
    """Leave out a quarter of the writers at a time, and ask about them."""
    names = sorted(set(known.writers))
    found: dict[int, Answers] = {size: [] for size in sizes}
    for fold in range(_FOLDS if len(names) > 2 else 0):
        absent = set(names[fold::_FOLDS])
        if (queries := asked.only(absent)).samples:
            model = enrol(*known.only(set(names) - absent), background)
            for size, answers in ask(model, queries, sizes).items():
                found[size] += answers
            if model.shapes and len(absent) >= 10:  # These are slow to fit, and enough.
                break
    return found


def score(size: int, answers: Answers, strangers: Answers, *, calibrated: bool = True) -> Row:
    def share(truths: list[bool]) -> float | None:
        return float(np.mean(truths)) if truths else None

    first, five = (
        np.array([truth in [each.writer for each in answer[:top]] for truth, answer in answers])
        for top in (1, 5)
    )
    ranking = size, len(answers), float(first.mean()), float(five.mean())
    if not calibrated:
        return Row(*ranking)
    # Every query here is by an enrolled writer, so the probability given that is tested.
    sure = np.array([a[0].probability / sum(a.probabilities) if a else 0 for _, a in answers])
    return Row(
        *ranking,
        share([answer.writer == truth for truth, answer in answers]),
        share([answer.writer not in (truth, None) for truth, answer in answers]),
        calibration_error(sure, first),
        share([answer.verdict == Verdict.UNKNOWN for _, answer in strangers]),
        share([answer.verdict == Verdict.NAMED for _, answer in strangers]),
    )


def verification_scores(model: WriterModel, asked: Hands) -> tuple[np.ndarray, np.ndarray]:
    """Compare queries with their own writer and with some others. Give log ratios and truths."""
    scores, same = [np.empty(0)], [np.empty(0, bool)]
    random, count = np.random.default_rng(0), len(model.names)
    for at in random.permutation(len(asked.samples))[:_MOST_VERIFIED]:
        tally, own = asked.samples[at].tally, model.names.index(asked.writers[at])
        if model.strokes and tally and tally.length >= LEAST_LENGTH:
            chosen = np.append(own, (own + 1 + random.permutation(count - 1)[:_RIVALS]) % count)
            scores.append(model.strokes.background.log_ratios(tally, model.strokes.tally(chosen)))
            same.append(chosen == own)
    return np.concatenate(scores), np.concatenate(same)


def equal_error_rate(scores: np.ndarray, same: np.ndarray) -> float:
    """Give the rate at the threshold where false matches and missed ones are equally common."""
    false, found, _ = roc_curve(same, scores, drop_intermediate=False)
    return float(np.interp(0, false + found - 1, false))
