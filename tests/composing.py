"""Compose pages of known text from sample glyphs, and make them look photographed."""

import cv2
import numpy as np


def random_numbers(rng, lines, words=3):
    """Make up some lines of numbers of two to five digits."""

    def number():
        return "".join(map(str, rng.integers(0, 10, rng.integers(2, 6))))

    return "\n".join(" ".join(number() for _ in range(words)) for _ in range(lines))


def random_amount(rng):
    """Make up a number with a mark, such as 3.5, -7, 4/10, 12:30 or 12,50."""
    form = rng.choice(["{0}.{1}", "-{0}", "+{1}", "{1}/{2}", "{0}:{2}", "{0},{2}"])
    return form.format(rng.integers(1, 25), rng.integers(0, 10), rng.integers(10, 60))


def write(text, samples, rng, *, height=48, gap=0.3, leading=1.9, indent=0.0, thinning=0.0):
    """Write `text` in black on white with glyphs drawn from `samples`: (ink-high images, labels).

    Lengths are in glyph heights. A `gap` of None pushes neighbours together until they touch.
    `thinning` narrows each side of a stroke. Marks that have no samples are drawn.
    """
    images, labels = samples
    rows = text.split("\n")
    width = height * (2 * max(map(len, rows)) * (1 + (gap or 0)) + indent + 4)
    ink = np.zeros((round(height * (leading * len(rows) + 2)), round(width)), np.uint8)
    right = 0
    for row, characters in enumerate(rows):
        x = round(height * (1 + indent * rng.random()))
        middle, follows = height * (1 + leading * (row + 0.5)), False
        for character in characters:
            if character == " ":
                x, follows = x + round(height * (1.1 + (gap or 0))), False
                continue
            if character in labels:
                sample = images[rng.choice(np.flatnonzero(labels == character))]
                glyph = _enlarged(sample, height * rng.uniform(0.92, 1.08), thinning)
            else:
                glyph = _mark(character, height)
            top = round(middle - len(glyph) / 2 + height * rng.uniform(-0.05, 0.05))
            band = ink[top : top + len(glyph)]
            if gap is None and follows:
                x = _touching(band, glyph, x)
            place = band[:, x : x + glyph.shape[1]]
            np.maximum(place, glyph, out=place)
            x, follows = x + glyph.shape[1], True
            x += round(height * (gap or 0) * rng.uniform(0.6, 1.4))
            right = max(right, x)
    return 255 - ink[:, : right + height]


def _enlarged(sample, size, thinning):
    x, y, width, height = cv2.boundingRect((sample > sample.max() // 4).view(np.uint8))
    scale = size / max(width, height)
    large = cv2.resize(np.pad(sample, 2), None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    level = large.astype(np.float32) / large.max()
    glyph = (255 * np.clip((level - 0.2) / 0.5, 0, 1)).astype(np.uint8)
    if thinning:
        glyph = _thinned(glyph, thinning * size)
    x, y, width, height = cv2.boundingRect(glyph)
    return glyph[y : y + height, x : x + width]


def _thinned(glyph, pixels):
    """Pare the strokes down, but never to less than their ridge."""
    depth = cv2.distanceTransform((glyph > 64).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    depth = cv2.GaussianBlur(depth, (0, 0), 1)
    ridge = cv2.dilate(depth, np.ones((5, 5), np.uint8))
    pared = np.minimum(pixels, np.maximum(ridge - 1.5, 0.2))
    return (255 * np.clip(depth - pared, 0, 1)).astype(np.uint8)


def _mark(character, height):
    pen = max(2, round(0.12 * height))
    strokes = {
        ".": [(0.1, 0.92, 0.1, 0.93)],
        ",": [(0.18, 0.9, 0.1, 1.1)],
        "-": [(0.1, 0.5, 0.5, 0.48)],
        "+": [(0.1, 0.5, 0.66, 0.5), (0.39, 0.22, 0.37, 0.78)],
        "/": [(0.62, -0.05, 0.1, 1.05)],
        ":": [(0.12, 0.3, 0.12, 0.31), (0.1, 0.8, 0.1, 0.81)],
    }[character]
    canvas = np.zeros((round(1.4 * height), height), np.uint8)
    for stroke in strokes:
        x0, y0, x1, y1 = (round(each) for each in height * np.add(stroke, (0, 0.2, 0, 0.2)))
        cv2.line(canvas, (x0, y0), (x1, y1), 255, pen, cv2.LINE_AA)
    return canvas[:, canvas.any(axis=0)]


def _touching(band, glyph, x):
    for left in range(x, max(x - len(glyph), 0), -1):
        if np.any((band[:, left : left + glyph.shape[1]] > 127) & (glyph > 127)):
            return left
    return x


def photograph(
    page,
    rng,
    *,
    degrees=0,
    scale=1,
    desk=None,
    shadow=0,
    blur=0,
    noise=0,
    jpeg=None,
    inverted=False,
):
    """Show a clean page as a camera would, in grey ink on grey paper.

    `desk` is the grey level around the sheet. `shadow` is the share of light that is lost both
    towards one side and behind a straight edge.
    """
    paper = 215
    image = 50 + page.astype(np.float32) * ((paper - 50) / 255)
    image = _turned(image, degrees, paper if desk is None else desk, 0 if desk is None else 0.12)
    if scale != 1:
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=method)
    if inverted:
        image = 255 - image
    if shadow:
        image *= 1 - shadow * np.clip(_slope(image.shape, rng) + 0.5, 0, 1)
        image *= 1 - shadow * np.clip((_slope(image.shape, rng) - rng.uniform(0, 0.2)) * 60, 0, 1)
    if blur:
        image = cv2.GaussianBlur(image, (0, 0), blur)
    if noise:
        image += noise * rng.standard_normal(image.shape, np.float32)
    photo = np.clip(image, 0, 255).round().astype(np.uint8)
    if jpeg:
        _, encoded = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, jpeg])
        photo = cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)
    return photo


def _turned(image, degrees, ground, margin):
    size = np.array(image.shape[::-1])
    turn = cv2.getRotationMatrix2D(tuple((size - 1) / 2), degrees, 1)
    frame = np.round(np.abs(turn[:, :2]) @ size + 2 * margin * size.min()).astype(int)
    turn[:, 2] += (frame - size) // 2
    return cv2.warpAffine(image, turn, tuple(frame.tolist()), borderValue=ground)


def _slope(shape, rng):
    """Give a plane that runs from about -0.5 to 0.5 across the image, in a random direction."""
    angle = rng.uniform(0, 2 * np.pi)
    down, along = (np.linspace(-0.5, 0.5, side, dtype=np.float32) for side in shape)
    return down[:, None] * float(np.sin(angle)) + along * float(np.cos(angle))
