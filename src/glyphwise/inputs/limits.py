"""The largest inputs that are decoded."""

from glyphwise.errors import InputError

MAX_PIXELS = 300_000_000
MAX_PAGES = 10_000


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{width} x {height} pixels is past the limit of {MAX_PIXELS // 10**6} megapixels"
        )


def check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(f"is past the limit of {MAX_PAGES:,} pages; split it")
