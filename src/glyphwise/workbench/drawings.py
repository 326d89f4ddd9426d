"""Try a model on what was drawn on the pad."""

from typing import Any

import numpy as np

from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.read_options import ReadOptions
from glyphwise.recognition.reading import read_page

_CHOICES = 5


def try_model(drawing: np.ndarray, model: Any) -> dict[str, Any]:
    """Read a drawing as a page. If it is no more than one glyph, rank that glyph's labels too."""
    page = read_page(drawing, model, ReadOptions())
    choices = []
    if isinstance(model, GlyphModel) and sum(len(line.glyphs) for line in page.lines) < 2:
        (chances,) = np.exp(model.log_evidence([255 - drawing]))
        best = np.argsort(-chances)[:_CHOICES]
        choices = [{"name": model.labels[i], "share": float(chances[i])} for i in best]
    return {"text": page.text, "doubtful": page.doubtful, "choices": choices}
