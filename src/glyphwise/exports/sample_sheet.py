"""A PDF of labelled boxes, to be printed, filled in by hand and photographed."""

import os
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import regex
import zxingcpp

from glyphwise.datasets.sheet_code import SheetCode
from glyphwise.errors import InputError
from glyphwise.exports.lettering import Fonts, Lettering
from glyphwise.exports.markup import SOFTWARE
from glyphwise.exports.pdf_objects import PdfObjects
from glyphwise.exports.targets import spare_originals
from glyphwise.imaging.sample_sheets import plan
from glyphwise.saving import replacing

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MAX_PAGES = 1000
MAX_TEXT_BYTES = 45

# What a QR code of 41 modules holds. A finer one would need a better photo than the boxes do.
_CODE_BYTES = 106
_MARK = b"A sample sheet by glyphwise"
_POINTS = 72 / 25.4
_ADVICE = (
    "Write each row's label once in every box, with a dark pen.",
    "Boxes may stay empty. To cancel one, scribble all over it.",
    "Keep the corner markers and the codes in the photo.",
)


class Printed(NamedTuple):
    """What went on the sheets. `other_fonts` are the labels that the font named does not have."""

    labels: tuple[str, ...]
    pages: int
    other_fonts: tuple[str, ...]


def write_sheets(
    alphabet: str | Sequence[str],
    path: str | os.PathLike[str],
    *,
    writers: Sequence[str] = (),
    rows: int = 1,
    paper: str = "a4",
    font: str | os.PathLike[str] | None = None,
) -> Printed:
    """Write sheets with `rows` rows of ten boxes for each label.

    Parameters
    ----------
    alphabet : str or sequence of str
        Grapheme clusters, labels apart by spaces, or the labels themselves.
    path : path
    writers : sequence of str
        Each gets a set of pages that carries the name.
    rows : int
    paper : {"a4", "letter"}
    font : path, optional
        A TrueType or OpenType file. What it lacks is set in an installed font.

    Raises
    ------
    InputError
        If an argument is malformed, no font has a label, or `path` holds another PDF.
    """
    if paper not in PAPERS:
        raise InputError(f"there is no paper {paper!r}; choose from {', '.join(PAPERS)}")
    labels = _labels(alphabet)
    names = list(dict.fromkeys(_checked("writer", " ".join(name.split())) for name in writers))
    if rows < 1:
        raise InputError(f"each label needs at least 1 row, got {rows}")
    _check_pages(len(labels) * rows * max(1, len(names)) / plan.ROWS)
    sets = [list(_paginate(labels, rows, name)) for name in names or [""]]
    _check_pages(sum(map(len, sets)))
    fonts = Fonts(font)
    set_in = {text: fonts.set(text) for text in (*labels, *names)}
    width, height = PAPERS[paper]
    left, top = (width - plan.WIDTH) / 2 * _POINTS, (height + plan.HEIGHT) / 2 * _POINTS
    to_frame = f"{_POINTS:.6f} 0 0 {-_POINTS:.6f} {left:.3f} {top:.3f} cm"
    with replacing(spare_originals(Path(path), _MARK)) as stream:
        objects = PdfObjects(stream, _MARK)
        tree, pages = objects.reserve(), []
        common = objects.add_deflated("\n".join([to_frame, *_fixtures(fonts), ""]).encode())
        for codes in sets:
            for code in codes:
                own = objects.add_deflated(
                    "\n".join(_page(code, len(codes), set_in, fonts)).encode()
                )
                pages.append(
                    objects.add(
                        f"/Type /Page /Parent {tree} /Resources << >> /Contents [{common} {own}] "
                        f"/MediaBox [0 0 {width * _POINTS:.2f} {height * _POINTS:.2f}]"
                    )
                )
        objects.add(f"/Type /Pages /Count {len(pages)} /Kids [{' '.join(pages)}]", reference=tree)
        objects.finish(
            objects.add(f"/Type /Catalog /Pages {tree}"), objects.add(f"/Producer ({SOFTWARE})")
        )
    others = [label for label in labels if font and set_in[label].font != fonts.preferred]
    return Printed(labels, len(pages), tuple(others))


def _labels(alphabet: str | Sequence[str]) -> tuple[str, ...]:
    if isinstance(alphabet, str):
        words = alphabet.removeprefix("\ufeff").split()
        alphabet = regex.findall(r"\X", words[0]) if len(words) == 1 else words
    if not len(alphabet):
        raise InputError("the alphabet is empty")
    if spaced := [label for label in alphabet if regex.search(r"\s", label)]:
        raise InputError(f"the label {spaced[0]!r} holds a space")
    return tuple(dict.fromkeys(_checked("label", label) for label in alphabet))


def _checked(what: str, text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    if not regex.sub(r"\p{Cf}", "", text) or regex.search(r"[\p{Cc}\p{Cs}]", text):
        raise InputError(f"the {what} {text!a} cannot be printed")
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise InputError(
            f"the {what} {text[:50]} is past the limit of {MAX_TEXT_BYTES} UTF-8 bytes"
        )
    return text


def _check_pages(count: float) -> None:
    if count > MAX_PAGES:
        raise InputError(f"the sheets would be past the limit of {MAX_PAGES:,} pages")


def _paginate(labels: Sequence[str], rows: int, writer: str) -> Iterator[SheetCode]:
    """Fill each page until its rows or its code are full."""
    series = f"{zlib.crc32(' '.join((*labels, str(rows))).encode()) & 0xFFFF:04x}"
    code = SheetCode(series, 1, writer, ())
    for label in (label for label in labels for _ in range(rows)):
        fuller = code._replace(labels=(*code.labels, label))
        if len(fuller.labels) > plan.ROWS or len(fuller.encode()) > _CODE_BYTES:
            yield code
            fuller = SheetCode(series, code.page + 1, writer, (label,))
        code = fuller
    yield code


def _fixtures(fonts: Fonts) -> Iterator[str]:
    family = cv2.aruco.getPredefinedDictionary(plan.MARKER_FAMILY)
    for number, corner in plan.MARKERS.items():
        marker = cv2.aruco.generateImageMarker(family, number, family.markerSize + 2)
        yield _modules(marker, *corner, plan.MARKER)
    for index, line in enumerate(_ADVICE):
        yield _text(fonts.plain(line), 72, 245 + 5 * index, 3.1)


def _page(code: SheetCode, pages: int, set_in: dict[str, Lettering], fonts: Fonts) -> Iterator[str]:
    symbol = zxingcpp.create_barcode(code.encode(), zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    modules = np.asarray(symbol.to_image(add_quiet_zones=False))
    for corner in plan.CODES:
        yield _modules(modules, *corner, plan.CODE)
    yield _text(fonts.plain(f"Handwriting samples, page {code.page} of {pages}"), 24, 6, 4.5)
    yield _text(fonts.plain("Writer:" if code.writer else "Writer: " + "_" * 36), 24, 16, 4)
    if code.writer:
        name = set_in[code.writer]
        yield _text(name, 40, 16, min(5, 80 / (name.right - name.left)))
    xs, ys = plan.rules(len(code.labels))
    yield f"{plan.RULE} w 0.25 G 2 J"
    yield from (f"{x} {ys[0]} m {x} {ys[-1]} l S" for x in xs)
    yield from (f"{xs[0]} {y} m {xs[-1]} {y} l S" for y in ys)
    for label, top in zip(code.labels, ys, strict=False):
        yield _label(set_in[label], top)


def _label(text: Lettering, top: float) -> str:
    """Keep to one size and baseline where the label fits, so that "o" differs from "O"."""
    room, width = plan.GRID_LEFT - 3, text.right - text.left
    low, high = min(text.bottom, -0.25), max(text.top, 0.9)
    size = min(10, room / max(width, 0.1), (plan.BOX - 2) / (high - low))
    return _text(text, (room - size * width) / 2, top + (plan.BOX + size * (high + low)) / 2, size)


def _text(text: Lettering, left: float, base: float, size: float) -> str:
    place = f"{size:.3f} 0 0 {-size:.3f} {left - size * text.left:.3f} {base:.3f} cm"
    return f"q {place} {text.operators} Q"


def _modules(image: np.ndarray, left: float, top: float, side: float) -> str:
    """Fill the dark squares as one path, which leaves no seams between them."""
    unit = side / len(image)
    squares = " ".join(f"{x} {y} 1 1 re" for y, x in np.argwhere(image < 128).tolist())
    return f"q {unit:.6f} 0 0 {unit:.6f} {left} {top} cm {squares} f Q"
