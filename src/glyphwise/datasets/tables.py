"""Read the rows of a table, and find its header."""

import csv
import gzip
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from glyphwise.errors import InputError
from glyphwise.inputs.spreadsheet_text import bare_cells

Row = tuple[int, list[str]]  # Its number, as an editor shows it, and its cells.
Rows = Generator[Row]

TABLE_SUFFIXES = (".csv", ".tsv", ".csv.gz", ".xlsx", ".xlsm")
# How many filled rows may stand above the header.
HEAD_ROWS = 30

_PEOPLE = ("writer", "author", "scribe", "signer", "participant", "subject", "person", "user")
_HEADINGS = {
    "file": "file filename filepath path image imagename imagefile imagepath imageid img",
    "label": "label text transcription transcript class character char target letter digit "
    "category symbol groundtruth gt y",
    "writer": " ".join(who + end for who in _PEOPLE for end in ("", "id", "name", "no", "number")),
    "split": "split subset partition set",
}


@dataclass(frozen=True)
class Sheet:
    """One way to read rows from a file: a worksheet, or a text with a certain delimiter."""

    path: Path
    rows: Callable[[], Rows]
    title: str = ""

    def __str__(self) -> str:
        return f"{self.path} sheet {self.title!r}" if self.title else str(self.path)

    def head(self) -> list[Row]:
        """Give the first rows. A wrong delimiter breaks the quoting, which only ends them."""
        rows = []
        with closing(self.rows()) as stream, suppress(QuotingError):
            for row in islice(stream, HEAD_ROWS):
                rows.append(row)
        return rows


class Converted(str):
    """What Excel turned a cell into, where what was typed is lost."""


class QuotingError(InputError):
    """Quotation marks that do not pair up."""


def sheets(path: Path) -> Iterator[Sheet]:
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from glyphwise.datasets.workbooks import worksheets

        for title, rows in worksheets(path):
            yield Sheet(path, rows, title)
    else:
        for delimiter in ",;\t|":
            yield Sheet(path, partial(_text_rows, path, delimiter))


def columns_named(header: list[str]) -> dict[str, list[int]]:
    """Find the columns of each role by heading; of several headings, the plainest wins."""
    keys = [re.sub(r"[\W_]+", "", cell.casefold()).removesuffix("s") for cell in header]
    if "x" in keys:  # Then y is a coordinate.
        keys = ["" if key == "y" else key for key in keys]
    found = {}
    for role, headings in _HEADINGS.items():
        for heading in headings.split():
            # "class" loses an s, as plurals do.
            if places := [i for i, key in enumerate(keys) if key == heading.removesuffix("s")]:
                found[role] = places
                break
    return found


def one_column_each(table: object, header: list[str]) -> dict[str, int]:
    found = columns_named(header)
    for places in found.values():
        if len(places) > 1:
            raise InputError(f"{table}: has two columns named {header[places[0]].strip()!r}")
    return {role: places[0] for role, places in found.items()}


def _text_rows(path: Path, delimiter: str) -> Rows:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    number = 1
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as text:
            reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield number, bare_cells(cells)
                number = reader.line_num + 1
    except UnicodeError as error:
        raise InputError(f'{path}: is not UTF-8 text; save it as "CSV UTF-8" or .xlsx') from error
    except csv.Error as error:
        raise QuotingError(
            f'{path} row {number}: has a stray quotation mark; write a cell a"b as "a""b"'
        ) from error
