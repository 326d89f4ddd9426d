"""The errors that glyphwise raises on purpose. Each message is one line that names the cause."""


class GlyphwiseError(Exception):
    """The root of the family."""

    def __str__(self) -> str:
        # A message may quote a file's name or a library's words, and those can break lines.
        return " ".join(super().__str__().splitlines())


class InputError(GlyphwiseError, ValueError):
    """An image, data set or argument that the caller can correct."""


class ModelFileError(InputError):
    """A model that is missing, damaged, foreign or too new."""
