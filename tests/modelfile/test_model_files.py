import pickle
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import pytest
from model_parts import pack, unpack
from mutations import places

import glyphwise as gw
from glyphwise.modelfile import FORMAT_VERSION, Part, load_part, save_part


@dataclass(frozen=True, eq=False)
class Box(Part, kind="test-box"):
    values: np.ndarray
    names: tuple[str, ...]
    inner: Part | None = None
    scale: float = 1.0


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "small.gw"
    gw.GlyphRecognizer().fit([np.eye(9) * 255, np.eye(9)[::-1] * 255], ["\\", "/"]).save(path)
    return path


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32, np.uint8])
def test_parts_return_exactly_whatever_their_layout(tmp_path, dtype):
    whole = np.arange(12).reshape(3, 4).astype(dtype)
    rough = (np.random.default_rng(0).random((5, 6)) * 100).astype(dtype)[::2, ::-1]
    save_part(Box(whole.T, ("क्ष", "007"), Box(rough, ()), 0.1), tmp_path / "box.gw")

    box = load_part(tmp_path / "box.gw", Box)

    np.testing.assert_array_equal(box.values, whole.T, strict=True)
    np.testing.assert_array_equal(box.inner.values, rough, strict=True)
    assert (box.names, box.scale, box.inner.inner) == (("क्ष", "007"), 0.1, None)


@pytest.mark.parametrize("kept", [0, 5, 200, -1])
def test_a_truncated_model_is_refused(saved, tmp_path, kept):
    (tmp_path / "cut.gw").write_bytes(saved.read_bytes()[:kept])

    with pytest.raises(gw.ModelFileError, match=r"cut\.gw: .*cut short"):
        gw.load(tmp_path / "cut.gw")


def test_a_pickle_is_refused_and_not_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    (tmp_path / "model.gw").write_bytes(pickle.dumps(Touch()))

    with pytest.raises(gw.ModelFileError, match="not a glyphwise model"):
        gw.load(tmp_path / "model.gw")
    assert not (tmp_path / "ran").exists()


def test_a_newer_format_is_named(saved, tmp_path):
    header, arrays = unpack(saved)
    header["format_version"] = FORMAT_VERSION + 1

    with pytest.raises(gw.ModelFileError, match="needs a newer glyphwise"):
        gw.load(pack(tmp_path / "new.gw", header, arrays))


def test_a_missing_model_lists_the_bundled_ones():
    with pytest.raises(gw.ModelFileError, match=r"no such model file.*digits"):
        gw.load("digitz")


def test_every_array_is_checked_for_shape_type_and_nan(saved, tmp_path):
    header, arrays = unpack(saved)
    for name, array in arrays.items():
        faults = [array[None], array.astype(np.int16)]
        if "scorer" in name:
            faults += [array[:-1], np.full_like(array, np.nan)]
        for fault in faults:
            with pytest.raises(gw.ModelFileError, match="damaged"):
                gw.load(pack(tmp_path / "bad.gw", header, {**arrays, name: fault}))


@pytest.mark.parametrize("value", [None, -1, 0, 1e300, "", "linear", [], {}, True], ids=repr)
def test_any_changed_header_is_refused_or_works(saved, tmp_path, value):
    whole, arrays = unpack(saved)
    for *above, key in places(whole):
        parent = header = deepcopy(whole)
        for step in above:
            parent = parent[step]
        parent[key] = value

        try:
            model = gw.load(pack(tmp_path / "changed.gw", header, arrays))
        except gw.ModelFileError as error:
            assert "\n" not in str(error)
        else:
            assert model.predict_proba([np.eye(9) * 255]).sum() == pytest.approx(1), (above, key)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_save_leaves_the_old_file_whole(saved, tmp_path, monkeypatch, failure):
    def fail(_):
        raise failure

    (tmp_path / "mine.gw").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", fail)

    with pytest.raises((KeyboardInterrupt, gw.InputError)):
        gw.load(saved).save(tmp_path / "mine.gw")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
