"""Seeded pages that are hard to read, by kind. Each maker takes `samples` and `rng`.

A maker in TABLES gives a photo and its rows of values; one in TEXTS a photo and its text; one in
BLANKS only a photo.
"""

from functools import partial

import cv2
import numpy as np
from composing import photograph, random_amount, random_numbers, write
from ruling import boxes, on_ruled_paper, put, random_values, rule, table, warped

HEADING = "2026"


def _shot(page, rng, **camera):
    return photograph(
        page, rng, **{"degrees": rng.uniform(-3, 3), "noise": 3, "blur": 0.7} | camera
    )


def _values(rng, **kind):
    return random_values(rng, rng.integers(3, 8), rng.integers(2, 6), **kind)


def _table(samples, rng, *, empty=0.2, camera=(), change=None, **drawing):
    values = _values(rng, empty=empty)
    values[0][0], values[-1][-1] = values[0][0] or "4", values[-1][-1] or "23"
    page = table(values, samples, rng, **drawing)
    return _shot(change(page) if change else page, rng, **dict(camera)), values


def _turned(make, samples, rng):
    photo, truth = make(samples, rng)
    return np.rot90(photo, rng.integers(1, 4)).copy(), truth


def _slanted(make, samples, rng):
    """Lay the sheet on a desk, and look at it from its foot."""
    photo, truth = make(samples, rng)
    on_desk = np.pad(photo, 90, constant_values=70)
    return warped(on_desk, tilt=rng.uniform(0.2, 0.35), ground=70), truth


def _glaring(make, samples, rng):
    """Wash out most of the contrast in one spot."""
    photo, truth = make(samples, rng)
    ys, xs = np.indices(photo.shape) - (rng.uniform(0.3, 0.7, 2) * photo.shape)[:, None, None]
    glare = 0.75 * np.exp(-(xs**2 + ys**2) / (0.25 * min(photo.shape)) ** 2)
    return (0.8 * photo * (1 - glare) + 255 * glare).astype(np.uint8), truth


def _mark_sheet(samples, rng, *, amounts=False, pen=1.0, camera=()):
    """Print a heading and a wide column of numbers, and fill narrow columns by hand.

    `pen` is the darkness of the handwriting, where print has 1.
    """
    marks = random_values(rng, rng.integers(8, 15), rng.integers(3, 6), empty=0.3)
    if amounts:
        marks = [[mark and random_amount(rng) for mark in row] for row in marks]
    xs = np.cumsum([60, 260, *rng.integers(85, 140, len(marks[0])) + 120 * amounts])
    ys = 130 + 52 * np.arange(len(marks) + 1)
    page = np.full((ys[-1] + 90, xs[-1] + 60), 255, np.uint8)
    cv2.putText(page, HEADING, (60, 80), cv2.FONT_HERSHEY_DUPLEX, 1.2, 0, 2, cv2.LINE_AA)
    for y in ys:
        rule(page, (xs[0], y), (xs[-1], y), width=1)
    for x in xs:
        rule(page, (x, ys[0]), (x, ys[-1]), width=1)
    values = [[str(rng.integers(20_000, 90_000)), *row] for row in marks]
    by_hand = np.full_like(page, 255)
    for y, row in zip(ys, values, strict=False):
        cv2.putText(page, row[0], (72, y + 36), cv2.FONT_HERSHEY_SIMPLEX, 0.9, 0, 2, cv2.LINE_AA)
        for left, right, value in zip(xs[1:], xs[2:], row[1:], strict=False):
            if value:
                centre = np.add(((left + right) / 2, y + 26), rng.uniform(-7, 7, 2))
                put(by_hand, value, centre, samples, rng)
    page = np.minimum(page, 255 - pen * ~by_hand)
    return _shot(page, rng, desk=90, shadow=0.25, **dict(camera)), values


def _half_ruled(samples, rng, *, across):
    """Draw only the rules between rows, or only those between columns, or none."""
    values = random_values(rng, rng.integers(4, 8), rng.integers(3, 6))
    values[0] = [value or "10" for value in values[0]]
    values = [row if any(row) else [*row[:-1], "7"] for row in values]
    page = table(values, samples, rng, cell=(150, 66), stray=6, grey=255)
    height, width = page.shape
    for y in range(70, height - 69, 66) if across else ():
        rule(page, (70, y), (width - 70, y))
    for x in range(220, width - 70, 150) if across is False else ():
        rule(page, (x, 70), (x, height - 70))
    return _shot(page, rng), values


def _code(rng):
    """Make up a code that is rich in 1s, with one gap and perhaps some room left."""
    start, end = ("".join(rng.choice(list("111234567890"), rng.integers(2, 6))) for _ in range(2))
    return f"{start} {end}" + " " * rng.integers(0, 4)


def _comb(samples, rng):
    values = [[character.strip() for character in _code(rng)]]
    return _shot(table(values, samples, rng, cell=(48, 56), stray=6), rng), values


def _boxes(samples, rng, *, ticks=False):
    code = _code(rng)
    return _shot(boxes(code, samples, rng, ticks=ticks), rng), [[each.strip() for each in code]]


def _text(samples, rng, *, change=None, camera=(), **hand):
    text = random_numbers(rng, rng.integers(3, 6))
    page = write(text, samples, rng, **{"height": 40, "thinning": 0.02} | hand)
    return _shot(change(page, rng) if change else page, rng, **dict(camera)), text


def _ruled(page, rng, pitch, **paper):
    return on_ruled_paper(page, pitch, offset=rng.integers(5, pitch), **paper)


def _skipping(page, rng):
    """Let the pen skip."""
    gaps = cv2.GaussianBlur(rng.standard_normal(page.shape), (0, 0), 1.5)
    return np.where(gaps > np.quantile(gaps, 0.85), 255, page).astype(np.uint8)


def _on_wood(page, rng):
    """Lay the sheet on a desk that is nearly as bright, with a grain as fine as the pen."""
    height, width = (side + 300 for side in page.shape)
    grain = cv2.GaussianBlur(rng.standard_normal((height, width)), (0, 0), 14, sigmaY=1.5)
    desk = np.clip(190 + 30 * grain / grain.std(), 0, 255).astype(np.uint8)
    desk[150:-150, 150:-150] = page
    return desk


def _blank(samples, rng, *, change=None, **camera):
    page = np.full((rng.integers(500, 900), rng.integers(500, 900)), 255, np.uint8)
    return _shot(change(page, rng) if change else page, rng, **camera)


def _hand_shadow(page, rng):
    """Cast the shadow of a phone and of some fingers."""
    shade, size = np.zeros(page.shape, np.float32), np.array(page.shape[::-1])
    middle = (size * (rng.uniform(0.3, 0.7), 1)).tolist()
    phone = cv2.boxPoints((middle, (0.4 * size[0], 0.8 * size[1]), rng.uniform(-30, 30)))
    cv2.fillConvexPoly(shade, phone.astype(np.int32), 1)
    for _ in range(3):
        tip = (rng.uniform(0.15, 0.85, 2) * size).astype(int)
        cv2.line(shade, np.int32(middle).tolist(), tip.tolist(), 1, int(rng.integers(25, 60)))
    shade = cv2.GaussianBlur(shade, (0, 0), rng.uniform(1.5, 6))
    return (page * (1 - rng.uniform(0.4, 0.7) * shade)).astype(np.uint8)


def _empty_grid(samples, rng):
    return _shot(table(_values(rng, empty=1), samples, rng, wobble=1.5), rng, shadow=0.3)


TABLES = {
    "printed rules": _table,
    "drawn by hand": partial(_table, wobble=2.5, width=3),
    "faint rules": partial(_table, grey=170, width=1),
    "no frame": partial(_table, framed=False),
    "mostly empty": partial(_table, empty=0.75),
    "values across the rules": partial(_table, cell=(95, 50), stray=11),
    "drawn on squared paper": partial(
        _table, change=partial(on_ruled_paper, pitch=22, squared=True, grey=190, width=1)
    ),
    "curled sheet": partial(_table, change=partial(warped, bend=0.04)),
    "shadow and desk": partial(_table, camera={"desk": 50, "shadow": 0.45, "degrees": 9}),
    "glare": partial(_glaring, _table),
    "perspective": partial(_slanted, _table),
    "sideways or upside down": partial(_turned, _table),
    "mark sheet": _mark_sheet,
    "with points and signs": partial(_mark_sheet, amounts=True),
    "the same in pencil": partial(_mark_sheet, amounts=True, pen=0.35),
    "the same at half size": partial(_mark_sheet, amounts=True, camera={"scale": 0.5}),
    "rules between rows only": partial(_half_ruled, across=True),
    "rules between columns only": partial(_half_ruled, across=False),
    "no rules": partial(_half_ruled, across=None),
    "comb": _comb,
    "separate boxes": _boxes,
    "ticks on a line": partial(_boxes, ticks=True),
}
TEXTS = {
    "plain": _text,
    "ruled paper": partial(_text, change=partial(_ruled, pitch=76, grey=110)),
    "squared paper": partial(
        _text, change=partial(_ruled, pitch=30, squared=True, grey=150, width=1)
    ),
    "thin pen": partial(_text, height=70, thinning=0.1),
    "skipping pen": partial(_text, change=_skipping),
    "glare": partial(_glaring, _text),
    "shadow of a hand": partial(_text, change=_hand_shadow),
    "wooden desk": partial(_text, change=_on_wood),
    "perspective": partial(_slanted, _text),
    "sideways or upside down": partial(_turned, _text),
}
BLANKS = {
    "hard shadow": partial(_blank, shadow=0.6, jpeg=60),
    "shadow and desk": partial(_blank, shadow=0.5, desk=60),
    "shadow of a hand": partial(_blank, change=_hand_shadow),
    "wooden desk": partial(_blank, change=_on_wood),
    "ruled paper": partial(_blank, change=partial(_ruled, pitch=50, grey=110), shadow=0.4),
    "squared paper": partial(
        _blank, change=partial(_ruled, pitch=30, squared=True, grey=150, width=1), shadow=0.4
    ),
    "empty grid": _empty_grid,
}
