"""Write what was read as text, JSON, CSV, XLSX, hOCR, ALTO, PAGE or a searchable PDF."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from glyphwise.document import Document
from glyphwise.errors import InputError
from glyphwise.exports.formats import FORMATS, Format, Reading, find_format
from glyphwise.exports.targets import Targets, spare_originals
from glyphwise.saving import replacing

if TYPE_CHECKING:
    from glyphwise.inputs import ImageSource

__all__ = ["FORMATS", "Format", "Reading", "export", "find_format"]


def export(
    documents: Document | Iterable[Document],
    target: str | os.PathLike[str] | BinaryIO,
    format: str | None = None,
    *,
    image: "ImageSource | None" = None,
) -> None:
    """Write one document or several to one file, whole or not at all.

    Parameters
    ----------
    documents : Document or iterable of Document
    target : path or binary stream
    format : {"text", "json", "csv", "xlsx", "hocr", "alto", "page", "pdf"}, optional
        By default, what the suffix of `target` says, or else text.
    image : path, PIL image or array, optional
        What a PDF is to show, for one document that was read from memory.

    Raises
    ------
    InputError
        If the format cannot hold that many pages, or `target` is a document's own source or
        another image or PDF that reading did not make.
    """
    if isinstance(documents, Document):
        documents = [documents]
    elif image is not None:
        raise InputError("an image can be given for one document only")
    readings = (Reading(each.source, each.pages, image) for each in documents)
    if not isinstance(target, str | os.PathLike):
        find_format(format).write(readings, target)
        return
    form = find_format(format, target)
    with replacing(target) as stream:
        form.write((_sparing(reading, target) for reading in readings), stream)
        spare_originals(Path(target))


def _sparing(reading: Reading, target: str | os.PathLike[str]) -> Reading:
    image = reading.image if isinstance(reading.image, str | os.PathLike) else None
    Targets([reading.source, image]).claim(Path(target))
    return reading
