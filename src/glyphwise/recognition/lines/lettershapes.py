"""The centre lines of letters, from fonts and from samples, for a pen to go over."""

import os
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from glyphwise.datasets import Dataset
from glyphwise.imaging.thinning import skeletons
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.imaging.typefaces import Contour, Typeface

EM = 96
"""The unit of all shapes: a font's size in pixels. Points lie a pixel apart, and y goes down."""
_SAMPLES_A_LABEL, _SAMPLE_SIDE = 600, 64
_SHARES = np.linspace(0, 1, 7)[1:, None, None]


class Letter(NamedTuple):
    """A glyph's (n, 2) points, where its origin lies, and the label that it alone stands for."""

    points: np.ndarray
    origin: tuple[float, float]
    advance: float
    label: str | None


class Font:
    """Lays words out as a typeface does, in centre lines."""

    def __init__(self, path: str | os.PathLike[str], labels: set[str]) -> None:
        self._typeface = Typeface(path)
        self.characters = self._typeface.characters()
        self._points = cache(self._trace)
        alone = {label: self._typeface.shape(label) for label in sorted(labels)}
        self._labels = {found[0].number: key for key, found in alone.items() if len(found) == 1}

    def letters(self, word: str) -> list[Letter]:
        return [
            Letter(self._points(number), (EM * x, -EM * y), EM * advance, self._labels.get(number))
            for number, (x, y), advance in self._typeface.shape(word)
        ]

    def _trace(self, glyph: int) -> np.ndarray:
        contours = [_flattened(each) * (EM, -EM) for each in self._typeface.outline(glyph)]
        if not contours or np.ptp(np.vstack(contours), axis=0).max() > 10 * EM:
            return np.zeros((0, 2), np.float32)
        corner = np.vstack(contours).min(axis=0) - 2
        width, height = (np.vstack(contours).max(axis=0) - corner + 3).astype(int)
        # Contours may overlap, so what counts is how often they wind round a point.
        winding = np.zeros((height, width), np.int32)
        for contour in contours:
            inside = np.zeros((height, width), np.uint8)
            cv2.fillPoly(inside, [np.rint(contour - corner).astype(np.int32)], 1)
            is_clockwise = cv2.contourArea(contour.astype(np.float32), True) > 0
            winding += inside if is_clockwise else -inside.astype(np.int32)
        return (_centre_line(winding != 0) + corner).astype(np.float32)


class Samples:
    """Handwritten glyphs by their labels."""

    def __init__(self, glyphs: Dataset | None, random: np.random.Generator) -> None:
        self._glyphs, self._random = glyphs, random
        self._places: dict[str, list[int]] = defaultdict(list)
        for place in random.permutation(len(glyphs or ())).tolist():
            assert glyphs is not None
            self._places[str(glyphs.labels[place])].append(place)
        self.labels = set(self._places)
        self._points = cache(self._trace)

    def draw(self, label: str) -> np.ndarray:
        """Give the points of some sample, from (0, 0) and with a longer side of 1."""
        places = self._places[label]
        return self._points(places[self._random.integers(min(len(places), _SAMPLES_A_LABEL))])

    def _trace(self, place: int) -> np.ndarray:
        assert self._glyphs is not None
        tile = ink_tiles([self._glyphs.images[place]])[0]
        x, y, width, height = cv2.boundingRect((tile > 60).view(np.uint8))
        if not width:
            return np.zeros((0, 2), np.float32)
        scale = _SAMPLE_SIDE / max(width, height)
        ink = np.pad(tile[y : y + height, x : x + width], 2)
        ink = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        points = _centre_line(ink > 0.45 * ink.max())
        return (points - points.min(axis=0)) / max(np.ptp(points, axis=0).max(), 1)


def _centre_line(ink: np.ndarray) -> np.ndarray:
    return np.argwhere(skeletons(ink[None])[0])[:, ::-1].astype(np.float32)


def _flattened(contour: Contour) -> np.ndarray:
    """Give points along each piece, by de Casteljau's steps."""
    points = [contour[0][:1]]
    for piece in contour:
        handles = piece[None]
        while handles.shape[1] > 1:
            handles = handles[:, :-1] * (1 - _SHARES) + handles[:, 1:] * _SHARES
        points.append(handles[:, 0])
    return np.vstack(points)
