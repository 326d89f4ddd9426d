"""Keep users' text from being taken for a formula, a date or another number in a CSV file."""

import re

_PLAIN = re.compile(r"0|-?[1-9][0-9]{0,14}|[-+=@.,]")
_CHANGED = re.compile(r"\s*[-+=@].*|[\t\r].*|\s*[.,(]?[0-9][-+0-9.,:/%eE() ]*", re.DOTALL)
# The other way in which people make Excel keep the zeros of a cell.
_TEXT_FORMULA = re.compile(r'\s*="([^"]*)"\s*')


def as_text_cell(text: str) -> str:
    """Put an apostrophe before text such as "=1+1" or "007". Distinct texts stay distinct."""
    bare = text.lstrip("'")
    return f"'{text}" if _CHANGED.fullmatch(bare) and not _PLAIN.fullmatch(bare) else text


def bare_cells(cells: list[str]) -> list[str]:
    """Take off what only kept a row's cells as text: that apostrophe, or ="007"."""
    whole = "".join(cells)
    return list(map(_bare, cells)) if "'" in whole or "=" in whole else cells


def _bare(cell: str) -> str:
    if cell.startswith("'") and as_text_cell(cell[1:]) == cell:
        return cell[1:]
    formula = _TEXT_FORMULA.fullmatch(cell)
    return formula[1] if formula else cell
