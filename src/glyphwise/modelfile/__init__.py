"""The model format: arrays and JSON, with no code in it."""

from glyphwise.modelfile.container import FORMAT_VERSION, load_part, save_part, saved_kind
from glyphwise.modelfile.parts import Part, expect_array, expect_indices, require

__all__ = [
    "FORMAT_VERSION",
    "Part",
    "expect_array",
    "expect_indices",
    "load_part",
    "require",
    "save_part",
    "saved_kind",
]
