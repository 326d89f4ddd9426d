import numpy as np
import pytest
from composing import write

from glyphwise import GlyphRecognizer, read
from glyphwise.document import Box, Glyph, Word
from glyphwise.layout.direction import in_reading_order

# As in Unicode's own examples, capitals stand for right-to-left letters.
HEBREW = str.maketrans("ABCDEFGH", "אבגדהוזח")


@pytest.mark.parametrize(
    ("as_written", "as_read"),
    [
        ("ED CBA", "ABC DE"),
        ("ED 1896 CBA", "ABC 1896 DE"),
        ("ED 34 12 CBA", "ABC 12 34 DE"),
        (".ED ,3.5 CBA", "ABC 3.5, DE."),
        ("50% 12:30 CBA", "ABC 12:30 50%"),
        ("DC12BA", "AB12CD"),
        ("HGF ab cd EDCBA", "ABCDE ab cd FGH"),
        ("ab cd ED 12 CBA efg", "ab cd ABC 12 DE efg"),
        ("12 34", "12 34"),
    ],
)
def test_numbers_and_other_scripts_keep_their_own_order(as_written, as_read):
    words = as_written.translate(HEBREW).split()
    written = [Word(tuple(Glyph(c, Box(0, 0, 1, 1), 1.0) for c in word)) for word in words]

    assert [word.text for word in in_reading_order(written)] == as_read.translate(HEBREW).split()


def test_a_right_to_left_page_is_read_in_logical_order(digits):
    images, labels = digits[0], np.array([{"0": "A", "1": "B"}.get(d, d) for d in digits[1]])
    labels = np.char.translate(labels, HEBREW)
    kept = np.flatnonzero(np.isin(labels, list("AB36".translate(HEBREW))))[:160]
    samples = images[kept], labels[kept]
    page = write("BBA 36 BAA".translate(HEBREW), samples, np.random.default_rng(0))

    (line,) = read(page, GlyphRecognizer().fit(*samples)).pages[0].lines

    assert line.text == "AAB 36 ABB".translate(HEBREW)
    assert line.words[0].box[0] > line.words[1].box[0] > line.words[2].box[0]
