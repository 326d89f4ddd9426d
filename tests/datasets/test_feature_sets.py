import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from glyphwise import InputError
from glyphwise.datasets import Dataset
from glyphwise.datasets.feature_columns import Column
from glyphwise.datasets.feature_files import holds_features
from glyphwise.datasets.feature_tables import load_feature_table
from glyphwise.exports.feature_tables import describe_dataset, save_feature_table

VALUES = [[1.5, 1], [np.nan, 0], [-2, np.nan], [0, 1]]
ARFF = (
    "@relation r\n@attribute size real\n@attribute pen {ball,felt}\n@attribute k {007,NA}\n@data\n"
)
FORMS = {
    "plain.csv": "size,pen,class\n1.5,felt,007\n,ball,NA\n-2,?,007\n0,felt,NA\n",
    "excel.csv": "\ufeffMy data;;\r\n\r\nsize;pen;Label\r\n"
    "1,5;felt;007\r\n;ball;NA\r\n-2;;007\r\n0;felt;NA",
    "pandas.csv": ",label,size,pen\n0,007,1.5,felt\n1,NA,NaN,ball\n2,007,-2,\n3,NA,0,felt\n",
    "dense.arff": ARFF + "1.5,felt,007\n?,ball,NA\n-2,?,007\n0,felt,NA\n",
    "sparse.arff": ARFF + "{0 1.5,1 felt}\n{0 ?,2 NA}\n{0 -2,1 ?}\n{1 felt,2 NA}\n",
}


def written(path, text):
    path.write_text(text, "utf-8", newline="")
    return path


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_table(tmp_path, name):
    path = written(tmp_path / name, FORMS[name])

    table = load_feature_table(path)

    assert holds_features(path)
    assert_array_equal(table.values, VALUES)
    assert table.columns == (Column("size"), Column("pen", ("ball", "felt")))
    assert table.labels.tolist() == ["007", "NA"] * 2


@pytest.mark.parametrize(
    "text",
    ["1,2,a\n3,4,b\n", "a,1,2\nb,3,4\n", "x,y,kind\n1,2,a\n3,4,b\n", "p,y,q\n1,a,2\n3,b,4\n"],
)
def test_the_label_is_found(tmp_path, text):
    table = load_feature_table(written(tmp_path / "t.csv", text))

    assert (table.values.tolist(), table.labels.tolist()) == ([[1, 2], [3, 4]], ["a", "b"])


def test_a_named_label_and_short_rows(tmp_path):
    path = written(tmp_path / "t.csv", "p,q,r\n1,a,2\n5,b\n3,b,4\n7,,8\n")

    table = load_feature_table(path, label="q")

    assert table.values.tolist() == [[1, 2], [3, 4]]
    assert [reason.split("row ")[1] for reason in table.skipped] == [
        "3: has 2 cells, not 3",
        "5: has no label",
    ]


@pytest.mark.parametrize("suffix", ["csv", "arff", "npz"])
def test_exported_features_come_back_and_are_not_taken_for_pixels(tmp_path, digits, suffix):
    writers, splits = np.array(list("ab") * 20), np.array(["train"] * 30 + ["test"] * 10)
    saved = describe_dataset(Dataset("d", digits[0][:40], digits[1][:40], writers, splits), "hog")
    save_feature_table(saved, path := tmp_path / f"t.{suffix}")

    table = load_feature_table(path)

    assert holds_features(path)
    assert_allclose(table.values, saved.rows, rtol=1e-6)
    assert_array_equal([table.labels, table.writers, table.splits], [saved.labels, writers, splits])


def test_pixels_and_lists_of_files_are_no_features(tmp_path, digits):
    pixels, labels = digits[0][:50].reshape(50, -1), digits[1][:50].astype(int)
    noise = np.random.default_rng(0).integers(255, size=pixels.shape)
    for name, rows in {"pixels": pixels, "noise": noise}.items():
        np.savetxt(tmp_path / f"{name}.csv", np.column_stack([labels, rows]), "%d", ",")

    assert not holds_features(tmp_path / "pixels.csv")
    assert holds_features(tmp_path / "noise.csv")
    assert not holds_features(written(tmp_path / "labels.csv", "file,label\n1.png,a\n"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "a,label\n" + "".join(f"{n},x\n" for n in [*range(20), "1O"]), "row 22: a holds"),
        ("t.csv", 'a,label\n"1,234",x\n2,y\n', "1,234 could be"),
        ("t.csv", "a,label\n1,x\ninf,y\n", "row 3: a is too large"),
        ("t.csv", "a,b\n1,0.5\n2,0.6\n3,0.7\n", "'b' has 3 different values"),
        ("t.csv", "a,label\n", "no rows"),
        ("t.csv", "id,label\n1,x\n2,y\n", "no column of features"),
        ("t.arff", ARFF + "1,quill,NA\n", "not valid ARFF"),
        ("t.npz", "text", "damaged"),
    ],
)
def test_faults_are_named(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        load_feature_table(written(tmp_path / name, text))


@given(st.sampled_from(sorted(FORMS)), st.integers(0, 120), st.text('{},;"\n?1e-@ x\0', max_size=6))
def test_a_damaged_table_loads_or_is_refused_in_one_line(tmp_path_factory, name, at, junk):
    text = FORMS[name][:at] + junk + FORMS[name][at + 3 :]
    path = written(tmp_path_factory.mktemp("tables") / name, text)
    try:
        holds_features(path)
        table = load_feature_table(path)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert table.values.shape == (len(table.labels), len(table.columns))


def test_wekas_own_files(shared_data):
    folder = shared_data / "formats" / "arff"
    shapes = {"iris": (150, 4), "labor": (57, 16), "vote": (435, 16), "weather.nominal": (14, 4)}

    for name, shape in shapes.items():
        assert load_feature_table(folder / f"{name}.arff").values.shape == shape
    assert np.isnan(load_feature_table(folder / "vote.arff").values).sum() == 392
    assert load_feature_table(folder / "InstancesTest.arff", "NominalAtt1").columns[1].levels
    with pytest.raises(InputError, match="'Date' has 144 different values"):
        load_feature_table(folder / "airline.arff")


@pytest.mark.parametrize(
    "cells",
    [
        ("\N{MINUS SIGN}1234.5", "0.25"),
        ("(1,234.5)", "25%"),
        ("1.234,5-", "0,25"),
        ("-1\N{NO-BREAK SPACE}234,5", "25,0 %"),
        ("-1'234.5", "2.5E-01"),
    ],
)
def test_numbers_are_read_as_spreadsheets_show_them(tmp_path, cells):
    path = written(tmp_path / "t.csv", "a;label\n{};x\n{};y\n".format(*cells))

    assert load_feature_table(path).values.ravel().tolist() == [-1234.5, 0.25]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["3.746;0,5;x", "12;1,5;y"], "3.746 could be"),
        ([f"{n} mm;1;{n % 2}" for n in range(12)], "row 2: a is '0 mm'"),
    ],
)
def test_numbers_that_could_be_misread_are_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        load_feature_table(written(tmp_path / "t.csv", "\n".join(["a;b;label", *rows])))


@pytest.mark.parametrize(("heading", "writer"), [("Subject ID", None), ("Hand", "hand")])
def test_people_and_names_are_no_features(tmp_path, heading, writer):
    rows = [f"scan-{n},{n % 3},{n * n},{'ab'[n % 2]}," for n in range(24)]
    path = written(tmp_path / "t.csv", "\n".join([f"name,{heading},size,kind,", *rows]))

    table = load_feature_table(path, writer=writer)

    assert (table.columns, table.label_column) == ((Column("size"),), "kind")
    assert set(table.writers) == set("012")
    assert table.unused == ("name: has 24 different texts",)
