"""Mark on a glyph what a feature family measures. A family without marks shows its zones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from glyphwise.features.families.holes import enclosed_paper
from glyphwise.features.families.hotspot import spots
from glyphwise.features.families.profiles import side_profiles
from glyphwise.features.families.reservoir import water_depths
from glyphwise.features.moments import central_moments
from glyphwise.features.recipe import Term
from glyphwise.features.zones import zone_starts
from glyphwise.imaging.neighbours import STEPS, is_ink

MARK = (215, 60, 30)
_SIDE_COLOURS = ((30, 110, 230), (0, 160, 90), MARK, (200, 60, 200))
_MOST_ZONES = 12


class Canvas(NamedTuple):
    """A picture of one glyph, given as a batch of one, on which places are in its own pixels."""

    draw: ImageDraw.ImageDraw
    zoom: float
    glyphs: np.ndarray

    def line(self, *points: tuple[float, float], width: int = 2) -> None:
        self.draw.line([(x * self.zoom, y * self.zoom) for x, y in points], MARK, width)

    def shade(self, mask: np.ndarray, colour: tuple[int, int, int]) -> None:
        for y, x in np.argwhere(mask):
            left, top, right, bottom = (round(at * self.zoom) for at in (x, y, x + 1, y + 1))
            self.draw.rectangle((left, top, right - 1, bottom - 1), (*colour, 130))


def draw_seen(term: Term, glyph: np.ndarray, values: np.ndarray, size: int) -> Image.Image:
    """Enlarge a glyph to about `size`, and mark it. `values` is the family's first block."""
    zoom = max(1, round(size / max(glyph.shape)))
    grey = np.kron(245 - glyph // 2, np.ones((zoom, zoom), np.uint8))
    picture = Image.fromarray(grey).convert("RGB")
    canvas = Canvas(ImageDraw.Draw(picture, "RGBA"), zoom, glyph[None])
    _MARKS.get(term.family.name, _zones)(canvas, term, values)
    return picture.resize((size * glyph.shape[1] // max(glyph.shape), size))


def _zones(canvas: Canvas, term: Term, values: np.ndarray) -> None:
    height, width = term.shape
    rows, columns = (len(term.blocks[0].axes.get(axis, ())) for axis in ("row", "col"))
    if 0 < min(rows, columns) <= _MOST_ZONES and {"grid", "rows"} & set(term.options):
        for y in zone_starts(height, rows)[1:-1]:
            canvas.line((0, y), (width, y), width=1)
        for x in zone_starts(width, columns)[1:-1]:
            canvas.line((x, 0), (x, height), width=1)


def _rays(canvas: Canvas, term: Term, values: np.ndarray) -> None:
    ys, xs = (spots(length, len(values)) + 0.5 for length in term.shape)
    steps = np.array(STEPS[:: 8 // values.shape[2]])
    for (row, column, ray), distance in np.ndenumerate(values):
        x, y = xs[column], ys[row]
        canvas.line((x - 0.5, y), (x + 0.5, y), width=6)
        if distance < term.options["reach"]:
            down, across = steps[ray] * distance / np.hypot(*steps[ray])
            canvas.line((x, y), (x + across, y + down), width=1)


def _edges(canvas: Canvas, term: Term, values: np.ndarray) -> None:
    cell, block = term.options["cell"], term.options["block"]
    top = max(values.mean(axis=2).max(), 1e-9)
    for (row, column, orientation), strength in np.ndenumerate(values.mean(axis=2)):
        angle = np.pi * (orientation + 0.5) / values.shape[3]
        x, y = (column + block / 2) * cell, (row + block / 2) * cell
        # An edge runs across its gradient.
        dx, dy = np.array([-np.sin(angle), np.cos(angle)]) * cell / 2 * strength / top
        if strength > 0:
            canvas.line((x - dx, y - dy), (x + dx, y + dy))


def _ellipse(canvas: Canvas, term: Term, values: np.ndarray) -> None:
    _, y, x, central = (part[0] for part in central_moments(is_ink(canvas.glyphs), 2))
    variances, axes = np.linalg.eigh(
        [[central[0, 2], central[1, 1]], [central[1, 1], central[2, 0]]]
    )
    angles = np.linspace(0, 2 * np.pi, 90)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    middle = np.array([x, y]) + np.array(term.shape[::-1]) / 2
    canvas.line(*(middle + 2 * circle * np.sqrt(variances.clip(0)) @ axes.T))


def _holes(canvas: Canvas, term: Term, values: np.ndarray) -> None:
    canvas.shade(enclosed_paper(is_ink(canvas.glyphs))[0], _SIDE_COLOURS[0])


def _from_each_side(depths_of: Callable[[np.ndarray, int], np.ndarray]) -> Marker:
    """Shade the paper that lies within some depth of the first ink, in a colour for each side."""

    def mark(canvas: Canvas, term: Term, values: np.ndarray) -> None:
        for side, (runs, whole) in enumerate(side_profiles(canvas.glyphs)):
            before_ink = runs.T - np.arange(whole)
            mask = (before_ink > 0) & (before_ink <= depths_of(runs, whole).T) & (whole > runs.T)
            mask = mask[:, ::-1] if side % 2 else mask
            canvas.shade(mask.T if side >= 2 else mask, _SIDE_COLOURS[side])

    return mark


def _deepest(runs: np.ndarray, whole: int) -> np.ndarray:
    deepest = np.where(runs < whole, runs, 0).argmax()
    return np.where(np.arange(runs.shape[1]) == deepest, runs - runs.min(), 0)


Marker = Callable[[Canvas, Term, np.ndarray], None]

_MARKS: dict[str, Marker] = {
    "hotspot": _rays,
    "hog": _edges,
    "eccentricity": _ellipse,
    "euler": _holes,
    "holes": _holes,
    "reservoir": _from_each_side(water_depths),
    "max-profile": _from_each_side(_deepest),
    "distance-profile": _from_each_side(lambda runs, whole: runs),
}
