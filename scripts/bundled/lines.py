"""Compose lines of writing in many hands, and record which glyph owns each pixel."""

from collections import defaultdict
from string import ascii_lowercase, digits

import cv2
import numpy as np

from bundled import marks, non_glyphs, pen

SCRIBBLE, SPECK = "scribble", "speck"

# How often each source is drawn on, for each label that it has.
SHARES = {
    **{"mnist": 16, "usps": 1, "chars74k": 2.5, "nist_capitals": 2, "emnist": 2, "choice": 0.7},
    **{"printed": 0.2, "handlike": 0.6, "lettered": 0.5, "drawn_digits": 4, "drawn_letters": 2},
}
# Between English and an even spread, so that rare letters are learnt too.
LETTERS = list(2 * ascii_lowercase + "eeettaaooiinnsshrrdlcum")
ASCENDING, DESCENDING = "bdfhklt", "gpqy"


class Scribe:
    """Writes lines with the samples that `glyphs.gather` gives."""

    def __init__(self, sources, rng):
        self.rng, self.stock = rng, defaultdict(lambda: defaultdict(list))
        for name, source in sources.items():
            inks = pen.enlarge(source.images)
            for ink, away, label in zip(inks, pen.trace(inks), source.labels, strict=True):
                self.stock[label][name].append((np.pad(ink, pen.MARGIN), away.astype(np.float16)))

    def write(self, lettered):
        """Give a line's ink, the owner of each pixel counted from 1, their labels and height."""
        rng = self.rng
        words = [self._word(lettered) for _ in range(rng.choice([1, 1, 2, 3]))]
        hand = _Hand(rng, lettered)
        height = hand.height
        ink = np.zeros((4 * height, 3 * height * (sum(map(len, words)) + 3)), np.uint8)
        owners, labels, x = np.zeros(ink.shape, np.uint8), [], height

        def put(glyph, left, top, label):
            labels.append(label)
            at = np.s_[top : top + len(glyph), left : left + glyph.shape[1]]
            glyph = glyph[: ink[at].shape[0], : ink[at].shape[1]]
            owners[at][glyph > ink[at]] = len(labels)
            np.maximum(ink[at], glyph, out=ink[at])

        for word in words:
            for place, label in enumerate(word):
                glyph, top = self._glyph(label, hand)
                top = max(0, round(top + 1.3 * height + hand.drift * x))
                if place:
                    gap = hand.gap * rng.uniform(0.5, 1.5) + rng.normal(0, 0.03)
                    if label in marks.LABELS or word[place - 1] in marks.LABELS:
                        gap = max(gap, rng.uniform(0.03, 0.2)) if rng.random() < 0.85 else gap
                    x = _placed(ink[top : top + len(glyph)], glyph, x, gap * height, rng)
                put(glyph, x, top, label)
                x += glyph.shape[1]
            x += round(height * (max(hand.gap, 0) + rng.uniform(0.4, 1.3)))
        for _ in range(rng.choice([0, 0, 0, 0, 1, 2])):
            speck = cv2.resize(
                rng.uniform(90, 230, (2, 2)), rng.integers(1, 2 + 0.7 * hand.pen, 2).tolist()
            )
            top = round(height * rng.uniform(0.9, 2.7))
            put(speck.astype(np.uint8), rng.integers(height // 2, x), top, SPECK)
        return ink[:, : x + height], owners[:, : x + height], labels, height

    def _word(self, lettered):
        rng = self.rng

        def some(characters, most):
            return "".join(rng.choice(list(characters), rng.integers(1, most + 1)))

        if lettered and rng.random() < 0.9:
            word = rng.choice([str.upper, str.upper, str.lower, str.capitalize])(some(LETTERS, 7))
            word += rng.choice(["", ".", ",", ":", "-"], p=[0.88, 0.04, 0.04, 0.02, 0.02])
        elif rng.random() < 0.62:
            word = some(digits, 6)
        else:
            mark = rng.choice(list(marks.LABELS + ".,"))
            first = "" if mark in "+-" and rng.random() < 0.6 else some(digits, 2)
            word = first + mark + some(digits, 2)
            word = mark if mark in "+-" and rng.random() < 0.15 else word
        return [SCRIBBLE if rng.random() < 0.02 else label for label in word]

    def _glyph(self, label, hand):
        """Give the ink, and how far its top lies below that of a capital."""
        rng, height = self.rng, hand.height
        if label in marks.LABELS:
            return marks.draw(label, rng, height, hand.pen * rng.uniform(0.85, 1.15))
        if label == SCRIBBLE:
            ink = non_glyphs.scribble(rng)
            if rng.random() < 0.6:
                ink = non_glyphs.crossed_out(
                    pen.crop(self._sample(rng.choice(list(digits)))[0]), rng
                )
            scale = height * rng.uniform(0.9, 1.3) / len(ink)
            ink = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            return cv2.normalize(ink, None, 255, 0, cv2.NORM_INF), (height - len(ink)) / 2
        top, bottom = _extent(label, hand.small, rng) + rng.normal(0, hand.unevenness, 2)
        same_shape = label in "cosuvwxzCOSUVWXZ" and rng.random() < 0.4
        sample = self._sample(label.swapcase() if same_shape else label, hand.printed)
        glyph = hand.copy(*sample, max(bottom - top, 0.3) * height, label in digits)
        return glyph, (top + bottom) / 2 * height - len(glyph) / 2

    def _sample(self, label, printed=False):
        names = ["printed"] if printed else list(self.stock[label])
        shares = np.cumsum([SHARES[name] for name in names])
        samples = self.stock[label][names[shares.searchsorted(self.rng.random() * shares[-1])]]
        return samples[self.rng.integers(len(samples))]


class _Hand:
    """The habits that last for a line. A gap below zero makes glyphs touch."""

    def __init__(self, rng, lettered):
        self.rng, self.height = rng, int(rng.integers(20, 50))
        self.printed = rng.random() < 0.05
        self.retraced = not self.printed and rng.random() < (0.7 if lettered else 0.45)
        share = rng.uniform(0.035, 0.14) if self.retraced else rng.uniform(0.08, 0.16)
        self.pen = max(share * self.height, 1.5)
        touching = rng.random() < (0.12 if lettered else 0.42)
        self.gap = -1 if touching else rng.choice([0.12, 0.3, 0.7]) * rng.uniform(0.1, 1.2)
        self.small, self.drift = rng.uniform(0.45, 0.72), rng.normal(0, 0.01)
        self.unevenness = rng.uniform(0.01, 0.08)
        self.slant, self.width = rng.normal(0, 0.11), np.exp(rng.normal(0, 0.13))
        self.wobble = rng.uniform(0.3, 1) * (0.3 if self.printed else 1)
        self.breaks = rng.random() < 0.15

    def copy(self, ink, away, size, is_digit):
        """Write a sample `size` pixels tall, a little differently each time."""
        rng = self.rng
        tall, wide = np.subtract(ink.shape, 2 * pen.MARGIN)
        scale = size / max(tall, wide / rng.uniform(1, 1.4) if is_digit else wide / 1.7)
        stretch = self.width * np.exp(rng.normal(0, 0.09 * self.wobble))
        height = round(scale * len(ink) * 1.2) + 4
        width = round(scale * (ink.shape[1] * stretch + 0.5 * len(ink))) + 4
        ys = (np.arange(height, dtype=np.float32)[:, None] - height / 2) / scale
        xs = (np.arange(width, dtype=np.float32) - width / 2) / (scale * stretch)
        turn, lean = rng.normal(0, 0.06 * self.wobble, 2).tolist()
        shifts = rng.normal(0, (1.3 if is_digit else 2.6) * self.wobble, (4, 4, 2))
        places = cv2.resize(shifts.astype(np.float32), (width, height), None, 0, 0, cv2.INTER_CUBIC)
        places[..., 0] += xs + (self.slant + turn + lean) * ys + ink.shape[1] / 2
        places[..., 1] += ys - turn * xs + len(ink) / 2
        if self.retraced:
            away = cv2.remap(away.astype(np.float32), places, None, cv2.INTER_LINEAR, None, 0, 99)
            glyph = (255 * np.clip(self.pen / 2 + 0.6 - away * scale, 0, 1)).astype(np.uint8)
        else:
            glyph = cv2.remap(ink, places, None, cv2.INTER_LINEAR)
        if self.breaks and rng.random() < 0.5:
            ends = (rng.uniform(0.15, 0.85, (2, 2)) * (width, height)).astype(int).tolist()
            cv2.line(glyph, *ends, 0, int(rng.integers(1, 2 + size // 16)))
        return pen.crop(glyph) if glyph.any() else np.full((1, 1), 255, np.uint8)


def _extent(label, small, rng):
    """Give a glyph's top and bottom, where a capital runs from 0 to 1."""
    if not label.islower() or label in ASCENDING:
        return np.array([0.1 * (label == "t"), 1])
    top = 1 - small - rng.uniform(0.2, 0.35) * (label in "ij")
    return np.array([top, 1 + rng.uniform(0.25, 0.5) * (label in DESCENDING + "j")])


def _placed(band, glyph, x, gap, rng):
    """Give the left edge of a glyph that follows ink ending at `x`."""
    if gap > -0.2 * len(glyph) and rng.random() < 0.75:
        return max(x + round(gap), 0)
    # Measure from the ink itself, so that a glyph can tuck under its neighbour's arm.
    before, after = band[:, :x] > 110, glyph[: len(band)] > 110
    rows = before.any(axis=1) & after.any(axis=1)
    clear = (before[:, ::-1].argmax(axis=1) + after.argmax(axis=1))[rows]
    reach = min(clear.min(initial=x), (0.7 if gap < 0 else 0.2) * len(band))
    return max(round(x - reach + (gap if gap > 0 else -rng.choice([0, 1, 1, 1, 2, 3]))), 0)
