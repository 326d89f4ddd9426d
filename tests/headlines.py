"""Compose words that hang from one headline, out of glyphs that each have their own piece of it."""

import cv2
import numpy as np

# Writers leave the headline open over the loop that these letters begin with.
OPEN_ON_THE_LEFT = ("थ", "ध", "भ", "श", "क्ष")


def hang(words, samples, rng, *, height=56, gap=0.1):
    """Write a line of `words`, each a list of labels, in black on white.

    `gap` is the mean room between two glyphs, in heights. At zero and below, many of them touch.
    Returns the page, and each word's glyphs as (left, right).
    """
    images, labels = samples
    length = sum(len(word) + 1 for word in words)
    ink = np.zeros((4 * height, round(height * (1.5 + gap) * length) + 2 * height), np.uint8)
    x, level, spans = height, round(1.4 * height), []
    for word in words:
        spans.append([])
        pens = []
        for label in word:
            glyph, row = _enlarged(images[rng.choice(np.flatnonzero(labels == label))], height, rng)
            place = ink[level - row : level - row + len(glyph), x : x + glyph.shape[1]]
            np.maximum(place, glyph, out=place)
            edges = np.count_nonzero(np.diff(glyph > 127, axis=0, prepend=False, append=False))
            pens.append(1.1 * np.count_nonzero(glyph > 127) / edges)
            spans[-1].append((x, x + glyph.shape[1]))
            x += glyph.shape[1] + round(height * (gap + rng.uniform(-0.05, 0.05)))
        pen, x = max(2, round(np.median(pens)) - 1), spans[-1][0][0]
        for label, (left, right) in zip(word, spans[-1], strict=True):
            start = round(left + 0.7 * (right - left)) if label in OPEN_ON_THE_LEFT else x
            cv2.line(ink, (start, level), (x := right, level), 255, pen, cv2.LINE_AA)
        x += height
    return 255 - ink[:, :x], spans


def _enlarged(sample, height, rng):
    """Give a glyph of about this height, and the row of its headline."""
    scale = height * rng.uniform(0.93, 1.07) / np.ptp(np.flatnonzero((sample > 64).any(axis=1)))
    large = cv2.resize(sample, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    glyph = (255 * np.clip((large / large.max() - 0.3) / 0.4, 0, 1)).astype(np.uint8)
    x, y, width, tall = cv2.boundingRect(glyph)
    glyph = glyph[y : y + tall, x : x + width]
    rows = np.convolve(glyph.sum(axis=1, dtype=float), np.ones(5), "same")[: tall // 3]
    return glyph, int(np.argmax(rows * np.linspace(1, 0.7, len(rows))))
