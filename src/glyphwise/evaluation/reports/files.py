"""Write a comparison in the format that a file's name asks for."""

import csv
import io
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from glyphwise.errors import InputError
from glyphwise.evaluation.comparison.comparing import Comparison
from glyphwise.inputs.spreadsheet_text import as_text_cell
from glyphwise.saving import replacing


def save_comparison(comparison: Comparison, path: str | os.PathLike[str]) -> None:
    """Write `comparison`, whole or not at all."""
    text = format_for(path)(comparison)
    with replacing(path) as stream:
        stream.write(text.encode(errors="backslashreplace"))


def format_for(path: str | os.PathLike[str]) -> Callable[[Comparison], str]:
    """Choose the format, so that a wrong suffix can be refused before any work is done."""
    formats = {".html": _as_html, ".json": as_json, ".csv": _as_csv}
    if (suffix := Path(path).suffix.lower()) not in formats:
        raise InputError(f"{path}: a report's name must end in .html, .json or .csv")
    return formats[suffix]


def as_json(comparison: Comparison) -> str:
    return json.dumps(comparison.to_dict(), ensure_ascii=False, allow_nan=False) + "\n"


def _as_html(comparison: Comparison) -> str:
    from glyphwise.evaluation.reports.page import render_page

    return render_page(comparison)


def _as_csv(comparison: Comparison) -> str:
    found = comparison.to_dict()
    rows: list[dict[str, Any]] = []
    for entry in found["results"] + found["failures"]:
        row = {}
        for name, value in entry.items():
            if name == "interval":
                row["interval_low"], row["interval_high"] = value
            elif not isinstance(value, tuple):
                row[name] = as_text_cell(value) if isinstance(value, str) else value
        rows.append(row | {"leaks": found["leaks"]})
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
