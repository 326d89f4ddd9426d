import io
from contextlib import closing

import numpy as np
import pytest
from composing import write
from PIL import Image

pytest.importorskip("httpx2")
pytest.importorskip("fastapi", reason="the workbench extra is not installed")
pytest.importorskip("uvicorn", reason="the workbench extra is not installed")

from fastapi.testclient import TestClient

from glyphwise.workbench.bench import Bench
from glyphwise.workbench.server import create_app


class Visitor:
    """Makes the requests that the page makes, and waits for the jobs that they start."""

    def __init__(self, bench, client):
        self.bench, self.client, self.project = bench, client, bench.project

    def get(self, path, **query):
        return self._answer(self.client.get(f"/api/{path}", params=query)).json()

    def post(self, path, **body):
        return self._answer(self.client.post(f"/api/{path}", json=body)).json()

    def upload(self, content, kind="pages", name="page.png", **query):
        query["name"] = name
        answer = self.client.post(f"/api/uploads/{kind}", params=query, content=content)
        return self._answer(answer).json()

    def download(self, path, **query):
        return self._answer(self.client.get(f"/api/{path}", params=query)).content

    def lines(self, page=1):
        return self.get(f"pages/{page}")["lines"]

    def texts(self, page=1):
        return [line["text"] for line in self.lines(page)]

    def ids(self, line=0, page=1):
        return [glyph["id"] for glyph in self.lines(page)[line]["glyphs"]]

    def faults(self):
        return [job["message"] for job in self.get("jobs") if job["state"] == "failed"]

    def _answer(self, answer):
        self.bench.jobs.wait()
        if answer.is_error:
            raise ValueError(answer.json()["error"])
        return answer


@pytest.fixture
def bench(tmp_path):
    with closing(Bench(tmp_path / "work")) as bench:
        yield bench


@pytest.fixture
def visitor(bench):
    with TestClient(create_app(bench, "token"), base_url="http://127.0.0.1:8765/token") as client:
        yield Visitor(bench, client)


@pytest.fixture(scope="session")
def clear_digits(digits):
    """The eight samples of each digit that are nearest to its mean."""
    images, labels = digits
    chosen = []
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        distances = np.square(images[own] - images[own].mean(axis=0)).sum(axis=(1, 2))
        chosen += own[np.argsort(distances)[:8]].tolist()
    return images[chosen], labels[chosen]


@pytest.fixture(scope="session")
def as_file():
    def as_file(*pages, format="PNG"):
        first, *rest = map(Image.fromarray, pages)
        stream = io.BytesIO()
        first.save(stream, format, **({"save_all": True, "append_images": rest} if rest else {}))
        return stream.getvalue()

    return as_file


@pytest.fixture(scope="session")
def written(clear_digits):
    return lambda text, seed=0: write(text, clear_digits, np.random.default_rng(seed))


@pytest.fixture(scope="session")
def page_of(written, as_file):
    return lambda text, seed=0: as_file(written(text, seed))


@pytest.fixture(scope="session")
def table(written):
    rows = [["20", "47", "36"], ["95", "73", "42"], ["63", "50", "24"]]
    page = np.full((100 + 110 * len(rows), 100 + 240 * len(rows[0])), 255, np.uint8)
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            ink = written(text, row + column)[55:135, 40:]
            page[65 + 110 * row :, 80 + 240 * column :][:80, : ink.shape[1]] = ink
    for offset in range(3):
        page[50 + offset : -45 : 110, 50:-47] = page[50:-47, 50 + offset : -45 : 240] = 0
    return page
