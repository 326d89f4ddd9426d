"""Pages with PAGE or ALTO ground truth, cut into lines or glyphs."""

from dataclasses import replace
from functools import cache
from pathlib import Path, PureWindowsPath

import numpy as np
from PIL import Image, ImageDraw

from glyphwise.datasets.assembly import assemble
from glyphwise.datasets.dataset import Dataset, Kind
from glyphwise.datasets.layout_xml import PageTruth, Piece, is_page_or_alto, read_truth
from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.source import Source
from glyphwise.datasets.splits import splits_of_folders
from glyphwise.errors import InputError
from glyphwise.inputs import as_grey
from glyphwise.inputs.finding import is_image_name
from glyphwise.parallel import map_threads

# How far a resized copy's proportions may be from those of the page that was transcribed.
_STRETCH = 1.03


def load(source: Source) -> Dataset | None:
    files = [file for file in source.ending(".xml") if is_page_or_alto(file)]
    if not files:
        return None
    skipped: list[str] = []
    pages = _pages_by_image(files, skipped)
    transcribed = [page for page in pages.values() if _has_text(page.lines + page.glyphs)]
    has_glyphs = all(_has_text(page.glyphs) for page in transcribed)
    kind: Kind = source.kind or ("glyphs" if has_glyphs else "lines")
    held = 0

    def cut(image_file: Path) -> list[tuple[Piece, np.ndarray] | str]:
        nonlocal held
        page = pages[image_file]
        pieces = page.glyphs if kind == "glyphs" else page.lines
        try:
            image = as_grey(image_file)
            scale = _scale(page, image)
        except InputError as error:
            return [str(error)]
        results: list[tuple[Piece, np.ndarray] | str] = []
        for piece in pieces:
            crop = _crop(image, piece.outline * scale)
            check_fits(source.path, held := held + crop.size)
            results.append((piece, crop) if crop.size else f"{piece.name}: outlines no pixels")
        return results or [f"{page.file}: has no {kind}"]

    splits = splits_of_folders(source.relative(page.file) for page in pages.values())
    kept = []
    for results, split in zip(map_threads(cut, pages, "Cutting pages"), splits, strict=True):
        skipped += [result for result in results if isinstance(result, str)]
        kept += [(*result, split) for result in results if not isinstance(result, str)]
    dataset = assemble(
        source.name,
        [crop for _, crop, _ in kept],
        [piece.text for piece, _, _ in kept],
        splits=[split for _, _, split in kept],
        sources=[piece.name for piece, _, _ in kept],
        skipped=skipped,
    )
    return replace(dataset, kind=kind)


def _has_text(pieces: list[Piece]) -> bool:
    return any(piece.text for piece in pieces)


def _pages_by_image(files: list[Path], skipped: list[str]) -> dict[Path, PageTruth]:
    images_in = cache(_images_in)
    pages: dict[Path, PageTruth] = {}
    for file in files:
        try:
            page = read_truth(file)
        except InputError as error:
            skipped.append(str(error))
            continue
        # Only the name counts: the folder that a file states is on someone else's machine.
        stated = PureWindowsPath(page.image_name)
        above = file.resolve().parent.parent
        candidates = (
            images_in(folder).get(name.casefold())
            for folder in (file.parent, above, above / "images")
            for name in (stated.name, file.stem, stated.stem)
        )
        if (image := next(filter(None, candidates), None)) is None:
            skipped.append(f"{file}: its image {stated.name or file.stem} is not beside it")
        elif pages.setdefault(image, page) is not page:
            skipped.append(f"{file}: {pages[image].file} already describes {image.name}")
    return pages


def _images_in(folder: Path) -> dict[str, Path]:
    images = sorted(file.absolute() for file in folder.glob("*") if is_image_name(file.name))
    return {name.casefold(): file for file in images for name in (file.stem, file.name)}


def _scale(page: PageTruth, image: np.ndarray) -> np.ndarray:
    if len(page.size) != 2 or page.size.min() <= 0:
        return np.ones(2)
    scale = image.shape[::-1] / page.size
    if scale.max() > _STRETCH * scale.min():
        raise InputError(
            f"{page.file}: describes a page of {page.size[0]:g} x {page.size[1]:g}, "
            f"but its image is {image.shape[1]} x {image.shape[0]}"
        )
    return scale


def _crop(image: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """Cut out a polygon, with paper in place of the strokes of its neighbours."""
    if len(outline) < 3:
        return image[:0, :0]
    points = np.rint(outline.clip(0, image.shape[::-1])).astype(int)
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    box = image[top:bottom, left:right]
    if not box.size:
        return box
    mask = Image.new("1", box.shape[::-1])
    ImageDraw.Draw(mask).polygon((points - (left, top)).ravel().tolist(), fill=1, outline=1)
    inside = np.asarray(mask)
    # Ink may fill a tight outline, so the paper is taken from a margin around it as well.
    margin = min(box.shape) // 2
    around = image[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin]
    return np.where(inside, box, np.uint8(np.median(around[::2, ::2])))
