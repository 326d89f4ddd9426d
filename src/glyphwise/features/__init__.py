"""Descriptions of glyphs as rows of numbers.

`GlyphFeatures("hog+lbp")` and a class for each family, such as `HOG` or `Hotspot`, are
scikit-learn transformers. They are loaded on first use, so reading a page never imports it.
"""

from typing import Any

from glyphwise.features.registry import FAMILIES

_CLASSES = {family.class_name: family for family in FAMILIES.values()}

__all__ = ["FAMILIES", "GlyphFeatures", *_CLASSES]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from glyphwise.features import transformers

    if name in _CLASSES:
        return transformers.transformer_class(_CLASSES[name])
    return transformers.GlyphFeatures


def __dir__() -> list[str]:
    return __all__
