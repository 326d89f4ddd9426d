"""What the XML formats share."""

import re
from typing import BinaryIO

from lxml import etree

from glyphwise import __version__
from glyphwise.document import UNREADABLE

Element = etree._Element

SOFTWARE = f"glyphwise {__version__}"
DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_text(text: str) -> str:
    """Put U+FFFD for what XML cannot hold: control codes, and bytes of a name that are no text."""
    return _NOT_XML.sub(UNREADABLE, text)


def add(
    parent: Element | None, tag: str, text: str | None = None, /, **attributes: object
) -> Element:
    """Make an element, without the attributes that are None."""
    given = {
        name.rstrip("_"): xml_text(f"{value:.4f}" if isinstance(value, float) else str(value))
        for name, value in attributes.items()
        if value is not None
    }
    element = etree.Element(tag, given) if parent is None else etree.SubElement(parent, tag, given)
    element.text = None if text is None else xml_text(text)
    return element


def write_element(element: Element, stream: BinaryIO) -> None:
    """Write a part of a document. It takes the default namespace of the text around it."""
    stream.write(etree.tostring(element, encoding="utf-8", pretty_print=True))
