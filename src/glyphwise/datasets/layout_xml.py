"""Read the outlines and texts of lines and glyphs from PAGE and ALTO files."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from lxml import etree

from glyphwise.errors import InputError

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_ALTO_BOX = ("HPOS", "VPOS", "WIDTH", "HEIGHT")


@dataclass(frozen=True)
class Piece:
    """A line or a glyph. Its outline is (n, 2) points of x and y, perhaps none."""

    name: str
    text: str
    outline: np.ndarray


@dataclass(frozen=True)
class PageTruth:
    file: Path
    image_name: str
    size: np.ndarray  # Width and height in the units of the outlines; empty if not stated.
    lines: list[Piece]
    glyphs: list[Piece]


def is_page_or_alto(file: Path) -> bool:
    """Go by the root element, so that a damaged file is still known, and reported."""
    with file.open("rb") as stream, suppress(etree.XMLSyntaxError):
        for _, root in etree.iterparse(stream, ("start",), resolve_entities=False, recover=True):
            return root.tag.rpartition("}")[2] in ("PcGts", "alto")
    return False


def read_truth(file: Path) -> PageTruth:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(file.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file}: is not well-formed XML: {error.msg}") from error
    if next(root.iter(etree.Entity), None) is not None:
        raise InputError(f"{file}: uses XML entities, which are not expanded")
    pages = root.findall(".//{*}Page")
    if len(pages) != 1:
        raise InputError(f"{file}: describes {len(pages)} pages; it must describe one")
    page = pages[0]
    if etree.QName(root).localname == "alto":
        image_name = root.findtext(".//{*}sourceImageInformation/{*}fileName", "").strip()
        size, text, outline = _numbers(page, "WIDTH", "HEIGHT"), _alto_text, _alto_outline
        if len(size) != 2 and root.findtext(".//{*}MeasurementUnit", "pixel").strip() != "pixel":
            raise InputError(f"{file}: is not measured in pixels, and does not state the page size")
    else:
        image_name = page.get("imageFilename", "")
        size, text, outline = _numbers(page, "imageWidth", "imageHeight"), _page_text, _page_outline
    lines, glyphs = (
        [
            Piece(f"{file} {noun} {number}", text(element).strip(), outline(element))
            for number, element in enumerate(page.iter("{*}" + tag), start=1)
        ]
        for noun, tag in (("line", "TextLine"), ("glyph", "Glyph"))
    )
    return PageTruth(file, image_name, size, lines, glyphs)


def _numbers(element: Any, *attributes: str) -> np.ndarray:
    text = "" if element is None else " ".join(element.get(name, "") for name in attributes)
    return np.array(_NUMBER.findall(text), dtype=float)


def _points(numbers: np.ndarray) -> np.ndarray:
    return numbers[: len(numbers) // 2 * 2].reshape(-1, 2)


def _page_text(element: Any) -> str:
    # Of several readings, the one with the lowest index is the main one.
    readings = sorted(element.findall("{*}TextEquiv"), key=lambda r: _numbers(r, "index").tolist())
    if readings and (text := readings[0].findtext("{*}Unicode", "")).strip():
        return text
    words = " ".join(map(_page_text, element.findall("{*}Word")))
    return words or "".join(map(_page_text, element.findall("{*}Glyph")))


def _page_outline(element: Any) -> np.ndarray:
    # Before 2013 each point was an element.
    listed = [_numbers(point, "x", "y") for point in element.findall("{*}Coords/{*}Point")]
    return _points(np.concatenate([_numbers(element.find("{*}Coords"), "points"), *listed]))


def _alto_text(element: Any) -> str:
    words = " ".join(word.get("CONTENT", "").strip() for word in element.findall("{*}String"))
    hyphens = "".join(hyphen.get("CONTENT", "") for hyphen in element.findall("{*}HYP"))
    return element.get("CONTENT", words + hyphens)


def _alto_outline(element: Any) -> np.ndarray:
    points = _points(_numbers(element.find("{*}Shape/{*}Polygon"), "POINTS"))
    if len(points) >= 3 or len(box := _numbers(element, *_ALTO_BOX)) != 4:
        return points
    return box[:2] + box[2:] * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
