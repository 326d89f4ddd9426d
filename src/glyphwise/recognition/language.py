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
_LOOK_ALIKES = frozenset("0Oo1Il")
_WORTH_OF_THE_PAGE, _STRONGEST_LEANING = 0.6, -2.0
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
        counts = Counter(kind_of(label) for label in page if label not in _LOOK_ALIKES)
        # Any word of lower case may open with a capital.
        shares = {"0": counts["0"] + 2, "A": counts["A"] + counts["a"] + 2, "a": counts["a"] + 2}
        self._leanings = {
            kind: max(_WORTH_OF_THE_PAGE * log(share / max(shares.values())), _STRONGEST_LEANING)
            for kind, share in shares.items()
        }

    def extend(self, state: str, text: str) -> tuple[str, float]:
        if text == " ":
            return state.strip() + " ", 0.0
        kind = kind_of(text)
        after, weight = _change(state, kind)
        return after, weight + (self._leanings[kind] if kind and state[-1] == " " else 0.0)

    def finish(self, state: str) -> float:
        return 0.0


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
