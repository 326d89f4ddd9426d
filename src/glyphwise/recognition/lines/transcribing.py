"""Read images that each hold one line or word, already cut out."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from glyphwise.document import Box, Line, Page
from glyphwise.imaging.strips import HEIGHT, Strip, strip_of_image
from glyphwise.parallel import map_threads
from glyphwise.recognition.line_reading import read_drafts, writing_of
from glyphwise.recognition.lines.alphabet import Alphabet
from glyphwise.recognition.lines.drafts import draft_of
from glyphwise.recognition.lines.model import LineModel
from glyphwise.recognition.lines.slots import find_slots
from glyphwise.recognition.read_options import ReadOptions
from glyphwise.recognition.spelling import as_stored

# The least share of an image's height that the writing of a cut-out line fills.
_TIGHT = 0.3
# Below this mean confidence, a page may be the wrong way up.
_UPRIGHT, _CLEAR_GAIN = 0.8, 0.2
_FEWEST_TO_TURN = 3


def transcribe(model: LineModel, images: Iterable[np.ndarray]) -> list[str]:
    """Give the text of grey images of one line each, on all cores.

    With no constraints, boxes or confidences to find, the best path needs no search.
    """
    alphabet = Alphabet(model.labels, spaced=model.spaced)

    def text_of(grey: np.ndarray) -> str:
        if not (ink := strip_of_image(grey).ink).size:
            return ""
        slots, _ = find_slots(model.network(ink), alphabet.least_space)
        return as_stored(alphabet.spell(model.ngram.reweigh(slots)))

    return map_threads(text_of, images, "Reading")


def read_any(
    grey: np.ndarray, model: LineModel, options: ReadOptions, as_page: Callable[[int], Page]
) -> Page:
    """Read what may be a cut-out line, or a page any way up. `as_page` takes a rotation.

    A cut-out line reads best whole, faint strokes and all, as the model's samples were.
    """
    page = as_page(0)
    if len(page.lines) <= 3 and not any(table.shape != (1, 1) for table in page.tables):
        strip = strip_of_image(grey)
        is_tight = strip.ink.size and strip.step * HEIGHT > _TIGHT * len(grey)
        if is_tight and (line := _read_strip(strip, grey.shape, model, options)):
            whole = replace(page, lines=(line,), unread=(), tables=())
            if _is_one_line(page, whole):
                page = whole
    if _sureness(page) >= _UPRIGHT or not (page.lines or page.unread):
        return page
    best = max(map(as_page, (90, 180, 270)), key=_worth)
    is_clear = _sureness(best) > max(_sureness(page) + _CLEAR_GAIN, _UPRIGHT)
    return best if is_clear and _worth(best) > max(1.5 * _worth(page), _FEWEST_TO_TURN) else page


def _is_one_line(page: Page, whole: Page) -> bool:
    if whole.lines[0].box.y1 - whole.lines[0].box.y0 > 0.6 * page.height:
        return 1.3 * _worth(whole) + 0.5 > _worth(page) and _sureness(whole) > 0.5
    return _worth(whole) > _worth(page) and _sureness(whole) > _sureness(page)


def _read_strip(
    strip: Strip, shape: tuple[int, ...], model: LineModel, options: ReadOptions
) -> Line | None:
    height, width = shape

    def within(box: Box) -> Box:
        x0, y0 = min(max(box.x0, 0), width - 1), min(max(box.y0, 0), height - 1)
        return Box(x0, y0, min(max(box.x1, x0 + 1), width), min(max(box.y1, y0 + 1), height))

    draft = draft_of(strip, model, within, constrained=options.constrains, spaced=model.spaced)
    (reading,) = read_drafts(iter([draft]), None, [1], model.labels, options)
    return next(iter(writing_of(reading.path, model, options.reject).lines), None)


def _confidences(page: Page) -> np.ndarray:
    return np.array([glyph.confidence for line in page.lines for glyph in line.glyphs])


def _worth(page: Page) -> float:
    """Count the glyphs that were read, each by how sure it is."""
    return float(np.square(_confidences(page)).sum())


def _sureness(page: Page) -> float:
    confidences = _confidences(page)
    return float(confidences.sum() / max(len(confidences), 1))
