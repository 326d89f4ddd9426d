"""Fill in printed sample sheets and photograph them, knowing only what docs/sheets.md states."""

import io

import cv2
import numpy as np
import pypdfium2 as pdfium
from PIL import Image

SCALE = 8  # Pixels a millimetre.
CORNERS = ((8, 8), (182, 8), (182, 252), (8, 252))


def printed(path):
    with pdfium.PdfDocument(path) as document:
        scale = SCALE * 25.4 / 72
        return [np.array(page.render(scale=scale).to_pil().convert("L")) for page in document]


def pixel(page, x, y):
    """Give the pixel of a place in the frame, which is centred on the paper."""
    height, width = page.shape
    return round(width / 2 + (x - 95) * SCALE), round(height / 2 + (y - 130) * SCALE)


def box_centre(page, row, column):
    return pixel(page, 28.5 + 17 * column, 36.5 + 17 * row)


def write(page, row, column, glyph, size=13, shift=(0, 0), strength=0.8):
    """Put a glyph, high on zero, in a box. `size` and `shift` are in millimetres."""
    side = round(size * SCALE)
    ink = cv2.resize(glyph, (side, side), interpolation=cv2.INTER_CUBIC) / max(1, glyph.max())
    x, y = np.rint(np.add(box_centre(page, row, column), SCALE * np.array(shift)) - side / 2)
    patch = page[int(y) : int(y) + side, int(x) : int(x) + side]
    patch[:] = patch * (1 - strength * np.clip(2 * ink - 0.5, 0, 1))


def fill(page, labels, glyphs_of, rng, empty=0.15):
    """Give the glyph that went in each (row, column)."""
    written, strength = {}, rng.uniform(0.45, 0.9)
    for row, label in enumerate(labels):
        for column in np.flatnonzero(rng.random(10) >= empty).tolist():
            written[row, column] = glyph = glyphs_of[label][rng.integers(len(glyphs_of[label]))]
            write(page, row, column, glyph, rng.uniform(10, 15), rng.uniform(-1, 1, 2), strength)
    return written


def hide(page, x, y, radius=13):
    cv2.circle(page, pixel(page, x, y), radius * SCALE, 140, -1)


def photograph(page, rng, side=2000, tilt=25, turn=0, curl=8, quality=60):
    """Give the JPEG bytes of a pinhole camera's view of a page that lies on a desk.

    The page is tilted by `tilt` degrees in some direction, and two edges rise by up to `curl`
    millimetres. It has uneven light, a hard shadow, blur and noise.
    """
    height, width = np.array(page.shape) / SCALE
    axis, bend, edge = rng.uniform(0, 2 * np.pi, 3)
    lean = cv2.Rodrigues(np.radians(tilt) * np.array([np.cos(axis), np.sin(axis), 0]))[0]
    spin = cv2.Rodrigues(np.radians([0, 0, turn + rng.uniform(-8, 8)]))[0]
    turned, distance = lean @ spin, 380

    def rise(x, y):
        return -curl * ((x * np.cos(bend) + y * np.sin(bend)) / 150) ** 2

    rim = np.array(
        [(x, y, rise(x, y)) for x in (-width / 2, width / 2) for y in (-height / 2, height / 2)]
    )
    rim = rim @ turned.T + (0, 0, distance)
    low, high = (1.12 * extreme(rim[:, :2] / rim[:, 2:], axis=0) for extreme in (np.min, np.max))
    size = np.rint(side * (high - low) / (high - low).max()).astype(int)
    us, vs = np.meshgrid(*(np.linspace(low[i], high[i], size[i] // 8) for i in (0, 1)))
    rays, eye = np.stack([us, vs, np.ones_like(us)], -1) @ turned, -distance * turned[2]
    x = y = np.zeros_like(us)
    for _ in range(6):
        x, y, _ = np.moveaxis(eye + rays * ((rise(x, y) - eye[2]) / rays[..., 2])[..., None], -1, 0)

    def full(values):
        return cv2.resize(values.astype(np.float32), size.tolist())

    soft = cv2.GaussianBlur(page, (0, 0), 0.4 * max(page.shape) / side)
    places = full((x + width / 2) * SCALE), full((y + height / 2) * SCALE)
    photo = cv2.remap(soft, *places, cv2.INTER_LINEAR, borderValue=int(rng.integers(40, 200)))
    beyond = x * np.cos(edge) + y * np.sin(edge) - rng.uniform(-100, 100)
    shadow = 1 - 0.25 * (1 + np.tanh(beyond / rng.uniform(1, 8)))
    light = shadow * (0.8 + 0.12 * (x * np.cos(axis) + y * np.sin(axis)) / 150)
    photo = cv2.GaussianBlur((20 + 0.92 * photo.astype(np.float32)) * full(light), (0, 0), 0.8)
    photo += 3 * rng.standard_normal(photo.shape, np.float32)
    jpeg = io.BytesIO()
    Image.fromarray(photo.clip(0, 255).astype(np.uint8)).save(jpeg, "JPEG", quality=quality)
    return jpeg.getvalue()


def likeness(sample, glyph):
    """Correlate a sample, dark on white, with the glyph that was written."""

    def shape(ink):
        x, y, width, height = cv2.boundingRect((ink > ink.max() / 2).view(np.uint8))
        side = max(width, height) + 4
        square = cv2.getRectSubPix(ink, (side, side), (x + width / 2 - 0.5, y + height / 2 - 0.5))
        return cv2.GaussianBlur(
            cv2.resize(square, (16, 16), interpolation=cv2.INTER_AREA), (3, 3), 0
        )

    large = np.pad(cv2.resize(glyph, (80, 80), interpolation=cv2.INTER_CUBIC), 4)
    return np.corrcoef(shape(255 - sample).ravel(), shape(large).ravel())[0, 1]


def by_box(dataset):
    """Give each sample's position by its sheet's name, row and column."""
    places = (source.rsplit(" ", 4) for source in dataset.sources)
    return {(n, int(row) - 1, int(box) - 1): i for i, (n, _, row, _, box) in enumerate(places)}
