"""Turn files, PIL images and arrays into grey pages."""

from glyphwise.inputs.batches import as_grey_images
from glyphwise.inputs.finding import IMAGE_SUFFIXES, find_images
from glyphwise.inputs.limits import MAX_PAGES, MAX_PIXELS
from glyphwise.inputs.pages import ImageSource, as_grey, read_pages

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_PAGES",
    "MAX_PIXELS",
    "ImageSource",
    "as_grey",
    "as_grey_images",
    "find_images",
    "read_pages",
]
