import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from digit_lines import FROZEN, SIDE, as_page, some_lines, write
from PIL import Image

import glyphwise as gw
from glyphwise.evaluation.evaluating import evaluate
from glyphwise.modelfile import load_part, save_part
from glyphwise.recognition.lines import onnx_graph
from glyphwise.recognition.lines.model import LineModel


@pytest.fixture(scope="module")
def model():
    return load_part(FROZEN, LineModel)


def test_the_frozen_model_reads_new_lines(digits):
    recognizer = gw.load(FROZEN)

    assert isinstance(recognizer, gw.LineRecognizer)
    assert recognizer.score(*some_lines(digits, 60)) >= 0.85


def test_polarity_size_and_contrast_make_no_difference(digits):
    line = write(digits, "407 261")
    large = np.array(Image.fromarray(line).resize((6 * line.shape[1], 6 * len(line))))

    assert gw.load(FROZEN).predict([line, 255 - line, large, line // 4 + 150]) == ["407 261"] * 4


@pytest.mark.parametrize("shape", [(1, 1), (40, 300), (300, 2)])
def test_blank_paper_is_no_text(shape):
    blank = np.full(shape, 240, np.uint8)

    assert gw.load(FROZEN).predict([blank]) == [""]
    assert gw.read(blank, FROZEN).text == ""


@pytest.mark.parametrize("quarters", [0, 1])
def test_a_page_is_read_line_by_line_any_way_up(digits, model, quarters):
    texts = ["407 2634", "5520 374", "6032 47"]
    page = np.rot90(as_page([write(digits, text) for text in texts]), quarters)

    assert gw.read(page, model).text.split("\n") == texts


@pytest.mark.parametrize("margin", [0, 40])
def test_each_box_holds_its_own_digit(digits, model, margin):
    line = write(digits, "40726")

    (found,) = gw.read(as_page([line]) if margin else line, model).pages[0].lines

    middles = [((g.box.x0 + g.box.x1) / 2 - 4 - margin) / SIDE for g in found.glyphs]
    assert middles == pytest.approx([0.5, 1.5, 2.5, 3.5, 4.5], abs=0.35)
    assert all(margin <= g.box.y0 < g.box.y1 - 12 <= margin + SIDE for g in found.glyphs)


def test_wrong_readings_are_less_sure_than_right_ones(digits, model):
    images, texts = some_lines(digits, 50, seed=1)
    images = [np.where(np.arange(len(i))[:, None] > 21, 255, i).astype(np.uint8) for i in images]
    lines = [gw.read(image, model).pages[0].lines[0] for image in images]
    sure = np.array([line.confidence for line in lines])
    right = np.array([line.text for line in lines]) == texts

    assert sure[~right].mean() < sure[right].mean() - 0.08


def test_ink_in_which_nothing_is_read_is_doubted(digits, model):
    *layers, last = model.network.layers
    mute = replace(last, weights=0 * last.weights, bias=np.float32([30] + [0] * 11))
    silent = replace(model, network=replace(model.network, layers=(*layers, mute)))

    (page,) = gw.read(as_page([write(digits, "40726")]), silent).pages

    assert not page.lines and len(page.unread) == 1


def test_the_bundled_model_reads_photos(shared_data):
    photos = gw.load_dataset(shared_data / "photos" / "devanagari-words", kind="lines")

    assert evaluate("devanagari", photos.take(slice(8))).cer_no_spaces < 0.2


def test_opencv_scores_as_onnx_runtime_does(model, monkeypatch):
    if not onnx_graph.find_spec("onnxruntime"):
        pytest.skip("onnxruntime is not installed")
    usual = onnx_graph.scorer_of(model.network.layers)
    monkeypatch.setattr(onnx_graph, "find_spec", lambda name: None)
    other = onnx_graph._built.__wrapped__(model.network.layers)

    for width in (90, 26, 400):
        planes = np.random.default_rng(0).random((1, 8, 12, width), np.float32)
        np.testing.assert_allclose(other(planes), usual(planes), atol=1e-3)


def test_threads_that_start_together_share_one_scorer(model, monkeypatch):
    graph_of, layers = onnx_graph._model, model.network.layers
    monkeypatch.setattr(onnx_graph, "_model", lambda parts: time.sleep(0.05) or graph_of(parts))
    onnx_graph._built.cache_clear()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(onnx_graph.scorer_of, [layers] * 4))) == 1


def test_without_spaces_in_its_transcripts_a_gap_parts_words_but_not_a_number(digits, model):
    line, numbers = write(digits, "407  261"), replace(model, spaced=False)

    assert gw.load(numbers).predict([line]) == ["407261"]
    assert gw.load(replace(numbers, labels=tuple("abcdefghij"))).predict([line]) == ["eah cgb"]


def test_constraints_choose_among_readings(digits, model):
    four, nine = (write(digits, f"20{last}", 3).astype(float) for last in "49")
    blend = ((four + nine) / 2).astype(np.uint8)

    for last in "49":
        assert gw.read(blend, model, alphabet=f"20{last}").text == f"20{last}"
        assert gw.read(blend, model, pattern=rf"\d\d{last}").text == f"20{last}"
        assert gw.read(blend, model, lexicon=[f"20{last}", "777"]).text == f"20{last}"


def test_right_to_left_text_is_given_in_logical_order(digits, model):
    hebrew = replace(model, labels=tuple("אבגדהוזחטי"))
    line = write(digits, "407 261")

    assert gw.read(line, hebrew).text == gw.load(hebrew).predict([line])[0] == "בזג חאה"
    assert not gw.read(line, hebrew, lexicon=["בזג", "חאה"]).pages[0].lines[0].doubtful


def test_signs_join_their_letters_in_nfc(digits, model):
    labels = ["क", "ख", "्", "ग", "e", "घ", "ि", "\u0301", "च", "छ"]
    line = write(digits, "0236 47")

    document = gw.read(line, replace(model, labels=tuple(labels)), alphabet="क् गि e \u0301")

    assert [glyph.text for glyph in document.pages[0].lines[0].glyphs] == ["क्गि", "é"]


def test_reading_needs_no_torch_and_leaves_no_telemetry(digits, tmp_path):
    Image.fromarray(write(digits, "407")).save(tmp_path / "line.png")
    code = (
        "import sys, glyphwise as gw; print(gw.read(*sys.argv[1:]).text, "
        "{'torch', 'sklearn'} & set(sys.modules))"
    )

    # ONNX Runtime would keep an identifier in the user's cache.
    home = {**os.environ, "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    home.pop("ORT_DISABLE_TELEMETRY", None)

    done = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "line.png", FROZEN],
        capture_output=True,
        text=True,
        env=home,
    )

    assert done.stdout == "407 set()\n"
    assert [path.name for path in tmp_path.iterdir()] == ["line.png"]


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("labels", lambda labels: labels[1:]),
        ("labels", lambda labels: ("ab", *labels[1:])),
        ("seen", np.float32),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, field, change):
    damaged = load_part(FROZEN, LineModel)
    object.__setattr__(damaged, field, change(getattr(damaged, field)))
    save_part(damaged, tmp_path / "damaged.gw")

    with pytest.raises(gw.ModelFileError, match="damaged model"):
        gw.load(tmp_path / "damaged.gw")
