"""Weka's ARFF files, dense or sparse, with the pixels of one image in each instance."""

from pathlib import Path

from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.pixel_rows import load_rows
from glyphwise.datasets.source import Source
from glyphwise.errors import InputError


def load(source: Source) -> Dataset | None:
    files = source.ending(".arff")
    return source.joined([(file, _load_file(file)) for file in files]) if files else None


def _load_file(path: Path) -> Dataset:
    import arff

    try:
        with path.open(encoding="utf-8-sig") as text:
            table = arff.load(text, return_type=arff.DENSE_GEN)
            rows = (["" if value is None else str(value) for value in row] for row in table["data"])
            return load_rows(path, _header(table["attributes"]), enumerate(rows, 1), "instance")
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from error
    except (arff.ArffException, ValueError, IndexError, OverflowError) as error:
        raise InputError(f"{path}: is not valid ARFF of pixels: {_cause(error)}") from error


def _header(attributes: list[tuple[str, object]]) -> list[str]:
    """Name the attributes. If only one is not a number, it is the label, whatever its name."""
    names = [name for name, _ in attributes]
    others = [n for n, kind in attributes if kind not in ("NUMERIC", "REAL", "INTEGER")]
    is_label = len(others) == 1 and others[0].lower() not in ("writer", "split", "file", "id")
    return ["label" if is_label and name == others[0] else name for name in names]


def _cause(error: Exception) -> str:
    try:
        message = " ".join(str(error).split())
    except TypeError, ValueError:  # The library formats its message with the offending text.
        return type(error).__name__
    # Faults in the data are raised before the library knows their line.
    return message.replace(" at line -1", "").replace(" in line -1", "")[:120]
