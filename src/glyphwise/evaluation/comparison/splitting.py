"""Divide samples into training and test parts, with no writer and no image on both sides."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from glyphwise.classifiers.options import check_count, check_number
from glyphwise.errors import InputError
from glyphwise.evaluation.comparison.study import Study
from glyphwise.recognition.holdout import Trial

FOLDS = 5
# The data's own split is mended by dropping training samples, if it takes no more than this share.
_MOST_DROPPED = 0.1


@dataclass(frozen=True)
class Protocol:
    """How to test. By default: on the data's own split if it has a sound one, else in five folds.

    Attributes
    ----------
    folds : int, optional
        Stratified cross-validation.
    holdout : float, optional
        Test on this share of the samples.
    own_split : bool
        Insist on the data's own split.
    repeats : int
        Draw the folds or the held-out part so many times.
    mix_writers, mix_duplicates : bool
        Let a writer, or copies of a sample, be on both sides. Accuracy will be too high.
    seed : int
    """

    folds: int | None = None
    holdout: float | None = None
    own_split: bool = False
    repeats: int = 1
    mix_writers: bool = False
    mix_duplicates: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if (self.folds is not None) + (self.holdout is not None) + self.own_split > 1:
            raise InputError("choose one of folds, a hold-out and the data's own split")
        if self.folds is not None:
            check_count("folds", self.folds, 1000, least=2)
        if self.holdout is not None:
            check_number("the held-out share", self.holdout, most=0.95)
        check_count("repeats", self.repeats, 100)
        check_count("the seed", self.seed, 2**32 - 1, least=0)
        if self.own_split and self.repeats > 1:
            raise InputError("the data's own split cannot be repeated")


@dataclass(frozen=True, eq=False)
class Plan:
    """The trials that every method goes through.

    Attributes
    ----------
    trials : tuple of Trial
    first_round : int
        So many of the first trials test no sample twice.
    groups : ndarray of int
        Samples with one number stay on one side.
    summary : str
    seed : int
    """

    trials: tuple[Trial, ...]
    first_round: int
    groups: np.ndarray
    summary: str
    seed: int

    @property
    def tested(self) -> np.ndarray:
        """The test samples of one trial after another."""
        return np.concatenate([trial.testing for trial in self.trials])


def plan(study: Study, protocol: Protocol) -> Plan:
    """Lay out the trials of `protocol`."""
    groups, by_writer = _groups(study, protocol)
    apart = ", writers kept apart" * by_writer
    is_open = (protocol.folds, protocol.holdout, protocol.repeats) == (None, None, 1)
    if is_open and (trial := _own_trial(study, groups, insist=protocol.own_split)):
        return Plan((trial,), 1, groups, f"the data's own split{apart}", protocol.seed)

    count = min(protocol.folds or FOLDS, groups.max() + 1)
    shares, summary = np.full(count, 1 / count), f"{count} stratified folds"
    if protocol.holdout:
        shares, count = np.array([protocol.holdout, 1 - protocol.holdout]), 1
        summary = f"{protocol.holdout:.0%} held out"
    random, trials = np.random.default_rng(protocol.seed), []
    for _ in range(protocol.repeats):
        parts = _share_out(study.targets, groups, shares, random)
        trials += [
            Trial(np.flatnonzero(parts != at), np.flatnonzero(parts == at)) for at in range(count)
        ]
    if not all(len(side) for trial in trials for side in trial):
        raise InputError(f"{study.samples.name}: has too few different samples for this split")
    summary += f", {protocol.repeats} times" * (protocol.repeats > 1) + apart
    return Plan(tuple(trials), int(count), groups, summary, protocol.seed)


def own_sides(study: Study) -> Trial | None:
    """Give the data's own training and test samples, if it has both."""
    if (splits := study.samples.splits) is None:
        return None
    tested = "test" if "test" in splits else "validation"
    sides = Trial(np.flatnonzero(splits == "train"), np.flatnonzero(splits == tested))
    return sides if all(map(len, sides)) else None


def _own_trial(study: Study, groups: np.ndarray, insist: bool) -> Trial | None:
    fault = "has no split of its own"
    if sides := own_sides(study):
        shared = np.isin(groups[sides.training], groups[sides.testing])
        if shared.mean() <= _MOST_DROPPED:
            return Trial(sides.training[~shared], sides.testing)
        fault = (
            f"{shared.mean():.0%} of its training part shares a writer or a sample with its test "
            "part; use folds, or allow it with --mix-writers or --mix-duplicates"
        )
    if insist:
        raise InputError(f"{study.samples.name}: {fault}")
    return None


def _groups(study: Study, protocol: Protocol) -> tuple[np.ndarray, bool]:
    """Join samples that are copies or have one writer, and say whether writers were used."""
    count = len(study.targets)
    copies = np.unique(study.marks, return_inverse=True)[1]
    if protocol.mix_duplicates:
        copies = np.arange(count)
    writers = None if protocol.mix_writers else study.samples.groups
    if writers is None or len(np.unique(writers)) == 1:
        return copies, False
    size = count + writers.max() + 1
    links = coo_array((np.ones(count), (copies, count + writers)), shape=(size, size))
    joined = connected_components(links, directed=False)[1][copies]
    groups = np.unique(joined, return_inverse=True)[1]
    if not groups.any():
        raise InputError(
            f"{study.samples.name}: copies of samples link all its writers, so none can be held "
            "out; remove the copies, or pass --mix-writers"
        )
    return groups, True


def _share_out(
    targets: np.ndarray, groups: np.ndarray, shares: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Give each group, the large ones first, to the part that most lacks its classes.

    scikit-learn's StratifiedGroupKFold takes minutes where most samples are a group of their own.
    """
    counts = coo_array((np.ones(len(targets)), (groups, targets))).tocsr()
    sizes, totals = np.bincount(groups), np.bincount(targets)
    held, filled = np.zeros((len(totals), len(shares))), np.zeros(len(shares))
    parts = np.empty(len(sizes), int)
    # The jitter makes each repeat differ, even if no two groups are of one size.
    order = np.argsort(-sizes * random.uniform(1, 2, len(sizes)))
    for turn, group in enumerate(order):
        entries = slice(*counts.indptr[group : group + 2])
        classes, amounts = counts.indices[entries], counts.data[entries]
        crowding = (amounts / totals[classes]) @ (held[classes] + amounts[:, None] / 2) / shares
        if len(order) - turn <= len(shares) and not filled.all():
            crowding = filled
        parts[group] = part = np.argmin(crowding + 1e-9 * filled)
        held[classes, part] += amounts
        filled[part] += sizes[group]
    return parts[groups]
