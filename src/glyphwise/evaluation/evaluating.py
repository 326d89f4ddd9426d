"""Score one model on one data set."""

from dataclasses import dataclass

import numpy as np

from glyphwise import progress
from glyphwise.datasets import Dataset, sample_kind
from glyphwise.document import UNREADABLE
from glyphwise.errors import InputError
from glyphwise.evaluation.scores import calibration_error, character_error_rate
from glyphwise.recognition.card import wilson_interval
from glyphwise.recognition.labels import Confusion, count_confusions
from glyphwise.recognition.lines.model import LineModel
from glyphwise.recognition.loading import Model, ModelSource, as_model
from glyphwise.recognition.reading import read
from glyphwise.recognition.spelling import tidy


@dataclass(frozen=True)
class Evaluation:
    """How well a model did. Rates are fractions.

    Attributes
    ----------
    kind : {"glyphs", "lines"}
    n : int
        The samples that were scored.
    accuracy : float
        The share of exact matches, with its 95% `interval`, which copies do not narrow.
    cer, cer_no_spaces : float
        Character error rates, pooled over all samples.
    rejected : float
        The share of samples that have something rejected or unreadable. They count as wrong.
    calibration_error : float or None
        For glyphs only.
    left_out : int
        Samples that were not scored because the model was trained on them.
    seen : int
        Samples of a test split that were scored although it was.
    unknown_labels : tuple of str
        Glyph labels that the model lacks. Their samples count as wrong.
    confusions : tuple of Confusion
        The commonest first.
    """

    kind: str
    n: int
    accuracy: float
    interval: tuple[float, float]
    cer: float
    cer_no_spaces: float
    rejected: float
    calibration_error: float | None
    left_out: int
    seen: int
    unknown_labels: tuple[str, ...]
    confusions: tuple[Confusion, ...]


def evaluate(model: ModelSource, dataset: Dataset, *, reject: float = 0.0) -> Evaluation:
    """Score on the test part or, without a split, on the samples that the model has not seen.

    Lines and pages are read as by `read`. A glyph less sure than `reject` is rejected.
    """
    model, kind, test = as_model(model), sample_kind(dataset), dataset.test_part()
    seen, left_out, calibration, unknown = 0, 0, None, []
    if kind == "glyphs" or isinstance(model, LineModel):
        is_seen = model.has_seen(test.images)
        if dataset.splits is not None:
            seen = int(is_seen.sum())
        elif is_seen.all():
            raise InputError(
                f"{dataset.name}: the model was trained on every one of these samples; "
                "use other data, or see the held-out estimate on its card"
            )
        else:
            test, left_out = test.take(~is_seen), int(is_seen.sum())
    if kind == "lines" or isinstance(model, LineModel):
        truths, answers = list(map(tidy, test.labels)), _read_each(model, test, reject)
    else:
        best, confidences = model.best(test.images)
        guesses = np.array(model.labels)[best]
        calibration = calibration_error(confidences, guesses == test.labels)
        truths = test.labels.tolist()
        answers = np.where(
            (confidences < reject) | (confidences == 0), UNREADABLE, guesses
        ).tolist()
        unknown = sorted(set(truths) - set(model.labels))
    accuracy = sum(map(str.__eq__, truths, answers, strict=True)) / len(test)
    return Evaluation(
        kind,
        len(test),
        accuracy,
        wilson_interval(accuracy, len({image.tobytes() for image in test.images})),
        character_error_rate(truths, answers),
        character_error_rate(truths, answers, spaces=False),
        sum(UNREADABLE in answer for answer in answers) / len(test),
        calibration,
        left_out,
        seen,
        tuple(unknown),
        count_confusions(truths, answers) if kind == "glyphs" else (),
    )


def _read_each(model: Model, lines: Dataset, reject: float) -> list[str]:
    answers = []
    with progress.task("Reading", len(lines)) as advance:
        for image in lines.images:
            answers.append(tidy(read(image, model, reject=reject).text))
            advance(1)
    return answers
