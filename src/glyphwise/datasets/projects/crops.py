"""The pictures of glyphs: dark ink on white, as PNG."""

import json
from collections.abc import Sequence

import cv2
import numpy as np

from glyphwise.datasets.projects.project import Project
from glyphwise.document import Box
from glyphwise.errors import InputError

_MARGIN = 2
_BATCH = 1000


def save_crop(project: Project, glyph: int, crop: np.ndarray) -> None:
    project.insert("crops", glyph=glyph, png=as_png(crop))


def as_png(crop: np.ndarray) -> bytes:
    return cv2.imencode(".png", crop)[1].tobytes()


def from_png(png: bytes) -> np.ndarray:
    crop = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE) if png else None
    if crop is None:
        raise InputError("the project is damaged: a glyph's picture cannot be decoded")
    return crop


def load_crops(project: Project, glyphs: Sequence[int]) -> dict[int, np.ndarray]:
    """Give the upright crops of those glyphs that still exist."""
    crops = {}
    # In batches, so that other threads get their turn at the database.
    for start in range(0, len(glyphs), _BATCH):
        for glyph, png, rotation in project.rows(
            "SELECT glyph, png, rotation FROM crops JOIN glyphs ON glyphs.id = glyph "
            "LEFT JOIN lines ON lines.id = line LEFT JOIN pages ON pages.id = page "
            "WHERE glyph IN (SELECT value FROM json_each(?))",
            json.dumps(list(glyphs[start : start + _BATCH])),
        ):
            crops[glyph] = turned(from_png(png), rotation or 0)
    return crops


def turned(crop: np.ndarray, degrees: int) -> np.ndarray:
    """Turn clockwise."""
    return np.ascontiguousarray(np.rot90(crop, -degrees // 90)) if degrees else crop


def with_margin(crop: np.ndarray) -> np.ndarray:
    """Give a crop enough paper to be told from its ink, even if it is a solid dot or bar."""
    margin = _MARGIN + min(crop.shape) // 2 * bool(crop.mean() < 128)
    return cv2.copyMakeBorder(crop, *[margin] * 4, cv2.BORDER_CONSTANT, value=255)  # type: ignore[call-overload]


def pasted(project: Project, glyphs: Sequence[int], scale: int) -> np.ndarray:
    """Put the crops of some glyphs back together as they lie on their page."""
    rows = project.rows(
        "SELECT x0, y0, png FROM glyphs JOIN crops ON glyph = id "
        "WHERE id IN (SELECT value FROM json_each(?))",
        json.dumps(list(glyphs)),
    )
    parts = [(x0 // scale, y0 // scale, from_png(png)) for x0, y0, png in rows]
    whole = Box.around(Box(x, y, x + crop.shape[1], y + crop.shape[0]) for x, y, crop in parts)
    image = np.full((whole.y1 - whole.y0, whole.x1 - whole.x0), 255, np.uint8)
    for x, y, crop in parts:
        place = image[y - whole.y0 :, x - whole.x0 :][: crop.shape[0], : crop.shape[1]]
        np.minimum(place, crop, out=place)
    return image
