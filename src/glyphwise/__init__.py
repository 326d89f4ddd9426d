"""Teach it any handwriting in seconds on a laptop, then read pages with it."""

from typing import TYPE_CHECKING

from glyphwise.lazy import lazy_exports

if TYPE_CHECKING:
    from glyphwise.datasets import load_dataset
    from glyphwise.document import Document
    from glyphwise.errors import GlyphwiseError, InputError, ModelFileError
    from glyphwise.evaluation.comparison.comparing import compare
    from glyphwise.opening import load
    from glyphwise.recognition.glyphs.recognizer import GlyphRecognizer
    from glyphwise.recognition.lines.line_recognizer import LineRecognizer
    from glyphwise.recognition.reading import read
    from glyphwise.recognition.segmenting import segment
    from glyphwise.writers.identifier import WriterIdentifier

__version__ = "0.1.0"

__all__ = [
    "Document",
    "GlyphRecognizer",
    "GlyphwiseError",
    "InputError",
    "LineRecognizer",
    "ModelFileError",
    "WriterIdentifier",
    "compare",
    "load",
    "load_dataset",
    "read",
    "segment",
]

# Each name is imported on first use, so that the command line starts at once.
__getattr__ = lazy_exports(
    __name__,
    {
        "Document": "document",
        "GlyphRecognizer": "recognition.glyphs.recognizer",
        "GlyphwiseError": "errors",
        "InputError": "errors",
        "LineRecognizer": "recognition.lines.line_recognizer",
        "ModelFileError": "errors",
        "WriterIdentifier": "writers.identifier",
        "compare": "evaluation.comparison.comparing",
        "load": "opening",
        "load_dataset": "datasets",
        "read": "recognition.reading",
        "segment": "recognition.segmenting",
    },
)
__dir__ = __all__.copy
