"""Keep users' text from being taken for a formula, a date or another number in a CSV file."""

import re

_PLAIN = re.compile(r"0|-?[1-9][0-9]{0,14}|[-+=@.,]")
_CHANGED = re.compile(r"\s*[-+=@].*|[\t\r].*|\s*[.,(]?[0-9][-+0-9.,:/%eE() ]*", re.DOTALL)


def as_text_cell(text: str) -> str:
    """Put an apostrophe before text such as "=1+1" or "007". Distinct texts stay distinct."""
    bare = text.lstrip("'")
    return f"'{text}" if _CHANGED.fullmatch(bare) and not _PLAIN.fullmatch(bare) else text
