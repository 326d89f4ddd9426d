"""Turn rows of pixels with a label into samples, whichever table they came from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from pathlib import Path

import numpy as np

from glyphwise.datasets.assembly import as_text, assemble, compact, grey_samples, pixel_side
from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.memory import check_fits
from glyphwise.datasets.sample_names import SampleNames
from glyphwise.datasets.tables import Converted, Row, one_column_each
from glyphwise.errors import InputError
from glyphwise.features.registry import FAMILIES
from glyphwise.progress import task

_BLOCK_ROWS = 64
INDEX_HEADINGS = ("", "id", "index", "unnamed: 0")
_NUMBERED = re.compile(r"(\D*)(\d{1,9})")
_WHOLE_FLOAT = re.compile(r"-?\d\.\d+e\+\d\d|-?\d+[.,]0+")


def load_rows(path: Path, header: list[str], rows: Iterable[Row], row_name: str = "row") -> Dataset:
    """Load `rows`. A table without a header has a blank one."""
    named, free = _columns(path, header)
    skipped: list[str] = []
    numbers: list[int] = []
    texts: dict[str, list[str]] = {role: [] for role in named}
    blocks, held = [], 0
    place = f"{path} {row_name} "
    for kept, pixels in _blocks(iter(rows), len(header), free, place, skipped):
        blocks.append(compact(pixels))
        check_fits(path, held := held + blocks[-1].nbytes)
        numbers += [number for number, _ in kept]
        for role, column in named.items():
            texts[role] += [_text(cells[column]) for _, cells in kept]
    if not blocks:
        return assemble(path.name, [], [], skipped=skipped)
    pixels = np.concatenate(blocks)
    _refuse_thousands_marks(path, blocks)
    if "label" not in named:
        texts["label"], pixels = _label_at_an_end(path, texts["first"], pixels, texts["last"])
    return assemble(
        path.name,
        grey_samples(path, pixels),
        without_points(texts["label"]),
        texts.get("writer"),
        texts.get("split"),
        SampleNames.numbered(place, np.array(numbers)),
        skipped,
    )


def as_numbers(rows: Iterable[Iterable[str]]) -> np.ndarray | None:
    """Parse cells with a decimal point or comma; None if any is not a finite number."""
    # The closing 0 keeps a line from being blank, which loadtxt would drop.
    lines = ["|".join(cells).replace(",", ".") + "|0" for cells in rows]
    try:
        values = np.loadtxt(lines, np.float32, delimiter="|", comments=None, ndmin=2)
    except ValueError:
        return None
    return values[:, :-1] if np.isfinite(values).all() else None


def _columns(path: Path, header: list[str]) -> tuple[dict[str, int], list[int]]:
    """Find the named columns, and those of pixels in order. An unnamed label is at either end."""
    named = one_column_each(path, header)
    is_index = any(header) and header[0].strip().lower() in INDEX_HEADINGS
    free = [i for i in range(is_index, len(header)) if i not in named.values()]
    if series := _numbered_series(header, free):
        others = set(free) - set(series)
        if len(others) == 1:
            named.setdefault("label", others.pop())
        if "label" in named:
            free = series
    _refuse_features(path, [header[column] for column in free])
    if "label" not in named:
        if len(free) > 1 and (len(free) ** 0.5).is_integer():
            raise InputError(f"{path}: has {len(free)} columns of pixels and none of labels")
        pixel_side(path, len(free) - 1)
        return named | {"first": free[0], "last": free[-1]}, free[1:-1]
    pixel_side(path, len(free))
    return named, free


def _refuse_features(path: Path, headings: list[str]) -> None:
    """Their number may happen to be a square."""
    families = {heading.partition("_")[0] for heading in headings} & (FAMILIES.keys() - {"pixels"})
    if families or len({re.sub(r"\d+", "", heading) for heading in headings}) > len(headings) / 2:
        raise InputError(
            f"{path}: its headings name features, not pixels; only compare takes those"
        )


def _numbered_series(header: list[str], columns: list[int]) -> list[int]:
    """Find headings such as pixel0, pixel1, ..., and put them in the order of their numbers."""
    series = defaultdict(list)
    for column in columns:
        if match := _NUMBERED.fullmatch(header[column].strip().casefold()):
            series[match[1]].append((int(match[2]), column))
    longest = max(series.values(), key=len, default=[])
    return [column for _, column in sorted(longest)] if 2 * len(longest) > len(columns) else []


def _refuse_thousands_marks(path: Path, blocks: list[np.ndarray]) -> None:
    """Real fractions also fall below 1 or above 65.535; 16-bit values shown as 1,234 do not."""
    example = None
    for block in blocks:
        if block.dtype != np.uint8 and (fractions := block[block % 1 != 0]).size:
            if fractions.min() < 1 or fractions.max() > 65.536:
                return
            example = example or fractions[0]
    if example:
        raise InputError(
            f"{path}: the pixel {example:.3f} could be {example * 1000:.0f}; "
            "save the numbers without thousands separators"
        )


def _blocks(
    rows: Iterator[Row], width: int, columns: list[int], place: str, skipped: list[str]
) -> Iterator[tuple[list[Row], np.ndarray]]:
    pick = itemgetter(*columns)

    def parse(block: list[Row]) -> np.ndarray | None:
        if any(len(cells) < width or any(map(str.strip, cells[width:])) for _, cells in block):
            return None
        pixels = as_numbers(pick(cells) for _, cells in block)
        return pixels if pixels is not None and pixels.shape[1] == len(columns) else None

    with task("Loading rows of pixels") as advance:
        while block := list(islice(rows, _BLOCK_ROWS)):
            if (pixels := parse(block)) is not None:
                yield block, pixels
            else:
                for number, cells in block:
                    if (pixels := parse([(number, cells)])) is not None:
                        yield [(number, cells)], pixels
                    elif len(cells) != width:
                        skipped.append(f"{place}{number}: has {len(cells)} cells, not {width}")
                    else:
                        skipped.append(f"{place}{number}: a pixel is missing or not a number")
            advance(len(block))


def _text(cell: str) -> str:
    return "" if isinstance(cell, Converted) else cell.strip()


def _label_at_an_end(
    path: Path, first: list[str], middle: np.ndarray, last: list[str]
) -> tuple[list[str], np.ndarray]:
    """Tell the label from a corner pixel, which is a number much like the pixel next to it."""
    ends = [as_numbers([cell] for cell in end) for end in (first, last)]
    gaps = [
        np.inf if end is None else np.abs(end[:, 0] - neighbour).mean()
        for end, neighbour in zip(ends, (middle[:, 0], middle[:, -1]), strict=True)
    ]
    if ends[1] is not None and gaps[0] > 2 * gaps[1]:
        return first, np.hstack([middle, compact(ends[1])])
    if ends[0] is not None and gaps[1] > 2 * gaps[0]:
        return last, np.hstack([compact(ends[0]), middle])
    raise InputError(
        f"{path}: the label could be the first column or the last; name it 'label' in a header"
    )


def without_points(labels: list[str]) -> list[str]:
    """Undo the 7.0 or 7.0e+00 of a table that was saved as one array of floats."""
    if all(map(_WHOLE_FLOAT.fullmatch, set(labels) - {""})):
        return [label and as_text(float(label.replace(",", "."))) for label in labels]
    return labels
