"""Find the model that a name, a path or an estimator stands for."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

# Importing these registers the kinds of part that a model file may name.
import glyphwise.ensembles.predictors
import glyphwise.features.family_describer  # noqa: F401
from glyphwise.errors import InputError, ModelFileError
from glyphwise.modelfile import load_part, saved_kind
from glyphwise.recognition.glyphs.model import GlyphModel
from glyphwise.recognition.lines.model import LineModel

if TYPE_CHECKING:
    from glyphwise.recognition.glyphs.recognizer import GlyphRecognizer
    from glyphwise.recognition.lines.line_recognizer import LineRecognizer

type Model = GlyphModel | LineModel
type ModelSource = str | os.PathLike[str] | Model | GlyphRecognizer | LineRecognizer

BUNDLED = Path(__file__).parent / "bundled"


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.gw"))


def as_model(model: ModelSource) -> Model:
    """Give the model itself. "digits" is always the bundled model; "./digits" is a file."""
    if isinstance(model, str) and model in bundled_names():
        return _bundled(model)
    if isinstance(model, str | os.PathLike):
        if not os.path.lexists(model):
            names = ", ".join(bundled_names())
            raise ModelFileError(f"{model}: no such model file; the bundled models are: {names}")
        return _load(model)
    found = getattr(model, "model_", model)
    if not isinstance(found, GlyphModel | LineModel):
        raise InputError(
            "model must be a name, a path, or a fitted GlyphRecognizer or LineRecognizer, "
            f"got {type(model).__name__}"
        )
    return found


def as_glyph_model(model: ModelSource) -> GlyphModel:
    if not isinstance(found := as_model(model), GlyphModel):
        raise InputError(f"{_name(model)} learnt from lines, so it cannot be taught single glyphs")
    return found


def as_line_model(model: ModelSource) -> LineModel:
    if not isinstance(found := as_model(model), LineModel):
        raise InputError(f"{_name(model)} learnt from single glyphs, so it cannot be taught lines")
    return found


def names_writers(model: object) -> bool:
    """Tell whether this is the path of a model that identifies writers."""
    if not isinstance(model, str | os.PathLike) or model in bundled_names():
        return False
    return os.path.lexists(model) and saved_kind(model) == "writer-model"


def _name(model: ModelSource) -> str:
    return os.fspath(model) if isinstance(model, str | os.PathLike) else "the model"


def _load(path: str | os.PathLike[str]) -> Model:
    if names_writers(path):
        raise ModelFileError(
            f"{path}: identifies writers, and reads no text; use: glyphwise writers identify"
        )
    is_lines = saved_kind(path) == LineModel.kind
    return load_part(path, LineModel) if is_lines else load_part(path, GlyphModel)


@cache
def _bundled(name: str) -> Model:
    return _load(BUNDLED / f"{name}.gw")
