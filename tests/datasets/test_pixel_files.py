import gzip
import io
import struct
import zipfile
from urllib.error import URLError

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils import Bunch

from glyphwise.datasets import load_dataset
from glyphwise.errors import InputError

NUMBERS = np.arange(12, dtype=np.uint8) % 10
LABELS = NUMBERS.astype(str).tolist()
PIXELS = [f"pixel{index}" for index in range(64)]


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def npz(**arrays):
    np.savez(stream := io.BytesIO(), **arrays)
    return stream.getvalue()


def text(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\r\n" for row in rows).encode()


def table(images):
    rows = np.column_stack([NUMBERS, images.reshape(12, -1)]).tolist()
    return [["label", *PIXELS], *rows]


def arff(images, sparse=False):
    lines = ["% made up", "@RELATION glyphs", *(f"@attribute {name} real" for name in PIXELS)]
    lines += ["@attribute sign {0,1,2,3,4,5,6,7,8,9}", "@data"]
    for label, *pixels in table(images)[1:]:
        values = [*pixels, label]
        listed = ",".join(f"{place} {value}" for place, value in enumerate(values) if value)
        lines.append(f"{{{listed}}}" if sparse else ",".join(map(str, values)))
    return "\n".join(lines).encode()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def load(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return load_dataset(folder)


def with_notes(rows):
    return [[*rows[0], "notes"], [*rows[1], "faint"], *([*row, None] for row in rows[2:])]


FORMS = {
    "plain.npz": lambda x: npz(images=x, labels=LABELS),
    "flat_floats.npz": lambda x: npz(X=x.reshape(12, -1) / 255, y=NUMBERS.astype(float)),
    "one_hot.npz": lambda x: npz(x=x[..., None], y=np.eye(10)[NUMBERS]),
    "header.csv": lambda x: text(table(x)),
    "packed.csv.gz": lambda x: gzip.compress(text(table(x)), mtime=0),
    "label_first.csv": lambda x: text(table(x)[1:]),
    "label_last.csv": lambda x: text([*row[1:], row[0]] for row in table(x)[1:]),
    "reversed.csv": lambda x: text(row[::-1] for row in table(x)),
    "counted.csv": lambda x: text([range(65), *table(x)[1:]]),
    "indexed.csv": lambda x: text([n or "", *row] for n, row in enumerate(table(x))),
    "notes.csv": lambda x: text(with_notes(table(x))),
    "excel.csv": lambda x: b"\xef\xbb\xbfMine\n\n" + text(table(x / 255), ";").replace(b".", b","),
    "notes.xlsx": lambda x: workbook(with_notes(table(x))),
    "dense.arff": arff,
    "sparse.arff": lambda x: arff(x, sparse=True),
}


@pytest.mark.parametrize("name", FORMS)
def test_forms_agree(tmp_path, glyphs, name):
    dataset = load(tmp_path, {name: FORMS[name](glyphs)})

    assert (dataset.labels.tolist(), dataset.splits, dataset.skipped) == (LABELS, None, ())
    np.testing.assert_array_equal(dataset.images, glyphs, strict=True)


def test_splits_from_array_names_and_file_names(tmp_path, glyphs):
    keras = npz(x_test=glyphs[:2], y_test=NUMBERS[:2], x_train=glyphs, y_train=NUMBERS[:, None])
    tables = {"my_train.csv": text(table(glyphs)), "my_test.csv": text(table(glyphs)[:3])}
    pairs = {
        "train-images-idx3-ubyte.gz": gzip.compress(idx(glyphs)),
        "train-labels-idx1-ubyte.gz": idx(NUMBERS),
        "t10k-images.idx3-ubyte": idx(glyphs[:2]),
        "t10k-labels.idx1-ubyte": idx(NUMBERS[:2]),
    }
    for number, files in enumerate([{"keras.npz": keras}, tables, pairs]):
        (folder := tmp_path / str(number)).mkdir()
        dataset = load(folder, files)

        assert dataset.test_part().labels.tolist() == LABELS[:2]
        np.testing.assert_array_equal(dataset.training_part().images, glyphs)


def test_emnist_is_turned_upright_and_named(tmp_path, glyphs):
    files = {
        "emnist-balanced-test-images-idx3-ubyte": idx(glyphs[:3].transpose(0, 2, 1)),
        "emnist-balanced-test-labels-idx1-ubyte": idx(np.uint8([9, 10, 46])),
    }
    dataset = load(tmp_path, files)
    mapped = load(tmp_path, {"emnist-balanced-mapping.txt": b"9 57\n10 66 98\n46 2325\n"})

    np.testing.assert_array_equal(dataset.images, glyphs[:3])
    assert dataset.labels.tolist() == ["9", "A", "t"]
    assert mapped.labels.tolist() == ["9", "B", "क"]


def test_the_range_is_that_of_the_whole_set(tmp_path, glyphs):
    faint = np.concatenate([glyphs[:11], glyphs[11:] // 32]).astype(int)
    np.testing.assert_array_equal(load(tmp_path, {"a.npz": npz(x=faint, y=LABELS)}).images, faint)
    coarse = load(tmp_path, {"a.npz": npz(x=glyphs // 15 % 17, y=LABELS)})
    assert coarse.images.max() == 255


def test_bad_rows_are_named(tmp_path, glyphs):
    rows = table(glyphs)
    rows[1][0], rows[2][9], rows[3], rows[4][0] = "007", "n/a", rows[3][:30], ""
    dataset = load(tmp_path, {"a.csv": text(rows)})

    assert dataset.labels.tolist() == ["007", *LABELS[4:]]
    assert [reason.partition("a.csv ")[2] for reason in dataset.skipped] == [
        "row 3: a pixel is missing or not a number",
        "row 4: has 30 cells, not 65",
        "row 5: has no label",
    ]


SQUARES = np.full((12, 8, 8), 99, np.uint8)
IMAGES, CLASSES = "images-idx3-ubyte", {"labels-idx1-ubyte": idx(NUMBERS)}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.npz": npz(x=SQUARES, y=NUMBERS.astype(object))}, "pickled"),
        ({"a.npz": npz(x=SQUARES, y=NUMBERS[:5])}, "12 images but 5 labels"),
        ({"a.npz": npz(pictures=SQUARES)}, "it has pictures"),
        ({"a.npz": npz(x=SQUARES, y=NUMBERS)[:500]}, "not a whole .npz"),
        ({"a.csv": text([[0] * 64])}, "none of labels"),
        ({"a.csv": text([[0] * 65])}, "first column or the last"),
        ({"a.csv": text([[0] * 40])}, "not the pixels of a square"),
        ({"a.csv": text([["label", *PIXELS], ["a", *["0", "65.535"] * 32]], ";")}, "thousands"),
        ({"a.arff": b"@relation r\n@attribute"}, "not valid ARFF"),
        ({IMAGES: idx(SQUARES)}, "no labels file"),
        ({IMAGES: idx(SQUARES)[:-1], **CLASSES}, "truncated"),
        ({IMAGES: gzip.compress(idx(SQUARES), mtime=0)[:-12], **CLASSES}, "truncated"),
        ({IMAGES: struct.pack(">4I", 0x803, 10**9, 10**3, 10**3), **CLASSES}, "past the limit"),
    ],
)
def test_refusals(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, files)


def test_npz_past_memory_is_refused_by_its_header(tmp_path):
    header = {"descr": "u1", "fortran_order": False, "shape": (10**12, 28, 28)}
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        for name in ("images.npy", "labels.npy"):
            with archive.open(name, "w") as stream:
                np.lib.format.write_array_header_1_0(stream, header)
    with pytest.raises(InputError, match="past the limit"):
        load_dataset(tmp_path)


@pytest.mark.parametrize("name", ["packed.csv.gz", "notes.xlsx", "sparse.arff"])
def test_tables_past_memory_are_refused(tmp_path, glyphs, little_memory, name):
    with pytest.raises(InputError, match="past the limit"):
        load(tmp_path, {name: FORMS[name](glyphs)})


@pytest.mark.parametrize(
    "name", ["plain.npz", "header.csv", "packed.csv.gz", "notes.xlsx", "sparse.arff", IMAGES]
)
@given(place=st.integers(0, 10**4), removed=st.integers(0, 3), added=st.binary(max_size=3))
def test_damage_gives_a_set_or_one_line(tmp_path_factory, glyphs, name, place, removed, added):
    content = bytearray(FORMS.get(name, idx)(glyphs))
    place %= len(content)
    content[place : place + removed] = added
    files = {name: content} | (CLASSES if name == IMAGES else {})
    try:
        dataset = load(tmp_path_factory.mktemp("damaged"), files)
    except InputError as error:
        assert "damaged" in str(error) and "\n" not in str(error)
    else:
        assert dataset.images.dtype == np.uint8 and all(dataset.labels)


@pytest.mark.parametrize(("name", "key"), [("mnist_784", "name"), (554, "data_id")])
def test_openml(monkeypatch, name, key):
    def fetch(**options):
        assert options[key] == name
        pixels, labels = np.full((70_000, 25), 200), np.full(70_000, "7", object)
        return Bunch(data=pixels, target=labels, details={"name": "mnist_784"})

    monkeypatch.setattr("sklearn.datasets.fetch_openml", fetch)
    test = load_dataset(f"openml:{name}").test_part()

    assert test.images.shape == (10_000, 5, 5)
    assert (test.images[0, 0, 0], test.labels[0]) == (200, "7")


def test_openml_offline(monkeypatch):
    def fetch(**options):
        raise URLError("no route")

    monkeypatch.setattr("sklearn.datasets.fetch_openml", fetch)
    with pytest.raises(InputError, match=r"openml:USPS: cannot be fetched: .*no route"):
        load_dataset("openml:USPS")


def test_files_named_one_by_one_keep_the_splits_of_their_names(tmp_path, glyphs):
    for name, part in (("train", glyphs[:8]), ("test", glyphs[8:])):
        np.savez(tmp_path / f"{name}.npz", images=part, labels=np.arange(len(part)) % 2)

    dataset = load_dataset(tmp_path / "train.npz", tmp_path / "test.npz")

    assert dataset.splits.tolist() == ["train"] * 8 + ["test"] * 4


def test_features_whose_number_is_a_square_are_not_taken_for_pixels(tmp_path, glyphs):
    header = ",".join(["label", *(f"hotspot_{at // 4}_{at % 4}" for at in range(64))])
    rows = np.column_stack([np.arange(12) % 2, glyphs.reshape(12, -1)])
    np.savetxt(tmp_path / "hotspot.csv", rows, "%d", ",", header=header, comments="")

    with pytest.raises(InputError, match="name features, not pixels"):
        load_dataset(tmp_path / "hotspot.csv")
