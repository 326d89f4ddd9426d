import numpy as np
import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def blobs():
    """Rows of three classes that overlap, and their labels."""
    targets = np.arange(150) % 3
    rows = np.random.default_rng(0).normal(size=(150, 6)) + 1.5 * np.eye(3, 6)[targets]
    return rows, np.array(list("abc"))[targets]
