"""The formats in which pages can be written. Each is one file and one line here."""

import os
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, BinaryIO, Literal, NamedTuple

from glyphwise.document import Page
from glyphwise.errors import InputError

if TYPE_CHECKING:
    from glyphwise.inputs import ImageSource
    from glyphwise.inputs.page_files import FilePage


class Reading(NamedTuple):
    """One input's pages, which may still be on their way: they can be gone through only once.

    `image` stands in for the file that `source` names, where a format shows the pages.
    """

    source: str | None
    pages: Iterable[Page]
    image: "ImageSource | list[FilePage] | None" = None


class Format(NamedTuple):
    """The module whose `write` does the work, the file suffixes, and what one file can hold."""

    module: str
    suffixes: tuple[str, ...]
    holds: Literal["batch", "input", "page"] = "batch"
    is_binary: bool = False

    def write(self, readings: Iterable[Reading], stream: BinaryIO) -> None:
        """Write each page as it comes, so that memory does not grow with their number."""
        import_module(f"glyphwise.exports.{self.module}").write(readings, stream)


FORMATS = {
    "text": Format("text", (".txt",)),
    "json": Format("json_lines", (".json", ".jsonl")),
    "csv": Format("csv_rows", (".csv",)),
    "xlsx": Format("workbook", (".xlsx",), is_binary=True),
    "hocr": Format("hocr", (".hocr", ".html", ".htm", ".xhtml")),
    "alto": Format("alto", (".alto.xml", ".alto"), holds="input"),
    "page": Format("page_xml", (".page.xml", ".page"), holds="page"),
    "pdf": Format("searchable_pdf", (".pdf",), is_binary=True),
}


# Plain text under such a name would open with its values in the wrong columns, or not at all.
_MISLEADING = (".xls", ".ods", ".tsv", ".doc", ".docx", ".odt")


def find_format(name: str | None, path: str | os.PathLike[str] = "") -> Format:
    """Look up a format by its name, or else by the suffix of `path`; text if neither says."""
    if name is not None:
        if name not in FORMATS:
            raise InputError(f"there is no format {name!r}; choose from {', '.join(FORMATS)}")
        return FORMATS[name]
    ending = os.fspath(path).lower()
    for form in FORMATS.values():
        if ending.endswith(form.suffixes):
            return form
    if ending.endswith(".xml"):
        raise InputError(f"{path}: .xml may be alto or page; name the format")
    if ending.endswith(_MISLEADING):
        raise InputError(f"{path}: there is no such format; name a .txt, .csv or .xlsx file")
    return FORMATS["text"]
