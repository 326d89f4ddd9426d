"""Find the files in folders, in the order that a person would list them."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from glyphwise.errors import InputError

IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".bmp", ".tif", ".tiff", ".webp"),
    *(".heic", ".heif", ".gif", ".pbm", ".pgm", ".ppm", ".pnm", ".jp2", ".pdf"),
    *(".avif", ".jxl", ".djvu"),  # These cannot be read, but must not go missing without a word.
)

_LITTER = {
    *("__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "@eadir", "icon\r"),
    *("$recycle.bin", "#recycle", "system volume information", "lost+found"),
}
_NUMBER = re.compile(r"(\d+)")


def find_images(paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Replace each folder by the images and PDFs at any depth in it, "2" before "10".

    Any other path stays in its place, and so does a folder that holds no image, or one at any depth
    that cannot be listed: `read_pages` names the fault when its turn comes, and a batch can go on.
    """
    found: list[Path] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        inside = [
            Path(each.filename if isinstance(each, OSError) else each)
            for each in _walk(path)
            if isinstance(each, OSError) or is_image_name(each)
        ]
        found += inside or [path]
    return found


def is_image_name(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES)


def walk(folder: str | os.PathLike[str]) -> Iterator[str]:
    """Give every file below `folder` in natural order, without what operating systems leave."""
    for each in _walk(folder):
        if isinstance(each, OSError):
            raise InputError(f"{each.filename}: {each.strerror}") from each
        yield each


def _walk(folder: str | os.PathLike[str], above: tuple[str, ...] = ()) -> Iterator[str | OSError]:
    real = os.path.realpath(folder)
    if real in above:  # A link back to a parent.
        return
    try:
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if not is_litter(entry.name)]
    except OSError as error:
        yield error
        return
    for entry in sorted(entries, key=lambda entry: _natural_key(entry.name)):
        if entry.is_dir():
            yield from _walk(entry.path, (*above, real))
        else:
            yield entry.path


def is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def _natural_key(name: str) -> tuple[list[str | int], str]:
    parts = _NUMBER.split(name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name
