"""A table that lists image files with their label or text, writer and split."""

from dataclasses import dataclass, replace
from pathlib import Path

from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.file_index import FileIndex
from glyphwise.datasets.image_files import Entry, load_files
from glyphwise.datasets.pixel_rows import without_points
from glyphwise.datasets.source import Source
from glyphwise.datasets.splits import splits_of_folders
from glyphwise.datasets.tables import (
    TABLE_SUFFIXES,
    Converted,
    Sheet,
    columns_named,
    one_column_each,
    sheets,
)
from glyphwise.errors import InputError
from glyphwise.inputs.finding import is_image_name

# A table that is wider than this holds pixels.
_MAX_COLUMNS = 25


@dataclass(frozen=True)
class _Table:
    sheet: Sheet
    header_row: int
    width: int
    columns: dict[str, int]


def load(source: Source) -> Dataset | None:
    files = source.ending(*TABLE_SUFFIXES)
    named = [file for file in files if file.name.lower().split(".")[0] == "labels"]
    tables = [table for file in named or files for table in _tables_in(file)]
    if source.is_folder and not named:
        # A list of files and their authors, such as credits.csv, does not describe the set.
        tables = [
            t for t in tables if "label" in t.columns or "writer" in t.sheet.path.stem.lower()
        ]
    if not tables:
        if named and source.images:
            raise InputError(
                f"{named[0]}: has no header row that names the columns file, and label or text"
            )
        return None
    seen: dict[str, str] = {}
    parts = [(t.sheet.path / t.sheet.title, _load_table(t, seen)) for t in tables]
    dataset = source.joined(parts)
    unlisted = [image for image in map(Path, source.images) if str(image) not in seen]
    reasons = (f"{image}: is not listed in {tables[0].sheet.path.name}" for image in unlisted)
    return replace(dataset, skipped=(*dataset.skipped, *reasons))


def _tables_in(path: Path) -> list[_Table]:
    """Find the worksheets that list files, or the one delimiter under which a text does."""
    found = [table for sheet in sheets(path) if (table := _find_header(sheet))]
    if found and not found[0].sheet.title:
        return [max(found, key=lambda table: (table.header_row > 0, len(table.columns)))]
    return found


def _find_header(sheet: Sheet) -> _Table | None:
    head = sheet.head()
    for number, cells in head:
        roles = columns_named(cells).keys()
        if "file" in roles and roles & {"label", "writer"} and _width(cells) <= _MAX_COLUMNS:
            return _Table(sheet, number, _width(cells), one_column_each(sheet, cells))
    if head and _width(first := head[0][1]) == 2 and is_image_name(first[0].strip()):
        return _Table(sheet, 0, 2, {"file": 0, "label": 1})
    return None


def _width(cells: list[str]) -> int:
    return max(place for place, cell in enumerate(cells, start=1) if cell.strip())


def _load_table(table: _Table, seen: dict[str, str]) -> Dataset:
    sheet, folder = table.sheet, table.sheet.path.parent
    index = FileIndex(folder)
    entries, skipped = [], []
    for number, cells in sheet.rows():
        if number <= table.header_row:
            continue
        place = f"{sheet} row {number}"
        try:
            if not (written := _cell(cells, table.columns["file"])):
                raise InputError("names no file")
            file = index.find(written)
            first, seen[file] = seen.get(file), seen.get(file, place)
            if first:
                raise InputError(f"{Path(file).name} is already listed in {first}")
            # In a text, a cell too many means that a delimiter has cut the label short.
            if not sheet.title and _width(cells) > table.width:
                raise InputError("has more cells than the header; put its text in quotation marks")
            values = {role: _cell(cells, column) for role, column in table.columns.items()}
        except InputError as error:
            skipped.append(f"{place}: {error}")
        else:
            entries.append(Entry(file, *map(values.get, ("label", "writer", "split"))))
    if "label" in table.columns:
        labels = without_points([entry.label or "" for entry in entries])
        entries = [each._replace(label=label) for each, label in zip(entries, labels, strict=True)]
    if "split" not in table.columns:
        entries = _split_by_folder(entries, folder)
    return load_files(sheet.path.name, entries, skipped)


def _cell(cells: list[str], column: int) -> str:
    cell = cells[column] if column < len(cells) else ""
    if isinstance(cell, Converted):
        raise InputError(f"Excel made {cell} of a cell; format it as text and type it again")
    return cell.strip()


def _split_by_folder(entries: list[Entry], folder: Path) -> list[Entry]:
    paths = [Path(entry.file) for entry in entries]
    splits = splits_of_folders(
        path.relative_to(folder) if path.is_relative_to(folder) else Path() for path in paths
    )
    if not all(splits) or len(set(splits)) < 2:
        return entries
    return [entry._replace(split=split) for entry, split in zip(entries, splits, strict=True)]
