"""A PDF that shows each page's own image, and holds its text unseen."""

import io
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from glyphwise.document import Page
from glyphwise.errors import InputError
from glyphwise.exports.formats import Reading
from glyphwise.exports.markup import SOFTWARE
from glyphwise.exports.pdf_objects import PdfObjects
from glyphwise.exports.pdf_text import TextLayer
from glyphwise.inputs import as_grey
from glyphwise.inputs.page_files import Picture, as_picture, file_pages

# In points. A photo gets the longer side of A4, and viewers refuse a page past the limit.
_USUAL_SIDE, _LONGEST_SIDE = 842, 14_400
_LONGEST_JPEG = 65_500
_FEW_COLOURS = 16
# From the pixels of the upright page, as shares of its size, to the unit square of the image.
_TURNS = {0: "1 0 0 -1 0 1", 90: "0 1 1 0 0 0", 180: "-1 0 0 1 1 0", 270: "0 -1 -1 0 1 1"}


def write(readings: Iterable[Reading], stream: BinaryIO) -> None:
    """Write a page for each page, shown upright. Doubts are notes that are not printed."""
    objects, text = PdfObjects(stream), TextLayer()
    tree, fonts = objects.reserve(), objects.reserve()
    pages = []
    for reading in readings:
        picture_of = _pictures(reading)
        for page in reading.pages:
            entries = _page(objects, text, fonts, page, picture_of(page))
            pages.append(objects.add(f"/Type /Page /Parent {tree} {entries}"))
    if not pages:
        raise InputError("a PDF needs a page, and there is none")
    text.write_fonts(objects, fonts)
    objects.add(f"/Type /Pages /Count {len(pages)} /Kids [{' '.join(pages)}]", reference=tree)
    objects.finish(
        objects.add(f"/Type /Catalog /Pages {tree}"), objects.add(f"/Producer ({SOFTWARE})")
    )


def _pictures(reading: Reading) -> Callable[[Page], Picture]:
    image = reading.source if reading.image is None else reading.image
    if image is None:
        raise InputError("a PDF shows the page, which was read from memory; give it as image=")
    held = image if isinstance(image, Image.Image | np.ndarray | list) else file_pages(Path(image))

    def picture_of(page: Page) -> Picture:
        if isinstance(held, list):
            picture = held[page.number - 1].picture() if page.number <= len(held) else None
        elif isinstance(held, Image.Image):
            if getattr(held, "n_frames", 1) >= page.number and held.format == "TIFF":
                held.seek(page.number - 1)
            picture = as_picture(held)
        elif held.dtype == np.uint8 and held.shape[2:] in ((3,), (4,)):
            picture = as_picture(Image.fromarray(held))
        else:
            picture = Picture(as_grey(held))
        if picture is None or picture.pixels.shape[:2] != (page.height, page.width):
            raise InputError(f"{reading.source or 'the image'}: is not the one that was read")
        return picture

    return picture_of


def _page(objects: PdfObjects, text: TextLayer, fonts: str, page: Page, picture: Picture) -> str:
    across, down = (72 / dpi for dpi in picture.dpi or (72, 72))
    longest = max(across * page.width, down * page.height)
    fit = min(1, _LONGEST_SIDE / longest) if picture.dpi else _USUAL_SIDE / longest
    across, down = fit * across, fit * down
    width, height = across * page.width, down * page.height
    upright_size = (page.height, page.width) if page.rotation % 180 else (page.width, page.height)
    content = (
        f"q {width:.3f} 0 0 {height:.3f} 0 0 cm /Image Do {_TURNS[page.rotation]} cm\n"
        f"{1 / upright_size[0]:.10f} 0 0 {1 / upright_size[1]:.10f} 0 0 cm\n"
        f"{text.operators(page)}\nQ"
    )
    notes = []
    for doubt in page.doubts():
        x0, y0, x1, y1 = doubt.box
        corners = (across * x0 - 1, height - down * y1 - 1, across * x1 + 1, height - down * y0 + 1)
        words = f"\ufeffCheck {doubt}".encode("utf-16-be", "replace").hex()
        notes.append(
            objects.add(
                f"/Type /Annot /Subtype /Square /Rect [{' '.join(f'{at:.2f}' for at in corners)}] "
                f"/C [1 0.6 0] /BS << /W 0.75 >> /T (glyphwise) /Contents <{words}>"
            )
        )
    return (
        f"/MediaBox [0 0 {width:.3f} {height:.3f}] /Rotate {page.rotation} "
        f"/Resources << /Font {fonts} /XObject << /Image {_image(objects, picture.pixels)} >> >> "
        f"/Contents {objects.add_deflated(content.encode())} /Annots [{' '.join(notes)}]"
    )


def _image(objects: PdfObjects, pixels: np.ndarray) -> str:
    """Only pixels are copied: a photo's metadata may tell where it was taken."""
    if pixels.ndim == 3 and all(np.array_equal(pixels[..., 0], pixels[..., c]) for c in (1, 2)):
        pixels = pixels[..., 0]
    image = Image.fromarray(pixels)
    entries = (
        f"/Type /XObject /Subtype /Image /Width {image.width} /Height {image.height} "
        f"/ColorSpace /Device{'Gray' if pixels.ndim == 2 else 'RGB'} /BitsPerComponent 8"
    )
    if image.getcolors(_FEW_COLOURS) or max(image.size) > _LONGEST_JPEG:
        return objects.add_deflated(pixels.tobytes(), entries)
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=90)
    return objects.add(f"{entries} /Filter /DCTDecode", jpeg.getvalue())
