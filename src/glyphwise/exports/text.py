"""Plain text in UTF-8."""

from glyphwise.document import Document


def as_text(document: Document) -> bytes:
    """Give a line of text for each written line, with a form feed between pages."""
    pages = ("".join(f"{line.text}\n" for line in page.lines) for page in document.pages)
    return "\f".join(pages).encode()
