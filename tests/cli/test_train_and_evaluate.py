import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

EXAMPLE = Path(__file__).parents[2] / "examples" / "numbers.png"
NAMES = {"0": "क्ष", "1": "007", "4": "NA"}


def add_samples(folder, digits, start, stop, names=NAMES):
    for digit, name in names.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for index in np.flatnonzero(digits[1] == digit)[start:stop]:
            Image.fromarray(255 - digits[0][index]).save(folder / name / f"{index}.png")
    return folder


@pytest.fixture
def trained(run, digits, tmp_path):
    samples = add_samples(tmp_path / "my samples", digits, 0, 3)
    (samples / "NA" / "broken.png").write_bytes(b"no image")
    return samples, tmp_path / "mine.gw", run("train", samples, "-o", tmp_path / "mine.gw")


def test_training_reports_its_data_and_the_card_repeats_it(run, trained):
    samples, model, (code, out, err) = trained
    card = json.loads(run("info", model, "--json")[1])

    assert code == 0
    assert "9 glyphs of 3 classes" in out and "on 9 held-out samples" in out
    assert "broken.png" in err
    assert (card["labels"], card["data"]) == (["007", "NA", "क्ष"], "my samples")
    assert "9 samples of my samples" in run("info", model)[1]
    assert str(samples.parent).encode() not in model.read_bytes()


def test_evaluation_leaves_out_what_was_trained_on(run, trained, digits):
    samples, model, _ = trained
    refusal = run("evaluate", model, samples)
    code, out, err = run("evaluate", model, add_samples(samples, digits, 3, 23), "--json")

    result = json.loads(out)
    assert refusal[0] == 1 and "trained on every one" in refusal[2]
    assert (code, result["n"], result["left_out"]) == (0, 60, 9) and "Left out 9" in err
    assert result["accuracy"] > 0.9 and result["cer"] == result["cer_no_spaces"] < 0.1


def test_a_split_is_kept_and_named(run, digits, tmp_path):
    add_samples(tmp_path / "set" / "train", digits, 0, 2)
    add_samples(tmp_path / "set" / "test", digits, 2, 7)

    training = run("train", tmp_path / "set", "-o", tmp_path / "m.gw")
    testing = run("evaluate", tmp_path / "m.gw", tmp_path / "set")

    assert "6 glyphs of 3 classes from the training part" in training[1]
    assert "15 glyphs from the test part" in testing[2]


def test_from_adds_a_class_and_never_overwrites_an_input(run, trained, digits, tmp_path):
    samples, model, _ = trained
    more, before = add_samples(tmp_path / "more", digits, 0, 2, {"3": "three"}), model.read_bytes()

    assert run("train", more, "--from", model, "-o", model)[0] == 2
    assert run("train", samples, "-o", next(samples.glob("007/*.png")))[0] == 2
    assert run("train", more, "--from", model, "-o", tmp_path / "both.gw")[0] == 0
    assert "4: 007 NA three क्ष" in run("info", tmp_path / "both.gw")[1]
    assert model.read_bytes() == before


def test_a_named_method_reads_a_page(run, digits, tmp_path):
    np.savez(tmp_path / "digits.npz", images=digits[0][:2000], labels=digits[1][:2000])
    method = "--features", "hog+lbp", "--classifier", "svm"

    run("train", tmp_path / "digits.npz", *method, "-o", tmp_path / "m.gw")
    code, out, _ = run("evaluate", tmp_path / "m.gw", EXAMPLE.parent, "--json")

    assert code == 0 and json.loads(out)["cer_no_spaces"] < 0.1


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["train", "missing", "-o", "m.gw"], 1, "missing: no such file"),
        (["train", "missing", "-o", "nowhere/m.gw"], 2, "does not exist"),
        (["train", "missing", "-o", "m.gw", "--features", "hogg"], 2, "did you mean 'hog'"),
        (["train", "missing", "-o", "m.gw", "--classifier", "svm("], 2, "cannot read"),
        (["train", EXAMPLE.parent, "-o", "m.gw", "--tune"], 2, "--tune is for glyphs"),
        (["info", EXAMPLE], 1, "not a glyphwise model"),
    ],
)
def test_a_fault_is_one_line(run, tmp_path, monkeypatch, arguments, code, cause):
    monkeypatch.chdir(tmp_path)

    result = run(*arguments)

    assert result[0] == code and cause in result[2] and result[2].count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_info_lists_models_and_methods(run):
    assert {"digits", "hog", "deslant", "svm", "bagging"} <= set(run("info")[1].split())


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [(["--help"], {"numpy", "rich"}), (["read", EXAMPLE], {"sklearn", "torch", "matplotlib"})],
)
def test_start_up_imports_nothing_heavy(arguments, heavy):
    command = [sys.executable, "-X", "importtime", "-m", "glyphwise", *arguments]

    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr

    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported and not imported & heavy


def test_training_replaces_a_recogniser_and_nothing_else(run, trained, tmp_path):
    samples, model, _ = trained
    writers = (Path(__file__).parents[1] / "writers" / "frozen" / "1-writers.gw").read_bytes()

    for name, content in (("hands.gw", writers), ("more.npz", b"PK my only copy")):
        (tmp_path / name).write_bytes(content)
        code, _, err = run("train", samples, "-o", tmp_path / name)
        assert (code, (tmp_path / name).read_bytes()) == (2, content)
        assert "will not be overwritten" in " ".join(err.split())
    assert run("train", samples, "--classifier", "knn(k=1)", "-o", model)[0] == 0
