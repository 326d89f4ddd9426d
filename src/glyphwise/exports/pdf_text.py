"""Invisible text in any script, laid over the words of a page.

The fonts are of Type 3 and draw nothing: each code only says which label it stands for.
"""

from itertools import groupby, zip_longest
from math import atan, cos, sin
from statistics import linear_regression, median

from glyphwise.document import Box, Line, Page
from glyphwise.exports.blocks import runs_leftward, upright
from glyphwise.exports.pdf_objects import PdfObjects

_CODES_A_FONT = 100  # The most that one block of a character map may hold.
_FIRST_CODE = 32
_WIDTH, _DESCENT = 0.5, 0.2
_STEEPEST = 0.6


class TextLayer:
    """Gives each label a code when it is first met. The fonts are written after the last page."""

    def __init__(self) -> None:
        self._codes = {" ": 0}

    def operators(self, page: Page) -> str:
        """Show the page's text in the pixels of the upright page, with y running down."""
        return "\n".join(["BT 3 Tr", *(self._line(line, page) for line in page.lines), "ET"])

    def _line(self, line: Line, page: Page) -> str:
        """Keep to one straight baseline, or a viewer would take each word for a line."""
        glyphs = [upright(glyph.box, page) for glyph in line.glyphs]
        middles = [(box.x0 + box.x1) / 2 for box in glyphs], [(b.y0 + b.y1) / 2 for b in glyphs]
        is_long = len(line.words) > 1 and len(set(middles[0])) > 1
        slope = max(-_STEEPEST, min(linear_regression(*middles).slope, _STEEPEST)) if is_long else 0
        top, bottom = zip(*(_reach(box, slope) for box in glyphs), strict=True)
        size = max(median(bottom) - median(top), 1)
        base = median(bottom) - _DESCENT * size
        along, down = cos(atan(slope)), sin(atan(slope))
        words = [(upright(word.box, page), list(word.glyphs)) for word in line.words]
        if runs_leftward([line]):  # A PDF holds text as it is seen; viewers restore its order.
            words.sort(key=lambda word: word[0])
            for _, members in words:
                members.sort(key=lambda glyph: upright(glyph.box, page))
        shown = []
        for (box, members), following in zip_longest(words, words[1:]):
            step = max(box.x1 - box.x0, 1) / along / len(members) / _WIDTH
            matrix = (step * along, step * down, size * down, -size * along)
            place = (box.x0, base + slope * box.x0)
            numbers = " ".join(f"{value:.3f}" for value in (*matrix, *place))
            gap = (following[0].x0 - box.x1) / along / step if following else None
            shown.append(f"{numbers} Tm {self._shown([glyph.text for glyph in members], gap)}")
        return "\n".join(shown)

    def _shown(self, labels: list[str], gap: float | None) -> str:
        """The space stands at the far end of the gap, which ties the next word to this line."""
        codes = [self._codes.setdefault(label, len(self._codes)) for label in labels]
        parts = [(c // _CODES_A_FONT, f"<{_FIRST_CODE + c % _CODES_A_FONT:x}>") for c in codes]
        if gap is not None:
            parts.append((0, f"{-1000 * max(gap - _WIDTH, 0):.0f} <{_FIRST_CODE:x}>"))
        return " ".join(
            f"/F{font} 1 Tf [{''.join(text for _, text in run)}] TJ"
            for font, run in groupby(parts, lambda part: part[0])
        )

    def write_fonts(self, objects: PdfObjects, reference: str) -> None:
        """Write the dictionary of fonts to which the pages refer."""
        box = f"0 {-1000 * _DESCENT:g} {1000 * _WIDTH:g} {1000 * (1 - _DESCENT):g}"
        blank = objects.add("", f"{1000 * _WIDTH:g} 0 {box} d1".encode())
        labels, fonts = list(self._codes), []
        for number, start in enumerate(range(0, len(labels), _CODES_A_FONT)):
            held = labels[start : start + _CODES_A_FONT]
            font = objects.add(
                f"/Type /Font /Subtype /Type3 /FontBBox [{box}] /FontMatrix [.001 0 0 .001 0 0] "
                f"/CharProcs << /blank {blank} >> "
                f"/Encoding << /Differences [{_FIRST_CODE} {'/blank ' * len(held)}] >> "
                f"/FirstChar {_FIRST_CODE} /LastChar {_FIRST_CODE + len(held) - 1} "
                f"/Widths [{f'{1000 * _WIDTH:g} ' * len(held)}] "
                f"/ToUnicode {objects.add_deflated(_character_map(held))}"
            )
            fonts.append(f"/F{number} {font}")
        objects.add(" ".join(fonts), reference=reference)


def _reach(box: Box, slope: float) -> tuple[float, float]:
    """Give the top and bottom of a box as if it had slid along the line to x = 0."""
    drop = slope * (box.x0 + box.x1) / 2
    return box.y0 - drop, box.y1 - drop


def _character_map(labels: list[str]) -> bytes:
    pairs = "".join(
        f"<{code:02x}> <{label.encode('utf-16-be', 'replace').hex()}>\n"
        for code, label in enumerate(labels, _FIRST_CODE)
    )
    return (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
        "1 begincodespacerange <00> <ff> endcodespacerange\n"
        f"{len(labels)} beginbfchar\n{pairs}endbfchar\n"
        "endcmap CMapName currentdict /CMap defineresource pop end end"
    ).encode()
