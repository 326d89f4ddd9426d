"""Find the lines whose transcripts look wrong."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphwise.recognition.lines.alphabet import Alphabet
from glyphwise.recognition.lines.checking import Exam
from glyphwise.recognition.lines.lessons import Lesson
from glyphwise.recognition.lines.network import Network
from glyphwise.recognition.spelling import as_stored

# A suspect's loss is this many times the usual one for its length, and at least so much more.
_TIMES, _MORE = 2.5, 2.0
_MOST_CHECKED = 0.1


class Suspect(NamedTuple):
    """The position of an image, its transcript, and what it reads as."""

    position: int
    text: str
    looks_like: str


def find_suspects(
    lessons: Sequence[Lesson], losses: np.ndarray, network: Network, alphabet: Alphabet
) -> list[Suspect]:
    """Name the lines that stayed far harder than others, and read as something else. Worst first.

    `losses` are means over training, NaN where there is none. `network` is from early in
    training, since a network learns even wrong transcripts by heart in the end.
    """
    known = np.flatnonzero(np.isfinite(losses))
    if not len(known):
        return []
    lengths = np.array([len(lessons[at].written) + 1 for at in known.tolist()])
    usual = np.quantile(losses[known] / lengths, 0.75) * lengths
    excess = losses[known] / (_TIMES * usual + _MORE)
    worst = np.argsort(-excess)[: int(_MOST_CHECKED * len(known)) + 1]
    doubted = [lessons[at] for at in known[worst[excess[worst] > 1]]]
    return [
        Suspect(lesson.position, lesson.text, as_stored(answer))
        for lesson, answer in zip(
            doubted, Exam.of(network, doubted, alphabet).answers(), strict=True
        )
        if answer != lesson.written
    ]
