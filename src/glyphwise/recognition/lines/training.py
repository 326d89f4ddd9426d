"""Learn a line model from transcribed lines, words or pages."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from math import inf, sqrt

import numpy as np
from numpy.typing import ArrayLike

from glyphwise.datasets import Dataset
from glyphwise.errors import InputError
from glyphwise.recognition.lines import schedule
from glyphwise.recognition.lines.alphabet import Alphabet
from glyphwise.recognition.lines.bands import Sample
from glyphwise.recognition.lines.checking import Exam
from glyphwise.recognition.lines.composing import Composer
from glyphwise.recognition.lines.lessons import Lesson, hold_out, make_lessons
from glyphwise.recognition.lines.model import LineCard, LineEstimate, LineModel, line_fingerprints
from glyphwise.recognition.lines.ngram import NGram
from glyphwise.recognition.lines.schedule import Budget, Status, Watch
from glyphwise.recognition.lines.suspects import Suspect, find_suspects
from glyphwise.recognition.spelling import as_written, tidy

__all__ = ["LineReport", "Settings", "Status", "train_line_model"]

MOST_LABELS, MOST_TEXT = 10_000, 5_000_000
_LONGEST_DEFAULT, _MOST_PASSES, _FEWEST_STEPS = 18, 400, 600


@dataclass(frozen=True)
class Settings:
    """How to train. The fields are those of `LineRecognizer`, and:

    Attributes
    ----------
    composed_share : float
        The share of training that goes to composed lines, if there are fonts or glyphs.
    """

    minutes: float | None = None
    steps: int | None = None
    text: str = ""
    fonts: Sequence[str | os.PathLike[str]] = ()
    glyphs: Dataset | None = None
    seed: int = 0
    composed_share: float = 0.5

    def __post_init__(self) -> None:
        for name, amount in (("minutes", self.minutes), ("steps", self.steps)):
            if amount is not None and not 0 < amount < inf:
                raise InputError(f"{name} must be a number above 0, got {amount}")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"the seed must be a whole number from 0, got {self.seed}")
        if len(self.text) > MOST_TEXT:
            raise InputError(f"the text has over {MOST_TEXT:,} characters; pass a part of it")


@dataclass(frozen=True)
class LineReport:
    """What training found. Positions are those of the images that were passed.

    Attributes
    ----------
    estimate : LineEstimate or None
        None if there were too few lines to hold any out.
    suspects : tuple of Suspect
        Lines whose transcripts look wrong, the worst first.
    skipped : tuple of (int, str)
        Each image that could not be used, and why.
    stopped : bool
        Whether training was cut short.
    """

    estimate: LineEstimate | None
    suspects: tuple[Suspect, ...]
    skipped: tuple[tuple[int, str], ...]
    stopped: bool


def train_line_model(
    images: Sequence[np.ndarray] | np.ndarray,
    texts: Sequence[str] | np.ndarray,
    settings: Settings,
    *,
    base: LineModel | None = None,
    groups: ArrayLike | None = None,
    name: str = "",
    watch: Watch | None = None,
    on_skip: Callable[[int, str], object] = lambda position, why: None,
) -> tuple[LineModel, LineReport]:
    """Train on grey images.

    `watch` is called after each step, and ends training by giving True. `on_skip` hears of each
    image that cannot be used, before training starts.
    """
    if not find_spec("torch"):
        raise InputError('learning from lines needs PyTorch: pip install "glyphwise[lines]"')
    from glyphwise.recognition.lines.learner import Learner

    lessons, skipped = _lessons(images, texts, groups)
    for position, why in skipped:
        on_skip(position, why)
    if not lessons:
        raise InputError(
            "there is no line to learn from"
            + "".join(f": image {at}: {why}" for at, why in skipped[:1])
        )
    random = np.random.default_rng(settings.seed)
    prints = line_fingerprints(images)
    positions = np.array([lesson.position for lesson in lessons])
    held, by_writer = hold_out(
        np.array([len(lesson.written) for lesson in lessons]),
        line_fingerprints(lesson.ink for lesson in lessons),
        None if groups is None else np.asarray(groups)[positions],
        ~np.isin(prints[positions], base.seen if base else []),
        random,
    )
    taught, tested = ([lessons[at] for at in np.flatnonzero(part)] for part in (~held, held))
    extra = list(filter(None, map(tidy, settings.text.split("\n"))))
    composer = None
    if settings.fonts or settings.glyphs:
        words = [*extra, *(lesson.text for lesson in taught)]
        composer = Composer(words, settings.fonts, settings.glyphs, random)
    alphabet = _alphabet(lessons, composer, base)

    samples = [Sample(each.ink, alphabet.number(each.written), n) for n, each in enumerate(taught)]
    late = [Sample(each.ink, alphabet.number(each.written)) for each in tested]
    composed = _composed(composer, alphabet) if composer else None
    outputs = len(alphabet.labels) + 2
    outcome = schedule.run(
        Learner(outputs, settings.seed, base.network if base else None),
        schedule.Material(samples, late, composed, settings.composed_share),
        lambda network: Exam.of(network, tested, alphabet),
        _budget(settings, samples, outputs, composes=bool(composer)),
        watch,
        random,
    )

    corpus = [*map(as_written, extra), *(lesson.written for lesson in taught)]
    ngram = NGram.of(alphabet.number_all(corpus), outputs, base.ngram if base else None)
    estimate = None
    if tested:
        exam = outcome.exam
        tuned = exam.tuned(ngram)
        exact = float(np.mean(exam.edits(tuned) == 0))
        estimate = LineEstimate(exam.cer(tuned), exact, len(tested), by_writer)
        ngram = NGram.of(alphabet.number_all(each.written for each in tested), outputs, ngram)
        ngram = replace(ngram, weight=tuned.weight, bonus=tuned.bonus)
    elif base:
        ngram = replace(ngram, weight=base.ngram.weight, bonus=base.ngram.bonus)
    with np.errstate(invalid="ignore"):
        losses = outcome.losses / outcome.counts
    suspects = find_suspects(taught, losses, outcome.halfway, alphabet)

    card = LineCard(name, len(lessons), outcome.status.seconds / 60, settings.seed, estimate)
    seen = prints[positions]
    if base:
        data = " + ".join(filter(None, (base.card.data, name)))
        count = base.card.n_samples + len(lessons)
        card = replace(card, data=data, n_samples=count, credit=base.card.credit)
        seen = np.append(seen, base.seen)
    model = LineModel(
        alphabet.labels, outcome.network, ngram, alphabet.spaced, np.unique(seen), card
    )
    return model, LineReport(estimate, tuple(suspects), tuple(skipped), outcome.stopped)


def _lessons(
    images: Sequence[np.ndarray] | np.ndarray,
    texts: Sequence[str] | np.ndarray,
    groups: ArrayLike | None,
) -> tuple[list[Lesson], list[tuple[int, str]]]:
    if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
        raise InputError("the texts must be a list of strings, one for each image")
    if len(texts) != len(images):
        raise InputError(f"there are {len(images):,} images but {len(texts):,} texts")
    if groups is not None and np.shape(groups) != (len(images),):
        raise InputError(f"groups must name a writer for each of the {len(images):,} images")
    return make_lessons(list(images), list(texts))


def _alphabet(
    lessons: Sequence[Lesson], composer: Composer | None, base: LineModel | None
) -> Alphabet:
    found = set().union(*(lesson.written for lesson in lessons))
    earlier = base.labels if base else ()
    new = sorted((found | (composer.characters if composer else set())) - {" ", *earlier})
    if len(earlier) + len(new) > MOST_LABELS:
        raise InputError(f"the texts have over {MOST_LABELS:,} different characters")
    spaced = " " in found or bool(composer and composer.spaced) or bool(base and base.spaced)
    return Alphabet((*earlier, *new), spaced=spaced)


def _composed(composer: Composer, alphabet: Alphabet) -> Iterator[Sample]:
    for ink, text in composer:
        yield Sample(ink, alphabet.number(as_written(text)))


def _budget(
    settings: Settings, samples: Sequence[Sample], outputs: int, *, composes: bool
) -> Budget:
    """By default, more text and a larger alphabet get more time."""
    if settings.minutes or settings.steps:
        return Budget(60 * (settings.minutes or inf), settings.steps or inf)
    characters = sum(len(sample.outputs) - 1 for sample in samples)
    minutes = min(max(sqrt(characters * outputs) / 57, 2), _LONGEST_DEFAULT)
    steps = max(schedule.steps_of_passes(samples, _MOST_PASSES), _FEWEST_STEPS)
    return Budget(60 * minutes, inf if composes else steps)
