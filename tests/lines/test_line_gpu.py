"""Training on a CUDA GPU. Reading never uses one."""

import numpy as np
import pytest
from digit_lines import FROZEN, some_lines, write

import glyphwise as gw
from glyphwise.recognition.lines.bands import Sample, bands
from glyphwise.recognition.lines.training import Settings, train_line_model

torch = pytest.importorskip("torch", reason="the extra `lines` is not installed")
from glyphwise.recognition.lines import learner  # noqa: E402

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch finds no CUDA GPU")


def test_it_learns_on_the_gpu_and_the_saved_model_reads(digits, tmp_path):
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()

    fitted = gw.LineRecognizer(steps=400).fit(*some_lines(digits, 400))
    fitted.save(tmp_path / "mine.gw")

    images, texts = some_lines(digits, 100, seed=1)
    assert torch.cuda.max_memory_allocated() > before + 2e6
    assert fitted.score(images, texts) > 0.75
    assert gw.load(tmp_path / "mine.gw").predict(images) == fitted.predict(images)


def test_its_steps_are_those_of_the_processor(monkeypatch):
    monkeypatch.setattr(learner, "_DROPOUT", 0)
    random = np.random.default_rng(0)
    ink = random.integers(0, 256, (64, 80), np.uint8)
    samples = [Sample(ink, np.array([2, 3, 1]))] * 60
    some = [next(bands(iter(samples), width, random)) for width in (512, 1024, 512) * 4]
    on_gpu = learner.Learner(5, 0)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    on_processor = learner.Learner(5, 0)

    found, expected = (
        [pupil.step(band, 0.05 * n).mean() for n, band in enumerate(some)]
        for pupil in (on_gpu, on_processor)
    )

    assert (on_gpu.device.type, on_processor.device.type) == ("cuda", "cpu")
    assert expected[-1] < 0.85 * expected[0]
    np.testing.assert_allclose(found, expected, rtol=0.1)


def test_fine_tuning_adds_a_character_and_ctrl_c_keeps_it(digits):
    images, texts = some_lines(digits, 80, "0147")
    texts = [text.replace("7", "ठ") for text in texts]

    def interrupt(status):
        if status.share_done > 0.6:
            raise KeyboardInterrupt

    base = gw.load(FROZEN).model_
    model, report = train_line_model(images, texts, Settings(steps=400), base=base, watch=interrupt)

    assert report.stopped
    assert gw.load(model).predict([write(digits, "4707", 7)]) == ["4ठ0ठ"]
