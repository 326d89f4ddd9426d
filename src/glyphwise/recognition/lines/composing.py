"""Compose lines from fonts and glyph samples, as if one pen had written them."""

import os
import re
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from glyphwise.datasets import Dataset
from glyphwise.errors import InputError
from glyphwise.imaging.strips import strip_of_ink
from glyphwise.recognition.lines.lettershapes import EM, Font, Letter, Samples
from glyphwise.recognition.spelling import as_written, is_leftward

# Letters of Devanagari, Bengali and Gurmukhi, which hang from a headline.
_HANGING = re.compile(
    "[\u0904-\u0939\u0985-\u09b9\u0a05-\u0a39][\u0900-\u0963\u0981-\u09e3\u0a01-\u0a5e]*"
)
_MOST_WORDS, _LONGEST_WORD = 3, 40
_BY_SAMPLES = 0.6
_DRAWN_AT, _PENS = 0.66, (2, 2, 3, 3, 3, 4, 5)
_HEADLINE_REACH = 2.5
# Standard deviations of each glyph's own distortion.
_WARP, _LETTER_SHIFT, _SIGN_SHIFT = ((0.08, 0.04), (0.08, 0.09)), (1.5, 0.9), (3.8, 2.3)


class Composer:
    """Gives strips of a few words without end, each with its text.

    A font lays the word out, and a sample takes the place of each letter that there is one for.
    Without fonts, samples stand side by side.

    Attributes
    ----------
    characters : set of str
        Those of the words that can be composed.
    spaced : bool
        Whether any line of the text has a space.
    """

    def __init__(
        self,
        lines: Sequence[str],
        fonts: Sequence[str | os.PathLike[str]],
        glyphs: Dataset | None,
        random: np.random.Generator,
    ) -> None:
        self._random, self._samples = random, Samples(glyphs, random)
        self._fonts = [Font(path, self._samples.labels) for path in fonts]
        self.spaced = any(" " in line for line in lines)
        words = [word for line in lines for word in line.split() if len(word) <= _LONGEST_WORD]
        alphabets = [font.characters for font in self._fonts] or [self._samples.labels]
        possible = {word for word in set(words) if any(a.issuperset(word) for a in alphabets)}
        self._words = [word for word in words if word in possible]
        if not self._words:
            raise InputError("the fonts and glyphs lack the characters of every word of the texts")
        self.characters: set[str] = set().union(*possible)

    def __iter__(self) -> Iterator[tuple[np.ndarray, str]]:
        random, misses = self._random, 0
        while misses < 1000:
            count = random.integers(1, _MOST_WORDS + 1) if random.random() < 0.5 else 1
            words = [self._words[at] for at in random.integers(len(self._words), size=count)]
            ink = self._line(words)
            misses = 0 if ink.size else misses + 1
            if ink.size:
                yield ink, " ".join(words)
        raise InputError("the fonts and glyphs draw nothing")

    def _line(self, words: list[str]) -> np.ndarray:
        random, characters = self._random, set("".join(words))
        fonts = [font for font in self._fonts if font.characters >= characters]
        if self._fonts and not fonts:
            return np.zeros(0)
        font = fonts[random.integers(len(fonts))] if fonts else None
        # In a line of several words, the gaps between letters must stay the smaller ones.
        loose = EM * random.exponential(0.04 if words[1:] else 0.1)
        by_samples = not font or random.random() < _BY_SAMPLES
        parts, along = [], 0.0
        for word in words[::-1] if is_leftward("".join(words)) else words:
            letters = font.letters(word) if font else self._side_by_side(as_written(word))
            if not len(points := self._word(word, letters, loose, by_samples)):
                return np.zeros(0)
            shift = along - points[:, 0].min(), random.normal(0, 0.03 * EM)
            parts.append(points + shift)
            along = parts[-1][:, 0].max() + 1.5 * loose + EM * random.uniform(0.25, 0.9)
        return strip_of_ink(_inked(np.vstack(parts) * _DRAWN_AT, random)).ink

    def _side_by_side(self, word: str) -> list[Letter]:
        letters, along = [], 0.0
        for char in word:
            points = 0.7 * EM * self._samples.draw(char)
            width, height = points.max(axis=0, initial=0)
            letters.append(Letter(points, (along, -height / 2), width + 0.1 * EM, None))
            along += letters[-1].advance
        return letters

    def _word(self, word: str, letters: list[Letter], loose: float, by_samples: bool) -> np.ndarray:
        random, letters = self._random, [letter for letter in letters if len(letter.points)]
        if not letters:
            return np.zeros((0, 2))
        headline = _headline(letters) if _HANGING.fullmatch(word) else None
        parts, gained = [], 0.0
        for place, (points, (x, y), advance, label) in enumerate(letters):
            low, high = points.min(axis=0), points.max(axis=0)
            if label and by_samples and len(sample := self._samples.draw(label)):
                points = _fitted(sample, low, high)
            elif headline is not None:
                points = points[np.abs(points[:, 1] + y - headline) > _HEADLINE_REACH]
            if place and _may_part(letters[place - 1], letters[place]):
                gained += loose * random.uniform(0.4, 1.6)
            pivot = (low + high) / 2
            pivot[1] = pivot[1] if headline is None else headline
            warp = np.eye(2) + random.standard_normal((2, 2)) * _WARP
            shift = random.standard_normal(2) * (_LETTER_SHIFT if advance else _SIGN_SHIFT)
            parts.append((points - pivot) @ warp + np.add(pivot + shift, (x + gained, y)))
        points = np.vstack(parts)
        if headline is None or not len(points):
            return points
        start, end = points[:, 0].min(), points[:, 0].max()
        xs = np.arange(start - random.normal(0.04, 0.07) * EM, end + random.normal(0.08, 0.08) * EM)
        knots = np.linspace(start, end + 1, 2 + len(letters) // 3)
        ys = np.interp(xs, knots, random.normal(headline, 0.018 * EM, len(knots)))
        return np.vstack([points, np.column_stack([xs, ys])])


def _fitted(sample: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Stretch a sample to the height of a font's letter, and about halfway to its width."""
    reach, (width, height) = sample.max(axis=0).clip(0.05), high - low
    own = min(np.sqrt(width * height * reach[0] / reach[1]), 1.15 * width)
    return sample / reach * (own, height) + np.add(low, ((width - own) / 2, 0))


def _may_part(before: Letter, after: Letter) -> bool:
    """A sign that reaches over its letter stays with it."""
    reaches_on = before.points[:, 0].max() > before.advance + 0.1 * EM
    return after.advance > 0.35 * EM and not reaches_on


def _headline(letters: Sequence[Letter]) -> float:
    """Give the height at which most of a word's ink lies, among those that a headline may have."""
    heights = np.concatenate([letter.points[:, 1] + letter.origin[1] for letter in letters])
    rises = np.rint(-heights[(heights < -0.45 * EM) & (heights > -0.85 * EM)]).astype(int)
    return -float(np.bincount(rises, minlength=1).argmax() or 0.35 * EM)


def _inked(points: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Go over points with a round pen of some width."""
    pen = _PENS[random.integers(len(_PENS))]
    columns, rows = np.rint(points - points.min(axis=0) + pen).astype(int).T
    ink = np.zeros((rows.max() + pen + 1, columns.max() + pen + 1), np.uint8)
    ink[rows, columns] = 255
    ink = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pen, pen)))
    return cv2.GaussianBlur(ink, (3, 3), 0.7)
