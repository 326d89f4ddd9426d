import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphwise import grammar
from glyphwise.errors import InputError
from glyphwise.grammar import Spec

names = st.from_regex(r"[a-z][a-z0-9]{0,4}(-[a-z0-9]{1,3})?", fullmatch=True)
scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(st.characters(exclude_characters="'\"\n"), max_size=5),
)
options = st.dictionaries(
    st.sampled_from(["C", "n", "max_depth"]),
    scalars | st.lists(scalars, max_size=2).map(tuple) | st.builds(Spec, names),
)
specs = st.recursive(
    st.builds(Spec, names, st.just(()), options),
    lambda inner: st.builds(Spec, names, st.lists(inner, max_size=2).map(tuple), options),
    max_leaves=4,
)


def test_brackets_hold_members_and_options():
    svm = Spec("svm", options={"kernel": "poly"})

    assert grammar.parse_one("bagging(svm(kernel='poly'), n=2)") == Spec(
        "bagging", (svm,), {"n": 2}
    )


def test_plus_binds_tighter_than_comma():
    found = grammar.parse_alternatives("four-view, hog + hotspot(directions=8, far=1e+3)")

    assert [grammar.join(joined) for joined in found] == [
        "four-view",
        "hog+hotspot(directions=8, far=1000.0)",
    ]


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("SVM( kernel = poly, C=10, )", "svm(C=10, kernel='poly')"),
        ("mlp(layers=[64,32], early-stopping=true)", "mlp(early_stopping=True, layers=(64, 32))"),
        ("knn()", "knn"),
        ("stacking(final=tree(depth=2), svm)", "stacking(svm, final=tree(depth=2))"),
    ],
)
def test_spellings_share_one_canonical_form(written, canonical):
    assert str(grammar.parse_one(written)) == canonical


@given(specs)
def test_the_canonical_form_reads_back(spec):
    assert grammar.parse_one(str(spec)) == spec


@given(st.text("ab1-.e()[],+='\" \n٣", max_size=20))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        found = grammar.parse_alternatives(text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert grammar.parse_alternatives(",".join(map(grammar.join, found))) == found


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "expected a name, found the end"),
        ("svm(C=1", r"expected ',' or '\)'"),
        ("svm(C=)", "expected a value"),
        ("svm(10)", "name=value"),
        ("svm(C=1, C=2)", "given twice"),
        ("svm(C=1e999)", "too large"),
        ("svm(C=2**3)", r"found '\*'"),
        ("svm knn", "found 'knn'"),
        ("svm,knn", "alternatives"),
        ("svm+knn", "joins feature families"),
        ("a(" * 9 + ")" * 9, "nested 8 deep"),
        ("a" * 4001, "4000 characters"),
    ],
)
def test_faults_are_named(text, fault):
    with pytest.raises(InputError, match=fault):
        grammar.parse_one(text)


def test_near_misses_get_a_suggestion():
    known = {"random-forest": 1, "knn": 2}

    assert grammar.look_up("knn", known, "classifier") == 2
    with pytest.raises(InputError, match="did you mean 'random-forest'"):
        grammar.look_up("random_forrest", known, "classifier")
    with pytest.raises(InputError, match="choose from random-forest, knn"):
        grammar.look_up("zzz", known, "classifier")
    with pytest.raises(InputError, match="svm has no option 'c'; did you mean 'C'"):
        grammar.check_options(grammar.parse_one("svm(c=1)"), ["C", "gamma"])
