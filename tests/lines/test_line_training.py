import json
from itertools import islice

import numpy as np
import pytest
from digit_lines import FROZEN, as_page, small_layers, some_lines, write
from PIL import Image

import glyphwise as gw
from glyphwise.datasets import Dataset
from glyphwise.exports.lettering import _OWN_FONT
from glyphwise.features.frames import line_planes
from glyphwise.recognition.lines import schedule, training
from glyphwise.recognition.lines.alphabet import Alphabet
from glyphwise.recognition.lines.bands import Sample, bands
from glyphwise.recognition.lines.composing import Composer
from glyphwise.recognition.lines.slots import find_slots
from glyphwise.recognition.lines.training import Settings, train_line_model
from glyphwise.recognition.loading import as_line_model

torch = pytest.importorskip("torch", reason="the extra `lines` is not installed")
from glyphwise.recognition.lines import learner  # noqa: E402

FULL_SIZE = learner._LAYERS


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(learner, "_LAYERS", small_layers())
    monkeypatch.setattr(schedule, "_BAND", 2048)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


@pytest.fixture
def folder(digits, tmp_path):
    for number, (image, text) in enumerate(zip(*some_lines(digits, 30, seed=5), strict=True)):
        Image.fromarray(image).save(tmp_path / f"{number}.png")
        (tmp_path / f"{number}.gt.txt").write_text(text)
    return tmp_path


def test_it_learns_from_nothing_and_survives_saving(digits, tmp_path):
    fitted = gw.LineRecognizer(steps=200).fit(*some_lines(digits, 200, "014"))
    fitted.save(tmp_path / "mine.gw")
    images, texts = some_lines(digits, 40, "014", seed=1)

    assert fitted.score(images, texts) > 0.8
    assert fitted.report_.estimate.cer < 0.1
    assert gw.load(tmp_path / "mine.gw").predict(images) == fitted.predict(images)


def test_fine_tuning_adds_a_character_and_names_a_wrong_transcript(digits):
    images, texts = some_lines(digits, 80, "0147")
    texts = [text.replace("7", "ठ") for text in texts]
    images[:2], texts[:2] = [write(digits, "4104"), write(digits, "0410")], ["001", "141"]

    fitted = gw.LineRecognizer(steps=150).fit(images, texts, base=FROZEN)

    assert fitted.predict([write(digits, "4707", 7)]) == ["4ठ0ठ"]
    assert fitted.model_.labels[:10] == tuple("0123456789")
    assert set() < {suspect.position for suspect in fitted.report_.suspects} <= {0, 1}


def test_arrays_compute_what_pytorch_does(monkeypatch):
    monkeypatch.setattr(learner, "_LAYERS", FULL_SIZE)
    monkeypatch.setattr(learner, "_DROPOUT", 0)
    random = np.random.default_rng(0)
    ink = random.integers(0, 256, (64, 80), np.uint8)
    pupil = learner.Learner(5, 0)
    band = next(bands(iter([Sample(ink, np.array([2, 3, 1]))] * 20), 512, random))
    for _ in range(3):
        pupil.step(band, 1)
    planes = line_planes(np.pad(ink[8:-8], ((0, 0), (24, 24))).astype(np.float32) / 255)

    pupil._all.eval()
    expected = pupil._scores(torch.from_numpy(planes).to(pupil.device)).log_softmax(1)

    np.testing.assert_allclose(np.log(pupil.network()(ink)), expected.detach().cpu(), atol=0.02)


def test_the_same_steps_and_seed_give_the_same_model(digits):
    lines = some_lines(digits, 12)

    first, second, other = (
        gw.LineRecognizer(steps=3, random_state=seed).fit(*lines).model_.network.layers[0].weights
        for seed in (0, 0, 1)
    )

    assert np.array_equal(first, second) and not np.array_equal(first, other)


def test_ctrl_c_keeps_the_best_weights(digits, monkeypatch):
    monkeypatch.setattr(learner, "_MATRIX_RATE", 5.0)  # This wrecks the model.
    images, texts = some_lines(digits, 100)

    def interrupt(status):
        if status.share_done > 0.015:
            raise KeyboardInterrupt

    base = as_line_model(FROZEN)
    model, report = train_line_model(
        images, texts, Settings(steps=1000), base=base, watch=interrupt
    )

    assert report.stopped and gw.load(model).score(images[:30], texts[:30]) > 0.8


def test_pages_are_cut_into_the_lines_of_their_transcripts(digits):
    page = as_page([write(digits, text) for text in ("407 26", "5520", "60324")])
    images = [page, page, write(digits, "12"), page[:30]]

    fitted = gw.LineRecognizer(steps=1).fit(images, ["407 26\n5520\n60324", "407\n5", " ", "3"])

    assert fitted.model_.card.n_samples == 3
    assert fitted.report_.skipped == (
        (1, "its transcript has 2 lines, but 3 were found"),
        (2, "has no text"),
        (3, "has no ink"),
    )


@pytest.mark.parametrize(("has_font", "has_glyphs"), [(True, False), (False, True), (True, True)])
def test_composed_lines_say_what_their_texts_say(digits, has_font, has_glyphs):
    glyphs = Dataset("digits", *(part[:200] for part in digits)) if has_glyphs else None
    random, model = np.random.default_rng(0), as_line_model(FROZEN)
    composer = Composer(["407 263 58 ठ"], [_OWN_FONT] * has_font, glyphs, random)
    alphabet = Alphabet(model.labels, spaced=False)

    right = [
        alphabet.spell(find_slots(model.network(ink))[0]).replace(" ", "") == text.replace(" ", "")
        for ink, text in islice(composer, 20)
    ]

    assert composer.characters == set("40726358") and np.mean(right) >= 0.5


def test_train_evaluate_info_and_read(run, folder, tmp_path_factory):
    output, text = (tmp_path_factory.mktemp("out") / name for name in ("m.gw", "text.txt"))
    text.write_text("12 x34")
    more = "--from", FROZEN, "--font", _OWN_FONT, "--text", text

    code, out, _ = run("train", folder, "-o", output, "--minutes", 0.003, *more)

    assert code == 0 and "30 transcribed lines" in out and "held-out lines" in out
    assert json.loads(run("info", output, "--json")[1])["labels"] == [*"0123456789x"]
    assert "trained on every one" in run("evaluate", output, folder)[2]
    assert json.loads(run("evaluate", FROZEN, folder, "--json")[1])["cer"] < 0.1
    assert "<alto" in run("read", folder / "0.png", "--model", output, "--format", "alto")[1]


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--minutes", "0"], 2, "above 0"),
        (["--minutes", "nan"], 2, "above 0"),
        (["--features", "hog"], 2, "--features is for glyphs"),
        (["--from", "digits"], 2, "cannot be taught lines"),
        (["--from", FROZEN, "--kind", "glyphs"], 2, "cannot be taught single glyphs"),
        (["--font", FROZEN], 1, "no TrueType"),
        (["--text", "missing.txt"], 2, "missing.txt"),
    ],
)
def test_a_fault_is_one_line(run, folder, arguments, code, cause):
    result = run("train", folder, "-o", folder / "m.gw", *arguments)

    assert result[0] == code and cause in result[2] and result[2].count("\n") == 1


def test_without_pytorch_it_says_what_to_install(run, folder, monkeypatch):
    monkeypatch.setattr(training, "find_spec", lambda name: None)

    code, _, error = run("train", folder, "-o", folder / "m.gw")

    assert code == 1 and "glyphwise[lines]" in error
