"""Alphabets, patterns and lexicons, on lattices whose every path is known."""

import re
from itertools import product
from math import inf, log, prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwise.document import DOUBT_BELOW, UNREADABLE, Box
from glyphwise.errors import InputError
from glyphwise.recognition.decoding import Draft, decode
from glyphwise.recognition.language import Constraints, Habits
from glyphwise.recognition.lattice import Arc, Lattice
from glyphwise.recognition.read_options import ReadOptions
from glyphwise.recognition.search import Search


def arc(start, end, label, probability):
    return Arc(start, end, label, log(probability), Box(start, 0, end, 1), start)


def draft(*places, more=(), spaces=None):
    """Each place is a sure label, or the probability of each of several."""
    places = [{place: 1} if isinstance(place, str) else place for place in places]
    arcs = [arc(at, at + 1, *each) for at, place in enumerate(places) for each in place.items()]
    lattice = Lattice(len(places), (*arcs, *more))
    return Draft(lattice, Search(lattice).path, spaces or {})


def paths(drafts, page="", **limits):
    options = ReadOptions(**limits)
    labels = {each.label for one in drafts for each in one.lattice.arcs if each.label}
    allowed = options.allowed([*labels, *"0123456789"])
    habits = Habits(page)
    constraints = Constraints(options, allowed, habits) if limits else None
    return [each.path for each in decode(drafts, habits, constraints)]


def text_of(path):
    return "".join(" " * step.spaced + (step.arc.label or "") for step in path)


def reading(line, **limits):
    """Give the text, and whether any of it is doubtful."""
    (path,) = paths([line], **limits)
    return text_of(path), min(step.confidence for step in path) < DOUBT_BELOW


def test_an_alphabet_takes_the_next_best_label_and_is_sure_of_it():
    line = draft({"S": 0.9, "5": 0.1})

    assert reading(line) == ("S", False)
    assert reading(line, alphabet="0123456789") == ("5", False)


def test_an_alphabet_divides_the_ink_anew():
    line = draft({"1": 0.3}, {"3": 0.3}, more=[arc(0, 2, "B", 0.9)])

    assert reading(line)[0] == "B"
    assert reading(line, alphabet="0123456789")[0] == "13"


def test_ink_outside_the_alphabet_is_shown_and_the_rest_is_read():
    assert reading(draft("4", "X", "2"), alphabet="0123456789") == (f"4{UNREADABLE}2", True)


def test_a_pattern_chooses_the_number_of_glyphs():
    line = draft("7", {"1": 0.4}, {"1": 0.4}, more=[arc(1, 3, "4", 0.8)])

    assert reading(line)[0] == "74"
    assert reading(line, pattern=r"\d{3}") == ("711", False)


@pytest.mark.parametrize("pattern", [r"\d{3}", "19"])
def test_where_nothing_plausible_fits_the_pattern_the_ink_is_read_and_doubted(pattern):
    assert reading(draft("1", {"2": 1, "9": 1e-5}), pattern=pattern) == ("12", True)


def test_a_reading_that_rests_on_the_pattern_alone_is_doubtful():
    assert reading(draft("1", {"2": 1, "9": 0.004}), pattern="19") == ("19", True)


@pytest.mark.parametrize(
    ("odds", "pattern", "text"), [(2.5, r"\d+", "12"), (-2.5, r"\d \d", "1 2")]
)
def test_a_pattern_settles_an_unclear_gap(odds, pattern, text):
    assert reading(draft("1", "2", spaces={1: odds}), pattern=pattern) == (text, False)


def test_no_pattern_closes_a_plain_gap():
    assert reading(draft("1", "2", spaces={1: inf}), pattern=r"\d+") == ("1 2", True)


def test_a_pattern_covers_all_lines_of_a_cell():
    cell = [draft("1"), draft({"2": 0.7, "3": 0.3})]

    assert [text_of(path).strip() for path in paths(cell, pattern="1 3")] == ["1", "3"]


def test_a_lexicon_mends_words_keeps_punctuation_and_doubts_the_words_that_it_lacks():
    line = draft("c", {"o": 0.8, "a": 0.2}, "t", ",", "o", "x", spaces={4: inf})

    (path,) = paths([line], lexicon=["cat", "dog"])

    assert text_of(path) == "cat, ox"
    assert [step.confidence < DOUBT_BELOW for step in path] == [False] * 4 + [True] * 2


def test_a_lexicon_is_spelt_from_the_right_in_a_right_to_left_script():
    line = draft({"ג": 0.3, "ד": 0.7}, "ב", "א")

    assert reading(line, lexicon=["אבג"]) == ("גבא", False)


@pytest.mark.parametrize(("around", "read"), [("48", "408"), ("DG", "DOG"), ("dg", "dog")])
def test_neighbours_tell_glyphs_that_look_alike(around, read):
    line = draft(around[0], {"0": 0.35, "O": 0.35, "o": 0.3}, around[1])

    assert reading(line)[0] == read


@pytest.mark.parametrize(("page", "read"), [("4729385", "0"), ("WASHERS", "O")])
def test_a_lone_glyph_leans_towards_the_rest_of_its_page(page, read):
    assert reading(draft({"0": 0.4, "O": 0.4, "o": 0.2}), page=page)[0] == read


@pytest.mark.parametrize(("page", "read"), [("HAMMER", "AS"), ("hammer", "As")])
def test_the_case_of_a_word_leans_towards_that_of_its_page(page, read):
    assert reading(draft({"A": 1}, {"S": 0.45, "s": 0.55}), page=page)[0] == read


def test_a_blunt_lattice_keeps_its_path_and_is_less_sure_of_it():
    lattice = draft({"3": 0.9, "5": 0.1}).lattice

    (step,) = Search(Lattice(lattice.length, lattice.arcs, sharpness=0.5)).path

    assert (step.arc.label, step.confidence) == ("3", pytest.approx(0.75))


def lines(labels):
    place = st.fixed_dictionaries({label: st.floats(0.1, 1) for label in labels})
    return st.lists(place, min_size=1, max_size=4)


@given(lines("123"), st.sampled_from(["1.*", ".*3", "[12]+", ".*2.*", r"(.)\1*", "3?[12]*"]))
def test_a_pattern_gives_the_likeliest_of_all_texts_that_match(places, pattern):
    def weight(text):
        return prod(place[label] for place, label in zip(places, text, strict=True))

    every = map("".join, product("123", repeat=len(places)))
    best = max(weight(text) for text in every if re.fullmatch(pattern, text))

    text, _ = reading(draft(*places), pattern=pattern)

    assert re.fullmatch(pattern, text)
    assert weight(text) == pytest.approx(best)


@given(lines("1Ab."), st.sampled_from([-3, 3, inf]), st.randoms())
def test_a_limit_that_the_answer_meets_changes_nothing(places, odds, random):
    # Without ties, one text is the likeliest.
    places = [
        {
            label: p * (1 + 1e-3 * (index + 1) ** 0.5)
            for index, (label, p) in enumerate(place.items())
        }
        for place in places
    ]
    line = draft(*places, spaces={random.randint(1, 3): odds})
    (free,) = paths([line])
    text = text_of(free)

    for limits in (
        {"alphabet": text},
        {"pattern": re.escape(text)},
        {"pattern": ".*"},
        {"lexicon": [*text.split(), "AAb"]},
    ):
        (path,) = paths([line], **limits)
        assert text_of(path) == text
        assert all(a.confidence >= b.confidence for a, b in zip(path, free, strict=True))


def test_an_alphabet_is_clusters_or_labels_apart_by_spaces():
    labels = ["ka", "ga", "k", "a", "é", "क्ष"]

    assert ReadOptions(alphabet="ka ga").allowed(labels) == {"ka", "ga"}
    assert ReadOptions(alphabet="ae\u0301क्ष").allowed(labels) == {"a", "é", "क्ष"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_lexicon_is_read_as_editors_save_it(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("zoo \r\n\r\ncafe\u0301\r\nzoo".encode(encoding))

    assert ReadOptions(lexicon=path).words == ("café", "zoo")


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ({"alphabet": " "}, "not empty"),
        ({"alphabet": "1x"}, "cannot read: x"),
        ({"pattern": "[1"}, "no regular expression"),
        ({"pattern": "((1{999}){999}){999}"}, "too large"),
        ({"lexicon": []}, "no words"),
        ({"lexicon": [1]}, "must be strings"),
        ({"lexicon": ["cat"]}, "can be spelt"),
    ],
)
def test_a_faulty_limit_names_its_cause(limits, cause):
    with pytest.raises(InputError, match=cause):
        ReadOptions(**limits).check(["1", "2"])


@given(st.text(r"1a\d()[]{}*+?|^$,<>=!P-", min_size=1, max_size=12))
def test_any_pattern_is_used_or_refused_in_one_line(pattern):
    try:
        text, _ = reading(draft("1", "2"), pattern=pattern)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert text == "12"
