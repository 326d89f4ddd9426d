import csv
import shutil
import subprocess
from pathlib import Path

import arff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from glyphwise.datasets.feature_tables import load_feature_table
from glyphwise.errors import InputError
from glyphwise.exports.feature_tables import FeatureTable, save_feature_table
from glyphwise.inputs.spreadsheet_text import as_text_cell, bare_cells

WEKA = Path("/usr/share/java/weka.jar")
LABELS = ["007", "7", "NA", ",", "क्ष", "=1+1", "?", "it's", 'a "b"', "\\", "50%", "{", "a\nb", "-6"]


@pytest.fixture
def table():
    count = len(LABELS)
    rows = np.random.default_rng(0).normal(size=(count, 2)) * [1, 1e-7]
    writers, splits = np.array(["", *["Ann B"] * (count - 1)]), np.array(["train"] * count)
    names = ["hog_0", "max-profile_top"]
    return FeatureTable(rows.astype(np.float32), names, np.array(LABELS), writers, splits, "my set")


def test_csv_keeps_labels_as_text(table, tmp_path):
    save_feature_table(table, tmp_path / "t.CSV")

    with (tmp_path / "t.CSV").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)

    assert header == [*table.names, "writer", "split", "label"]
    assert_allclose(np.array([row[:2] for row in rows], float), table.rows, rtol=1e-6)
    guarded = {"007": "'007", "=1+1": "'=1+1", "50%": "'50%"}
    assert [row[-1] for row in rows] == [guarded.get(label, label) for label in LABELS]


@pytest.mark.parametrize("text", ["=A1", "+1", "-a", "@x", " =1", "\t1", "1/2", "1e5", "1.50"])
def test_what_a_spreadsheet_would_change_is_guarded(text):
    assert as_text_cell(text) == f"'{text}"


@given(st.lists(st.text("'=-01a\"", max_size=5)))
def test_guarded_text_is_read_back_as_it_was(labels):
    assert bare_cells(list(map(as_text_cell, labels))) == labels


@pytest.mark.parametrize("suffix", [".csv", ".arff", ".npz"])
def test_a_saved_table_loads_with_the_same_labels_and_writers(tmp_path, suffix):
    labels, writers = ["007", "7", "=1+1", "'007", "'tis", "50%"] * 2, ["01", "1"] * 6
    rows = np.random.default_rng(0).random((12, 2), np.float32)
    table = FeatureTable(rows, ["a", "b"], np.array(labels), np.array(writers))
    save_feature_table(table, path := tmp_path / f"t{suffix}")

    loaded = load_feature_table(path)

    assert (loaded.labels.tolist(), loaded.writers.tolist()) == (labels, writers)


def test_npz_is_exact_and_needs_no_pickle(table, tmp_path):
    save_feature_table(table, tmp_path / "t.npz")

    with np.load(tmp_path / "t.npz") as saved:
        assert sorted(saved) == ["features", "labels", "names", "split", "writers"]
        assert_array_equal(saved["features"], table.rows)
        assert (saved["labels"].tolist(), saved["names"].tolist()) == (LABELS, table.names)


def test_arff_reads_back(table, tmp_path):
    save_feature_table(table, tmp_path / "t.arff")

    rows = arff.loads((tmp_path / "t.arff").read_text(encoding="utf-8"))["data"]

    assert [row[-1] for row in rows] == LABELS
    assert [row[2] for row in rows[:2]] == [None, "Ann B"]


@pytest.mark.skipif(not (WEKA.exists() and shutil.which("java")), reason="Weka is not installed")
def test_weka_opens_the_arff(table, tmp_path):
    save_feature_table(table, tmp_path / "t.arff")
    java = ["java", "-Dfile.encoding=UTF-8", "-cp", WEKA]

    subprocess.run([*java, "weka.filters.AllFilter", "-i", "t.arff", "-o", "u.arff"], cwd=tmp_path)

    rows = arff.loads((tmp_path / "u.arff").read_text(encoding="utf-8"))["data"]
    assert [row[-1] for row in rows] == LABELS
    assert_allclose([row[:2] for row in rows], table.rows, atol=1e-5)


def test_unknown_columns_are_left_out(tmp_path):
    save_feature_table(FeatureTable(np.ones((1, 1)), ["x"], np.array([""])), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == '"x"\n1\n'


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "t.csv").write_text("old")

    with pytest.raises(TypeError):
        save_feature_table(FeatureTable(np.array([[None]]), ["x"]), path)

    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_wrong_suffixes_and_lengths_are_refused(table, tmp_path):
    with pytest.raises(InputError, match="must end in"):
        save_feature_table(table, tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="14 rows but 1 label"):
        FeatureTable(table.rows, table.names, np.array(["a"]))
