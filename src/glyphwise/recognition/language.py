"""What a line may say: the habits of writing, and the caller's alphabet, pattern and lexicon."""

import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cache, lru_cache
from math import inf, log
from typing import NamedTuple

from glyphwise.document import UNREADABLE
from glyphwise.errors import InputError
from glyphwise.recognition.read_options import ReadOptions

# Log-odds of a change of kind within a word. These tell o from O from 0, and l from I from 1.
_CHANGES = {
    **dict.fromkeys(["0A", "A0", "C0"], -3.0),
    **dict.fromkeys(["0a", "a0", "aA"], -4.0),
    **{"Aa": -4.0, "Ca": -0.3},
}
_ACROSS_A_SPACE = 0.4
# A first reading is no evidence of the kind of these, or of the case of those.
_LOOK_ALIKES, _ONE_SHAPE = frozenset("0Oo1Il"), frozenset("cjkpsuvwxyz")
_STRONGEST_LEANING = 3.0
_OUTSIDE_ALPHABET, _OUTSIDE_LEXICON = -13.0, -7.0
_CLOSING_MARKS = ".,:;!?"
_SECONDS_A_LINE = 2.0


@cache
def kind_of(label: str) -> str:
    """Give "0" for a digit, "A" for a capital, "a" for lower case, and else nothing."""
    if len(label) != 1:
        return ""
    return "0" if label.isdigit() else "A" if label.isupper() else "a" * label.islower()


class Habits:
    """A word seldom mixes digits, capitals and lower case, and mostly follows the one before.

    A state is the last kind, with "C" for a capital that opens a word, and then any space.

    Parameters
    ----------
    page : iterable of str
        The labels of a first reading of the page. Words lean towards its commonest kind.
    """

    start: Hashable = " "

    def __init__(self, page: Iterable[str] = ()) -> None:
        labels = [label for label in page if label not in _LOOK_ALIKES]
        kinds = Counter(map(kind_of, labels))
        cases = Counter(kind_of(label) for label in labels if label.lower() not in _ONE_SHAPE)
        self._digits, self._letters = _leanings(kinds["0"], kinds["A"] + kinds["a"])
        self._capitals, self._lower_case = _leanings(cases["A"], cases["a"])

    def extend(self, state: str, text: str) -> tuple[str, float]:
        if text == " ":
            return state.strip() + " ", 0.0
        kind = kind_of(text)
        after, weight = _change(state, kind)
        if kind and state[-1] == " ":
            weight += self._digits if kind == "0" else self._letters
        # Any word may open with a capital, so its case shows only in the letter after.
        if kind == "a" and (state == "C" or state[-1] == " "):
            weight += self._lower_case
        elif kind == "A" and state == "C":
            weight += self._capitals
        return after, weight

    def finish(self, state: str) -> float:
        return 0.0


def _leanings(first: int, second: int) -> tuple[float, float]:
    """Give the log-odds of two kinds against the commoner one, from their counts."""
    odds = min(max(log((first + 1) / (second + 1)), -_STRONGEST_LEANING), _STRONGEST_LEANING)
    return min(odds, 0), min(-odds, 0)


@cache
def _change(state: str, kind: str) -> tuple[str, float]:
    if not kind:
        return state.strip() + " ", 0.0
    if not state.endswith(" "):
        return kind, _CHANGES.get(state + kind, 0.0)
    change = state.strip() + kind
    weight = 0.0 if change == "aA" else _ACROSS_A_SPACE * _CHANGES.get(change, 0.0)
    return kind.replace("A", "C"), weight


class _State(NamedTuple):
    habit: str
    text: str  # Kept only for a pattern.
    word: str | None  # Kept only for a lexicon; None once no word starts so.


class Constraints:
    """The caller's limits, on top of `Habits`, for one line.

    The pattern bars what breaks it. A label outside the alphabet or a word outside the lexicon
    is only costly, so that the rest of its line can still be read.
    """

    start: Hashable = _State(" ", "", "")

    def __init__(
        self, options: ReadOptions, alphabet: frozenset[str], habits: Habits | None
    ) -> None:
        self.alphabet, self._habits = alphabet, habits
        self._pattern = options.compiled_pattern()
        self.has_pattern = self._pattern is not None
        self._words: Sequence[str] = options.words
        self._seconds = _SECONDS_A_LINE
        self._could_match = lru_cache(1 << 14)(lambda text: self._matches(text, partial=True))

    def extend(self, state: _State, text: str) -> tuple[_State, float]:
        habit, weight = self._habits.extend(state.habit, text) if self._habits else (" ", 0.0)
        line, word = state.text, state.word
        if text != " " and text not in self.alphabet:
            text, weight = UNREADABLE, weight + _OUTSIDE_ALPHABET
        if self._pattern and (text != " " or line[-1:].strip()):
            line += text
            if not self._could_match(line):
                return state, -inf
        if self._words and text == " ":
            word, weight = "", weight + self._ending(word)
        elif self._words and word is not None:
            word += text
            if not self._next_word(word).startswith(word) and not self.knows(word):
                word, weight = None, weight + _OUTSIDE_LEXICON
        return _State(habit, line, word), weight

    def finish(self, state: _State) -> float:
        if self._pattern and not self._matches(state.text.rstrip(), partial=False):
            return -inf
        return self._ending(state.word)

    def knows(self, word: str) -> bool:
        """Tell whether the lexicon, if there is one, has a word, with or without punctuation."""
        forms = (word, word.rstrip(_CLOSING_MARKS) or word)
        return not self._words or any(self._next_word(form) == form for form in forms)

    def _ending(self, word: str | None) -> float:
        return _OUTSIDE_LEXICON if word and not self.knows(word) else 0.0

    def _next_word(self, start: str) -> str:
        place = bisect_left(self._words, start)
        return self._words[place] if place < len(self._words) else ""

    def _matches(self, text: str, *, partial: bool) -> bool:
        began = time.thread_time()
        try:
            if self._seconds <= 0:
                raise TimeoutError
            found = self._pattern.fullmatch(text, partial=partial, timeout=self._seconds)
        except (TimeoutError, MemoryError) as error:
            raise InputError("the pattern takes too long to match; simplify it") from error
        self._seconds -= time.thread_time() - began
        return found is not None
