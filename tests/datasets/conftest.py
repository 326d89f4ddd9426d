import numpy as np
import pytest
from PIL import Image

from glyphwise.datasets import memory


@pytest.fixture(scope="session")
def glyphs():
    """Twelve 8 x 8 images of noise inside a blank border."""
    noise = np.random.default_rng(0).integers(0, 256, (12, 6, 6), np.uint8)
    return np.pad(noise, ((0, 0), (1, 1), (1, 1)))


@pytest.fixture
def put(tmp_path, glyphs):
    """Write the glyphs, in order, under the names given."""

    def write(*names):
        for name, image in zip(names, glyphs, strict=False):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(image).save(tmp_path / name, "PNG")

    return write


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(memory, "budget", lambda: 500)
