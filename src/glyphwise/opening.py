"""Open a model of any kind as a fitted estimator."""

from dataclasses import asdict
from typing import Any

from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.glyphs.recognizer import GlyphRecognizer
from glyphwise.recognition.lines.line_recognizer import LineRecognizer
from glyphwise.recognition.loading import as_model, names_writers
from glyphwise.writers.identifier import WriterIdentifier


def load(model: Any) -> GlyphRecognizer | LineRecognizer | WriterIdentifier:
    """Open a model file, or a bundled model by its name, as the estimator that made it."""
    if names_writers(model):
        return WriterIdentifier.load(model)
    found = as_model(model)
    if isinstance(found, GlyphModel):
        recipe = asdict(found.card.recipe)
        return GlyphRecognizer(random_state=recipe.pop("seed"), **recipe)._holding(found)
    recognizer = LineRecognizer(random_state=found.card.seed)
    recognizer.model_ = found
    return recognizer
