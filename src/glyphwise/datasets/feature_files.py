"""Open a table as a header and rows of cells, and tell whether they hold features."""

import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np

from glyphwise.datasets.arff_files import _cause
from glyphwise.datasets.assembly import SMALLEST_SIDE
from glyphwise.datasets.feature_columns import as_number
from glyphwise.datasets.splits import splits_of_parts
from glyphwise.datasets.tables import TABLE_SUFFIXES, Row, columns_named, sheets
from glyphwise.errors import InputError
from glyphwise.inputs.finding import is_image_name

# Neighbouring pixels correlate at least so well, along rows and down columns.
_PIXEL_CORRELATION = 0.3
_MOST_NUMBERS_OF_A_FILE = 8
# The ARFF library knows no dates.
_DATE = re.compile(r"""(?i)^(@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""")


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[Row]
    levels: Sequence[Sequence[str]]
    row_name: str


def holds_features(source: str | os.PathLike[str]) -> bool:
    """Tell a file of features from any other data, such as a table of pixels or of image files."""
    path = Path(source)
    if not path.is_file():
        return False
    if path.suffix.lower() == ".npz":
        if not zipfile.is_zipfile(path):
            return False
        with reading(path), zipfile.ZipFile(path) as archive:
            return "features.npy" in archive.namelist()
    if not path.name.lower().endswith((*TABLE_SUFFIXES, ".arff")):
        return False
    with reading(path), opened(path) as table:
        head = [cells for _, cells in islice(table.rows, 100) if len(cells) == len(table.header)]
    first = next((row for row in head[:3] if any(map(is_image_name, row))), head[0] if head else [])
    if "file" in columns_named(table.header) or any(map(is_image_name, first)):
        # A list of image files has a few numbers at most, such as a label, a writer or a box.
        return sum(as_number(cell) is not None for cell in first if cell) > _MOST_NUMBERS_OF_A_FILE
    return not _are_pixels(table.header, head)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except (EOFError, zlib.error, zipfile.BadZipFile, ValueError, KeyError, RuntimeError) as error:
        raise InputError(f"{path}: is not a table of features, or is damaged: {error}") from error


@contextmanager
def opened(path: Path) -> Iterator[Table]:
    if path.suffix.lower() != ".arff":
        yield _sheet_table(path)
        return
    import arff

    with path.open(encoding="utf-8-sig") as text:
        try:
            table = arff.load(
                (_DATE.sub(r"\1string", line) for line in text), return_type=arff.DENSE_GEN
            )
            names, kinds = zip(*table["attributes"], strict=True)
            rows = (["" if value is None else str(value) for value in row] for row in table["data"])
            levels = [kind if isinstance(kind, list) else () for kind in kinds]
            yield Table(list(names), enumerate(rows, 1), levels, "instance")
        except InputError, UnicodeError:
            raise
        except (arff.ArffException, ValueError, IndexError, OverflowError) as error:
            raise InputError(f"{path}: is not valid ARFF: {_cause(error)}") from error


def _sheet_table(path: Path) -> Table:
    """Find the delimiter or worksheet whose first rows agree on a width, and then the header."""
    found = []
    for order, sheet in enumerate(sheets(path)):
        head = sheet.head()
        for width, count in Counter(len(cells) for _, cells in head).most_common(1):
            # Of delimiters that fit equally, a comma may be only the decimal mark.
            rank = (count > 1, -order) if sheet.title else (count, order)
            if width > 1:
                found.append((rank, width, sheet, head))
    if not found:
        raise InputError(f"{path}: has no rows of features and a label")
    _, width, sheet, head = max(found, key=lambda each: each[0])
    wide = [row for row in head if len(row[1]) == width]
    # A title above the header fills one cell.
    start, cells = next((row for row in wide if sum(map(bool, row[1])) > 1), wide[0])
    numbers = [as_number(cell) for cell in cells if cell.strip()]
    is_counted = len(numbers) > 3 and numbers[:-1] == list(range(len(numbers) - 1))
    is_named = any(len(cells[at]) > 1 for at in columns_named(cells).get("label", ()))
    has_header = is_counted or is_named or all(number is None for number in numbers)
    header = cells if has_header else [f"column{at + 1}" for at in range(width)]
    # Other worksheets with the same columns go on with the table.
    parts = {sheet: start}
    for _, its_width, other, its_head in found if sheet.title else ():
        starts = [at for at, row in its_head if row == cells or not has_header]
        if its_width == width and starts:
            parts.setdefault(other, starts[0])
    splits = splits_of_parts(PurePath(part.title) for part in parts)
    is_split = any(splits) and "split" not in columns_named(header)
    rows = (
        (number, [split or "train"] * is_split + row)
        for (part, first), split in zip(parts.items(), splits, strict=True)
        for number, row in part.rows()
        if number >= first + has_header
    )
    header = ["split"] * is_split + [name.strip() for name in header]
    return Table(header, rows, [()] * len(header), "row")


def _are_pixels(header: list[str], head: list[list[str]]) -> bool:
    """Pixels fill a square, are named by numbers alone, and resemble their neighbours in it."""
    stems = [re.sub(r"\d+", "#", name) for name in header]
    stem, count = Counter(stems).most_common(1)[0]
    side = int(count**0.5)
    if side < SMALLEST_SIDE or count - side**2 > 1 or len(re.findall(r"[^\W\d_]+", stem)) > 1:
        return False
    places = [at for at, each in enumerate(stems) if each == stem][: side**2]
    rows: Any = [[as_number(cells[at]) or 0 for at in places] for cells in head]
    squares = np.nan_to_num(np.array(rows, np.float64).clip(-1e9, 1e9)).reshape(-1, side, side)
    if len(squares) < 2:
        return False
    # The border is left out, since it may hold the label.
    inner = (squares - squares.mean(axis=0))[:, 1:-1, 1:-1]
    alike = min((inner[:, 1:] * inner[:, :-1]).mean(), (inner[..., 1:] * inner[..., :-1]).mean())
    return bool(alike > _PIXEL_CORRELATION * np.square(inner).mean())
