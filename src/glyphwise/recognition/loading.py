"""Find the model that a name, a path or an estimator stands for."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

# Importing these registers the kinds of part that a model file may name.
import glyphwise.ensembles.predictors
import glyphwise.features.family_describer  # noqa: F401
from glyphwise.errors import InputError, ModelFileError
from glyphwise.modelfile import load_part
from glyphwise.recognition.glyph_model import GlyphModel

if TYPE_CHECKING:
    from glyphwise.recognition.glyph_recognizer import GlyphRecognizer

ModelSource: TypeAlias = "str | os.PathLike[str] | GlyphModel | GlyphRecognizer"

BUNDLED = Path(__file__).parent / "bundled"


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.gw"))


def as_model(model: ModelSource) -> GlyphModel:
    """Give the model itself. "digits" is always the bundled model; "./digits" is a file."""
    if isinstance(model, GlyphModel):
        return model
    if isinstance(model, str) and model in bundled_names():
        return _bundled(model)
    if isinstance(model, str | os.PathLike):
        if not os.path.lexists(model):
            names = ", ".join(bundled_names())
            raise ModelFileError(f"{model}: no such model file; the bundled models are: {names}")
        return load_part(model, GlyphModel)
    if not isinstance(getattr(model, "model_", None), GlyphModel):
        raise InputError(
            f"model must be a name, a path or a fitted GlyphRecognizer, got {type(model).__name__}"
        )
    return model.model_


@cache
def _bundled(name: str) -> GlyphModel:
    return load_part(BUNDLED / f"{name}.gw", GlyphModel)
