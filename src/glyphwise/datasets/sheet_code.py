"""What the code on a sample sheet says. Every version that was ever printed must stay readable."""

import re
from typing import NamedTuple

from glyphwise.errors import InputError

VERSION = 1

_VERSION = re.compile(rb"GW([1-9][0-9]{0,3}) ")
_FORMAT_1 = re.compile(r"GW1 ([0-9a-f]{4}) ([1-9][0-9]{0,4})\n(.*)\n(\S+(?: \S+){0,11})")


class SheetCode(NamedTuple):
    """One page: the set of pages that it belongs to, who is to write it, and each row's label."""

    series: str
    page: int
    writer: str
    labels: tuple[str, ...]

    def encode(self) -> bytes:
        head = f"GW{VERSION} {self.series} {self.page}"
        return "\n".join((head, self.writer, " ".join(self.labels))).encode()


def decode(content: bytes) -> SheetCode | None:
    """Give None for a code that is no sheet's."""
    if (version := _VERSION.match(content)) and int(version[1]) > VERSION:
        raise InputError(
            f"is a sheet of format {int(version[1])}, and this glyphwise reads up to {VERSION}; "
            "upgrade it"
        )
    try:
        parts = _FORMAT_1.fullmatch(content.decode())
    except UnicodeError:
        return None
    return parts and SheetCode(parts[1], int(parts[2]), parts[3], tuple(parts[4].split(" ")))
