"""The work on one page, wherever it runs."""

from pathlib import Path
from typing import NamedTuple

from glyphwise.document import Page
from glyphwise.errors import GlyphwiseError, InputError
from glyphwise.inputs.page_files import FilePage
from glyphwise.recognition.loading import Model
from glyphwise.recognition.read_options import ReadOptions
from glyphwise.recognition.reading import read_page

Outcome = Page | InputError


class Reader(NamedTuple):
    """All that decides the result, apart from the page."""

    model: Model
    options: ReadOptions


class Job(NamedTuple):
    """A page, its number, and how many pages its file has."""

    page: FilePage
    number: int
    page_count: int

    def fault(self, error: BaseException) -> InputError:
        fault = as_fault(self.page.path, error)
        return InputError(f"{fault} (page {self.number})") if self.page_count > 1 else fault


def run_job(reader: Reader, job: Job) -> Outcome:
    """Decode and read a page. Whatever goes wrong is the outcome, so that the batch goes on."""
    try:
        return read_page(job.page.grey(), reader.model, reader.options, job.number)
    except Exception as error:
        return job.fault(error)


def as_fault(path: Path, error: BaseException) -> InputError:
    """Give one line that names the file and the cause, and holds on to no image."""
    cause = " ".join(str(error).split())
    if isinstance(error, MemoryError):
        cause = "there is not enough memory to read it"
    elif not isinstance(error, GlyphwiseError):
        cause = f"cannot be read: {type(error).__name__}: {cause}"
    elif str(error).startswith(f"{path}: "):
        return InputError(str(error))
    return InputError(f"{path}: {cause}")
