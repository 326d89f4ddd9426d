"""Compose tables, combs and ruled paper of known content, and bend them as paper bends."""

import cv2
import numpy as np
from composing import write


def random_values(rng, rows, columns, *, digits=2, empty=0.2):
    """Make up a table of numbers in which some cells are empty."""

    def value():
        number = "".join(map(str, rng.integers(0, 10, rng.integers(1, digits + 1))))
        return "" if rng.random() < empty else number

    return [[value() for _ in range(columns)] for _ in range(rows)]


def rule(page, start, end, rng=None, *, grey=0, width=2, wobble=0.0):
    """Draw a line under what the page already holds. With a `wobble` it is drawn by hand."""
    points = np.linspace(start, end, 40)
    if wobble:
        drift = rng.normal(0, wobble, (5, 2))
        points += cv2.resize(drift, (2, 40), interpolation=cv2.INTER_CUBIC)
    line = np.full_like(page, 255)
    cv2.polylines(
        line, [np.round(16 * points).astype(np.int32)], False, grey, width, cv2.LINE_AA, 4
    )
    np.minimum(page, line, out=page)


def put(page, text, centre, samples, rng, **hand):
    """Write a value around a point."""
    written = write(text, samples, rng, **{"height": 36, "gap": 0.2, "thinning": 0.02} | hand)
    x, y, width, height = cv2.boundingRect(255 - written)
    left, top = round(centre[0] - width / 2), round(centre[1] - height / 2)
    place = page[top : top + height, left : left + width]
    np.minimum(place, written[y : y + height, x : x + width], out=place)


def table(
    values, samples, rng, *, cell=(110, 60), stray=3, framed=True, rows=None, margin=70, **pen
):
    """Draw a table. `cell` is a width and a height; values stray from the middles of cells.

    Only the first `rows` of the horizontal rules are drawn.
    """
    xs = margin + cell[0] * np.arange(len(values[0]) + 1)
    ys = margin + cell[1] * np.arange(len(values) + 1)
    page = np.full((ys[-1] + margin, xs[-1] + margin), 255, np.uint8)
    drawn = slice(None) if framed else slice(1, -1)
    for y in ys[drawn][:rows]:
        rule(page, (xs[0], y), (xs[-1], y), rng, **pen)
    for x in xs[drawn]:
        rule(page, (x, ys[0]), (x, ys[-1]), rng, **pen)
    for y, row in zip(ys, values, strict=False):
        for x, value in zip(xs, row, strict=False):
            if value:
                centre = np.add((x, y), np.divide(cell, 2)) + rng.uniform(-stray, stray, 2)
                put(page, value, centre, samples, rng)
    return page


def boxes(text, samples, rng, *, ticks=False):
    """Write each character in a box of its own, or else between ticks on a line."""
    pitch = 50 if ticks else 72
    page = np.full((200, pitch * len(text) + 140), 255, np.uint8)
    for x, character in zip(range(70, page.shape[1], pitch), text, strict=False):
        if ticks:
            cv2.polylines(
                page, [np.array([(x, 105), (x, 125), (x + 50, 125), (x + 50, 105)])], 0, 0
            )
        else:
            cv2.rectangle(page, (x, 70), (x + 52, 130), 0, 2)
        if character != " ":
            put(page, character, (x + 25, 100), samples, rng)
    return page


def on_ruled_paper(page, pitch, *, squared=False, offset=7, **pen):
    """Give the page with lines right across it, whatever they run through."""
    ruled, (height, width) = page.copy(), page.shape
    for y in np.arange(offset, height, pitch):
        rule(ruled, (0, y), (width, y), **pen)
    for x in np.arange(offset, width, pitch) if squared else ():
        rule(ruled, (x, 0), (x, height), **pen)
    return ruled


def warped(page, *, tilt=0.0, bend=0.0, ground=255):
    """Narrow the top of a page by the share `tilt`, and bow it by the share `bend` of its width."""
    height, width = page.shape
    ys, xs = np.indices(page.shape, np.float32)
    page = cv2.remap(
        page, xs, ys + bend * width * (np.sin(np.pi * xs / width) - 0.5), 1, borderValue=ground
    )
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    seen = corners + np.float32([(1, 0), (-1, 0), (0, 0), (0, 0)]) * np.float32(tilt * width / 2)
    view = cv2.getPerspectiveTransform(corners, seen)
    return cv2.warpPerspective(page, view, (width, height), borderValue=ground)
