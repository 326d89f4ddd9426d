import numpy as np
import pytest

from glyphwise.datasets import Dataset, load_dataset, sample_kind
from glyphwise.errors import InputError


def test_a_set_without_splits_joins_the_training_part(tmp_path, glyphs):
    splits = ["train", "Test", "train"]
    np.savez(tmp_path / "a.npz", images=glyphs[:3], labels=[1, 2, 3], split=splits, writers=[5] * 3)
    np.savez(tmp_path / "b.npz", images=glyphs[:2, :6], labels=["x", "y"])

    training = load_dataset(tmp_path / "a.npz", tmp_path / "b.npz").training_part()

    assert training.labels.tolist() == ["1", "3", "x", "y"]
    assert list(training.sources) == ["a.npz[0]", "a.npz[2]", "b.npz[0]", "b.npz[1]"]
    assert [len(image) for image in training.images] == [8, 8, 6, 6]
    assert training.groups[0] == training.groups[1] and len(set(training.groups)) == 3


def test_validation_stands_in_for_test_but_not_for_training(glyphs):
    dataset = Dataset("set", glyphs[:1], np.array(["a"]), splits=np.array(["validation"]))
    assert len(dataset.test_part()) == 1
    with pytest.raises(InputError, match="no samples marked 'train'"):
        dataset.training_part()


@pytest.mark.parametrize(
    ("labels", "width", "kind"),
    [
        (["क्ष", "1", "é"], 20, "glyphs"),
        (["ka", "nga"] * 3, 20, "glyphs"),
        (["alpha", "beta"], 20, "glyphs"),
        (["2250", "100", "75"], 40, "lines"),
        (["yes", "no"] * 3, 80, "lines"),
    ],
)
def test_sample_kind(labels, width, kind):
    images = np.zeros((len(labels), 20, width), np.uint8)
    assert sample_kind(Dataset("set", images, np.array(labels))) == kind


@pytest.mark.parametrize(
    ("name", "training", "test", "kind"),
    [
        ("glyphs/mnist.npz", 60_000, 10_000, "glyphs"),
        ("glyphs/omniglot_runs.npz", 400, 400, "glyphs"),
        ("lines/cheques", 1_080, 128, "lines"),
        ("lines/hindi", 1_421, 308, "lines"),
        ("photos/digits", 16, 16, "lines"),
    ],
)
def test_public_sets(shared_data, name, training, test, kind):
    dataset = load_dataset(shared_data / name)

    assert (len(dataset.training_part()), len(dataset.test_part())) == (training, test)
    assert (sample_kind(dataset), dataset.skipped) == (kind, ())
