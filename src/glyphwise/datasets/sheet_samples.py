"""Take samples, labels and writers from filled-in sample sheets."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from glyphwise.datasets.assembly import assemble
from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.sheet_code import SheetCode, decode
from glyphwise.datasets.source import Source
from glyphwise.datasets.splits import split_named, splits_of_folders
from glyphwise.errors import InputError
from glyphwise.imaging.sample_sheets.boxes import Unusable, cut_boxes
from glyphwise.imaging.sample_sheets.grid import straighten
from glyphwise.imaging.sample_sheets.markers import (
    LEAST_MARKERS,
    View,
    find_markers,
    read_codes,
    views,
)
from glyphwise.inputs.page_files import FilePage, file_pages
from glyphwise.parallel import map_threads

_THUMBNAIL = (23, 23)
# Two photos of one box correlate by over 0.95; two careful copies of a glyph, by far less.
_SAME_WRITING = 0.92


@dataclass
class FilledSheet:
    """One page as it was photographed; `samples` go by row and column."""

    name: str
    file: Path
    code: SheetCode
    samples: dict[tuple[int, int], np.ndarray]
    thumbnails: dict[tuple[int, int], np.ndarray] = field(init=False)

    def __post_init__(self) -> None:
        self.thumbnails = {place: _thumbnail(image) for place, image in self.samples.items()}


def load_sheets(source: Source) -> Dataset:
    """Read every page of every image, and name all that is left out."""
    skipped: list[str] = []
    pages: list[tuple[str, FilePage]] = []
    for file in source.images:
        try:
            inside = file_pages(Path(file))
        except InputError as error:
            skipped.append(str(error))
            continue
        for number, page in enumerate(inside, 1):
            pages.append((f"{file} page {number}" if len(inside) > 1 else file, page))
    held = 0

    def read(named: tuple[str, FilePage]) -> list[FilledSheet | str]:
        nonlocal held
        results = _read_page(*named)
        for sheet in (result for result in results if not isinstance(result, str)):
            held += sum(image.size for image in sheet.samples.values())
        check_fits(source.path, held)
        return results

    results = [result for page in map_threads(read, pages, "Reading sheets") for result in page]
    skipped += [result for result in results if isinstance(result, str)]
    sheets = _without_repeats([r for r in results if not isinstance(r, str)], skipped)
    splits = splits_of_folders(source.relative(sheet.file) for sheet in sheets)
    taken = [
        (sheet, place, writer, split)
        for sheet, writer, split in zip(sheets, _writers(source, sheets), splits, strict=True)
        for place in sorted(sheet.samples)
    ]
    images = [sheet.samples[place] for sheet, place, _, _ in taken]
    dataset = assemble(
        source.name,
        np.stack(images) if images else [],
        [sheet.code.labels[row] for sheet, (row, _), _, _ in taken],
        [writer for _, _, writer, _ in taken],
        [split for _, _, _, split in taken],
        [_box_name(sheet.name, place) for sheet, place, _, _ in taken],
        skipped,
    )
    return replace(dataset, kind="glyphs")


def _box_name(sheet: str, place: tuple[int, int]) -> str:
    return f"{sheet} row {place[0] + 1} box {place[1] + 1}"


def _read_page(name: str, page: FilePage) -> list[FilledSheet | str]:
    """Give the sheets that a page shows, and a reason for all that is left out."""
    try:
        grey = page.grey()
    except InputError as error:
        return [str(error)]
    markers = find_markers(grey)
    if not markers:
        return [f"{name}: shows no sample sheet"]
    found = list(views(grey, markers))
    if not found:
        return [
            f"{name}: needs {LEAST_MARKERS} corner markers of one sheet in view, and lying flat"
        ]
    results: list[FilledSheet | str] = []
    for number, view in enumerate(found, 1):
        sheet_name = f"{name} sheet {number}" if len(found) > 1 else name
        try:
            results += _read_sheet(sheet_name, page.path, view)
        except InputError as error:
            results.append(f"{sheet_name}: {error}")
    return results


def _read_sheet(name: str, file: Path, view: View) -> list[FilledSheet | str]:
    code = next(filter(None, map(decode, read_codes(view))), None)
    if code is None:
        raise InputError("neither code on the sheet can be read; take a closer, sharper photo")
    boxes = cut_boxes(straighten(view, len(code.labels)), len(code.labels))
    samples = {place: box for place, box in boxes.items() if isinstance(box, np.ndarray)}
    faults = {p: b for p, b in boxes.items() if isinstance(b, Unusable) and b is not Unusable.EMPTY}
    if sum(fault is Unusable.HIDDEN for fault in faults.values()) > len(boxes) / 2:
        raise InputError("its boxes cannot be made out; lay it flat, in even light")
    if not samples and not faults:
        raise InputError("no box is filled in")
    reasons = [f"{_box_name(name, place)}: {fault.value}" for place, fault in faults.items()]
    return [FilledSheet(name, file, code, samples), *reasons]


def _thumbnail(image: np.ndarray) -> np.ndarray:
    small = cv2.resize(image, _THUMBNAIL, interpolation=cv2.INTER_AREA).astype(np.float32).ravel()
    small -= small.mean()
    return small / max(float(np.linalg.norm(small)), 1)


def _without_repeats(sheets: list[FilledSheet], skipped: list[str]) -> list[FilledSheet]:
    """Take each box once from a page that was photographed twice, or an estimate would flatter."""
    kept: list[FilledSheet] = []
    alike: dict[SheetCode, list[FilledSheet]] = defaultdict(list)
    for sheet in sheets:
        first = next((other for other in alike[sheet.code] if _is_same_page(sheet, other)), None)
        if first is None:
            kept.append(sheet)
            alike[sheet.code].append(sheet)
            continue
        more = len(sheet.samples.keys() - first.samples.keys())
        first.samples = sheet.samples | first.samples
        first.thumbnails = sheet.thumbnails | first.thumbnails
        but = f", but for {more} more boxes, which were taken" if more else ""
        skipped.append(f"{sheet.name}: shows the same page as {first.name}{but}")
    return kept


def _is_same_page(one: FilledSheet, other: FilledSheet) -> bool:
    shared = sorted(one.thumbnails.keys() & other.thumbnails.keys())[::3]
    likeness = [float(one.thumbnails[place] @ other.thumbnails[place]) for place in shared]
    return bool(likeness and np.quantile(likeness, 0.25) > _SAME_WRITING)


def _writers(source: Source, sheets: list[FilledSheet]) -> list[str]:
    """Go by the printed name, else the folder, else the copy: a page that recurs is a new hand."""
    folders = [
        "/".join(part for part in source.relative(sheet.file).parent.parts if not split_named(part))
        for sheet in sheets
    ]
    by_folder = len(set(folders)) > 1
    times_seen: Counter[tuple[Path, SheetCode]] = Counter()
    first_pages: dict[tuple[Path, str, int], str] = {}
    writers = []
    for sheet, folder in zip(sheets, folders, strict=True):
        times_seen[sheet.file.parent, sheet.code] += 1
        copy = (sheet.file.parent, sheet.code.series, times_seen[sheet.file.parent, sheet.code])
        first_page = first_pages.setdefault(copy, sheet.name)
        writers.append(sheet.code.writer or (folder if by_folder else "") or first_page)
    return writers
