"""Servers call from several threads, and from workers that fork after the first call."""

import multiprocessing
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import glyphwise as gw
from glyphwise.inputs import pdf

EXAMPLE = Path(__file__).parents[1] / "examples" / "numbers.png"
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded, use of fork")


def everything(scan, images, labels):
    """Give the answers of every kind of model, and their confidences."""
    models = [gw.GlyphRecognizer(), gw.GlyphRecognizer(features="hog", classifier="svm")]
    figures = [each.fit(images[:200], labels[:200]).predict_proba(images[200:]) for each in models]
    writers = gw.WriterIdentifier().fit(images[:200], labels[:200]).identify(images[200:203])
    lines = [
        line
        for source, model in ((scan, "digits"), (EXAMPLE, "latin"), (EXAMPLE, "devanagari"))
        for line in gw.read(source, model=model).pages[0].lines
    ]
    figures += [[each.probability for each in writers], [line.confidence for line in lines]]
    answers = [each.writer for each in writers] + [line.text for line in lines]
    return answers, np.concatenate(figures, axis=None)


@pytest.fixture(scope="module")
def job(digits, tmp_path_factory):
    scan = tmp_path_factory.mktemp("scan") / "scan.pdf"
    Image.open(EXAMPLE).save(scan)
    return scan, digits[0][:250], digits[1][:250]


@pytest.fixture(scope="module")
def alone(job):
    return everything(*job)


def assert_same(results, alone):
    for answers, figures in results:
        assert answers == alone[0]
        np.testing.assert_allclose(figures, alone[1], atol=1e-3)


def test_threads_give_what_one_caller_gets(job, alone):
    with ThreadPoolExecutor(3) as pool:
        assert_same(pool.map(lambda _: everything(*job), range(3)), alone)


@forks
def test_forked_workers_give_what_their_parent_got(job, alone):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert_same(pool.starmap_async(everything, [job, job]).get(300), alone)


def text_of(scan):
    return gw.read(scan).text


@forks
def test_a_fork_while_another_thread_renders_leaves_the_child_free(job):
    expected, rendering = text_of(job[0]), threading.Event()

    def render():
        with pdf._lock:
            rendering.set()
            time.sleep(0.3)

    threading.Thread(target=render).start()
    rendering.wait()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(text_of, job[:1]).get(120) == expected
