"""Write a PDF's objects straight to a stream. PDFium would hold every page until the last."""

import zlib
from typing import BinaryIO

from glyphwise.exports.targets import MARK


class PdfObjects:
    """Numbers the objects, and remembers only where each begins."""

    def __init__(self, stream: BinaryIO, mark: bytes = MARK) -> None:
        self._stream, self._written = stream, 0
        self._offsets: list[int] = []
        self._write(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n%" + mark + b"\n")

    def reserve(self) -> str:
        """Give a reference to an object that will be added later."""
        self._offsets.append(0)
        return f"{len(self._offsets)} 0 R"

    def add(self, entries: str, data: bytes | None = None, reference: str | None = None) -> str:
        """Write a dictionary, which heads a stream if there is `data`, and give its reference."""
        reference = reference or self.reserve()
        number = int(reference.split()[0])
        self._offsets[number - 1] = self._written
        if data is None:
            self._write(f"{number} 0 obj\n<< {entries} >>\nendobj\n".encode())
        else:
            head = f"{number} 0 obj\n<< {entries} /Length {len(data)} >>\nstream\n"
            self._write(head.encode() + data + b"\nendstream\nendobj\n")
        return reference

    def add_deflated(self, data: bytes, entries: str = "") -> str:
        return self.add(f"{entries} /Filter /FlateDecode", zlib.compress(data, 3))

    def finish(self, catalogue: str, information: str) -> None:
        size = len(self._offsets) + 1
        table = "".join(f"{offset:010} 00000 n \n" for offset in self._offsets)
        self._write(
            f"xref\n0 {size}\n0000000000 65535 f \n{table}"
            f"trailer\n<< /Size {size} /Root {catalogue} /Info {information} >>\n"
            f"startxref\n{self._written}\n%%EOF\n".encode()
        )

    def _write(self, data: bytes) -> None:
        self._stream.write(data)
        self._written += len(data)
