import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwise.workbench.alignment import align


def unread(*lengths):
    return [[""] * length for length in lengths]


def spelt(alignment, length):
    return "".join(alignment.labels.get(place, "_") for place in range(length))


def test_a_cluster_with_its_vowel_sign_is_one_glyph():
    labels, spaces = align("किम ल", unread(2, 1))

    assert labels == {0: "कि", 1: "म", 2: "ल"}
    assert spaces == [True, False, True]


def test_names_apart_by_spaces_label_glyphs_and_keep_the_words():
    assert align("ka ga nga", unread(2, 1)) == ({0: "ka", 1: "ga", 2: "nga"}, [True, False, True])


def test_a_label_in_use_counts_as_one_glyph():
    assert align("1<b>2", unread(3), ["<b>"]).labels == {0: "1", 1: "<b>", 2: "2"}


def test_right_to_left_text_is_laid_on_the_page_with_its_numbers_unturned():
    assert spelt(align("אבג 18", unread(2, 3)), 5) == "18גבא"


def test_only_the_words_that_fit_are_labelled():
    found = align("12 345 67", unread(2, 2, 2))

    assert (spelt(found, 6), found.spaces) == ("12__67", None)


def test_a_split_and_a_merge_that_cancel_out_label_nothing():
    assert align("123 45", unread(2, 3)).labels == {}


@pytest.mark.parametrize(
    ("typed", "read", "labelled"),
    [
        ("12845", "12345", "12845"),
        ("1234567", "123567", "12__67"),
        ("123567", "1234567", "12___67"),
        ("123456789", "124567890", "1__5678__"),
    ],
)
def test_glyphs_beside_a_gap_are_left_alone(typed, read, labelled):
    assert spelt(align(typed, [list(read)]), len(read)) == labelled


@given(st.lists(st.text("abकि1", min_size=1, max_size=5), min_size=1, max_size=4), st.data())
def test_any_text_labels_only_glyphs_that_exist(words, data):
    word = st.lists(st.sampled_from(["", "a", "1"]), min_size=1, max_size=5)
    read = data.draw(st.lists(word, min_size=1, max_size=4))
    labels, spaces = align(" ".join(words), read)

    count = sum(map(len, read))
    assert set(labels) <= set(range(count))
    if spaces:
        assert len(spaces) == count
        assert "".join(labels[place] for place in range(count)) == "".join(words)
