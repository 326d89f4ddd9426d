"""The line reader: accuracy, learning curve, the bundled model, and speed beside RapidOCR.

Run `python benchmarks/lines.py DATA accuracy|curve|bundled|touching|speed`. The first two train for
half an hour in all; with LINE_MODELS set to a folder, they keep their models there and use them
again. `speed` is in CPU time; for it, set RAPIDOCR_PYTHON as benchmarks/readers.py says.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import photos
from measuring import row, table, timed

import glyphwise as gw
from glyphwise.evaluation.evaluating import evaluate
from glyphwise.evaluation.scores import character_error_rate
from glyphwise.modelfile import save_part
from glyphwise.recognition.lines.training import Settings, train_line_model
from glyphwise.recognition.loading import as_model

SETS = ("cheques", "hindi", "french")
# A minute for every 80 lines, so that each size gets as many passes. The rest take the default.
MINUTES = {("french", 100): 1.25, ("french", 300): 3.75, ("french", None): 12.5}
# Only its recogniser, on one line at a time, which is its fastest way on a processor.
RAPIDOCR = """
import os, sys, time, numpy as np
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from rapidocr import RapidOCR
threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
engine = RapidOCR(params=threads)
images = [np.dstack([grey] * 3) for grey in np.load(sys.argv[1]).values()]
engine(images[0], use_det=False, use_cls=False)
start = time.process_time()
for image in images:
    engine(image, use_det=False, use_cls=False)
print(time.process_time() - start)
"""


def trained(data, name, size=None):
    """Train on a training split, or on so many of its lines."""
    kept = os.environ.get("LINE_MODELS")
    path = Path(kept or ".", f"{name}-{size or 'all'}.gw")
    if kept and path.exists():
        return gw.load(path)
    lines = gw.load_dataset(data / "lines" / name).training_part()
    if size:
        lines = lines.take(np.random.default_rng(0).permutation(len(lines))[:size])
    settings = Settings(MINUTES.get((name, size)))
    model, report = train_line_model(
        lines.images, lines.labels, settings, groups=lines.groups, name=name
    )
    print(f"{name}: {report.estimate}; {report.suspects}", file=sys.stderr)
    if kept:
        save_part(model, path)
    return gw.load(model)


def scored(data, name, size=None):
    model, test = trained(data, name, size), gw.load_dataset(data / "lines" / name).test_part()
    cer = character_error_rate(test.labels, model.predict(test.images))
    exact, card = model.score(test.images, test.labels), model.model_.card
    return model, (f"{card.n_samples:,}", f"{card.minutes:.1f}", f"{cer:.1%}", f"{exact:.1%}")


def accuracy(data):
    table("Data", "Lines", "Minutes", "CER", "Exact", "CER by `read`", "Exact by `read`")
    for name in SETS:
        model, cells = scored(data, name)
        read = evaluate(model, gw.load_dataset(data / "lines" / name))
        row(name, *cells, f"{read.cer:.1%}", f"{read.accuracy:.1%}")


def curve(data):
    table("Lines of french", "Minutes", "CER", "Exact")
    for size in (100, 300, None):
        row(*scored(data, "french", size)[1])


def bundled(data):
    table("Data", "Images", "CER without spaces", "Exact")
    folders = (f"photos/devanagari-{kind}" for kind in ("words", "digits", "pages"))
    for name in ("lines/hindi", *folders):
        result = evaluate("devanagari", gw.load_dataset(data / name, kind="lines"))
        row(name, result.n, f"{result.cer_no_spaces:.1%}", f"{result.accuracy:.1%}")


def touching(data):
    """The strings are those of benchmarks/photos.py."""
    model = as_model("digits")
    readers = replace(model, judge=replace(model.judge, reader=None)), model
    sets = {name: pages for name, _, pages in photos.composed(data / "glyphs", "test")}
    cheques = gw.load_dataset(data / "lines" / "cheques").test_part()
    trials = {
        "Five digits that touch": zip(*sets["Five digits that touch"], strict=True),
        "cheques": (cheques.images, cheques.labels),
    }
    table("Data", "CER by the glyph search alone", "Exact", "CER with the line model", "Exact")
    for name, (images, texts) in trials.items():
        cells = []
        for reader in readers:
            # Transcripts of cheques leave out every mark.
            found = ["".join(filter(str.isdigit, gw.read(each, reader).text)) for each in images]
            exact = np.mean(np.equal(found, texts))
            cells += [f"{character_error_rate(texts, found):.1%}", f"{exact:.1%}"]
        row(name, *cells)


def speed(data):
    table("Data", "Lines a second", "RapidOCR", "Ratio")
    python = os.environ.get("RAPIDOCR_PYTHON", sys.executable)
    for name in SETS:
        model = trained(data, name)
        images = gw.load_dataset(data / "lines" / name).test_part().images[:100]
        _, ours = timed(model.predict, images, repeats=3, clock=time.process_time)
        with tempfile.TemporaryDirectory() as folder:
            np.savez(file := Path(folder, "lines.npz"), *images)
            peer = subprocess.run(
                [python, "-c", RAPIDOCR, file], stdout=subprocess.PIPE, check=True
            )
        theirs = float(peer.stdout.split()[-1])
        row(
            name,
            *(f"{len(images) / each:,.0f}" for each in (ours, theirs)),
            f"{theirs / ours:.1f}x",
        )


if __name__ == "__main__":
    runs = {run.__name__: run for run in (accuracy, curve, bundled, touching, speed)}
    runs[sys.argv[2]](Path(sys.argv[1]))
