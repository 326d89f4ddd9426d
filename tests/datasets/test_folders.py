import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from glyphwise.datasets import (
    Dataset,
    folder_to_label,
    label_to_folder,
    load_dataset,
    sample_kind,
    save_class_folders,
)
from glyphwise.errors import InputError


@pytest.mark.parametrize(
    ("names", "labels", "splits"),
    [
        (["007/2.png", "007/10.png", "NA/1.PNG"], ["007", "007", "NA"], None),
        (["e\u0301/1.png", "s/1.png", "ſ/1.png"], ["é", "s", "ſ"], None),
        (["set/images/a/1.png", "set/images/b/1.png"], ["a", "b"], None),
        (["greek/1/x.png", "latin/1/x.png"], ["greek/1", "latin/1"], None),
        (["car/1.png", "train/1.png"], ["car", "train"], None),
        (["Test/a/1.png", "Train/b/1.png"], ["a", "b"], ["test", "train"]),
        (["x/train/train/a/1.png", "x/val/val/b/1.png"], ["a", "b"], ["train", "validation"]),
        (["a/test/1.png", "b/train/1.png"], ["a", "b"], ["test", "train"]),
    ],
)
def test_class_folders(tmp_path, put, glyphs, names, labels, splits):
    put(*names)
    dataset = load_dataset(tmp_path)

    assert dataset.labels.tolist() == labels
    assert (dataset.splits if splits is None else dataset.splits.tolist()) == splits
    assert list(dataset.sources) == [str(tmp_path / name) for name in names]
    np.testing.assert_array_equal(dataset.images, glyphs[: len(names)])


def test_litter_is_ignored_and_faults_are_named(tmp_path, put, glyphs):
    put("a/1.png", "a/._1.png", "a/.DS_Store", "a/Thumbs.db", "__MACOSX/a/1.png", "stray.png")
    put("b/1.png", "b/notes.txt")
    Image.fromarray(~glyphs[1, :5]).save(tmp_path / "b/2.bmp")
    (tmp_path / "b/3.png").touch()
    (tmp_path / "credits.csv").write_text("file,author\na/1.png,Ann\n")

    dataset = load_dataset(tmp_path)

    assert dataset.labels.tolist() == ["a", "b", "b"]
    np.testing.assert_array_equal(dataset.images[2], ~glyphs[1, :5])
    assert sorted(dataset.skipped) == [
        f"{tmp_path / 'b/3.png'}: is empty",
        f"{tmp_path / 'b/notes.txt'}: is not named like an image",
        f"{tmp_path / 'stray.png'}: is in no class folder",
    ]


def test_transcripts_beside_images(tmp_path, put):
    put("1.png", "2.bin.png", "3.png", "4.png", "5.png", "7.png")
    for name, content in {
        "1": "\ufeff007 cafe\u0301\r\n".encode(),
        "2": b"one\r\n\r\ntwo",
        "3": b"caf\xe9",
        "4": b"\n",
        "6": b"lost",
        "7": b"a\0b",
    }.items():
        (tmp_path / f"{name}.gt.txt").write_bytes(content)

    dataset = load_dataset(tmp_path)

    assert dataset.labels.tolist() == ["007 café", "one\ntwo"]
    assert sample_kind(dataset) == "lines"
    assert sorted(reason[len(str(tmp_path)) + 1 :] for reason in dataset.skipped) == [
        "3.gt.txt: is not UTF-8 text; save it as UTF-8",
        "4.png: has no label",
        "5.png: has no 5.gt.txt beside it",
        "6.gt.txt: has no image",
        "7.png: its label holds a control character",
    ]


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("1.png", ".", "images have no labels"),
        ("1.png", "1.png", "one sample"),
        ("1.png", "2.png", "no such file"),
        ("set.zip", "set.zip", "unpack"),
        ("labels.xls", "labels.xls", "save it as .xlsx"),
        ("notes.txt", ".", "no known form"),
    ],
)
def test_what_is_no_data_set(tmp_path, put, name, source, cause):
    put(name)
    with pytest.raises(InputError, match=cause):
        load_dataset(tmp_path / source)


def test_images_past_memory_are_refused(tmp_path, put, little_memory):
    put(*(f"a/{number}.png" for number in range(12)))
    with pytest.raises(InputError, match="past the limit"):
        load_dataset(tmp_path)


def test_saved_folders_load_again_and_overwrite_nothing(tmp_path, glyphs):
    labels = np.array(["a", "A", "s", "ſ", ".", "/", ",", "con", "test", "क्ष", "007", "^A"])
    splits = np.array(["train", "test"] * 6)
    dataset = Dataset("set", glyphs, labels, splits=splits)

    save_class_folders(dataset, tmp_path / "out")
    with pytest.raises(InputError, match="already exists"):
        save_class_folders(dataset.take([0]), tmp_path / "out")

    loaded = load_dataset(tmp_path / "out")
    assert set(zip(loaded.labels, loaded.splits, map(bytes, loaded.images), strict=True)) == set(
        zip(labels, splits, map(bytes, glyphs), strict=True)
    )


LABELS = st.text("aAsSſßẞıİiIσςΣ^%2F./ e\u0301", min_size=1, max_size=3) | st.text(
    min_size=1, max_size=8
)


@given(st.lists(LABELS, min_size=20))
def test_folder_names_are_reversible_legal_and_apart_on_case_blind_disks(labels):
    labels = list({unicodedata.normalize("NFC", label) for label in labels})
    names = list(map(label_to_folder, labels))
    decomposed = [unicodedata.normalize("NFD", name) for name in names]

    assert list(map(folder_to_label, decomposed)) == labels
    assert len({name.upper().casefold() for name in decomposed}) == len(labels)
    assert not any(set(name) & set('<>:"/\\|?* ') or "." in (name[0], name[-1]) for name in names)
