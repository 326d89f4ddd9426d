"""The time of every job through every interface, on a tiny input, a usual one and ten times that.

Run `python benchmarks/scaling.py DATA [JOB...]`, where DATA holds glyphs/*.npz. It prints Markdown.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from measuring import row, table, timed
from PIL import Image

import glyphwise as gw
from glyphwise.exports import export
from glyphwise.exports.sample_sheet import write_sheets
from glyphwise.features import GlyphFeatures

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import composing
import ruling
from serving import served

# Lines on a page, and pages; samples; writers. The first size loads the code, and is not shown.
PAGES = (1, 1), (1, 1), (12, 1), (12, 10)
SAMPLES, WRITERS = (138, 138, 1380, 13_800), (2, 2, 8, 80)


def make_inputs(data):
    """Write the files of each size into a numbered folder."""
    rng = np.random.default_rng(9)
    mnist, dhcd = (gw.load_dataset(data / "glyphs" / f"{name}.npz") for name in ("mnist", "dhcd"))
    test = mnist.test_part()
    digits = test.images, test.labels
    names, counts = np.unique(mnist.writers, return_counts=True)
    for size, (lines, pages) in enumerate(PAGES):
        (folder := Path(str(size))).mkdir()

        def page(lines):
            return composing.write(composing.random_numbers(rng, lines, 5), digits, rng)

        def photo(name, pages, folder=folder):
            first, *more = (
                Image.fromarray(composing.photograph(each, rng, degrees=2, shadow=0.3, noise=3))
                for each in pages
            )
            first.save(folder / name, save_all=True, append_images=more)

        photo("pages.tiff", [page(lines) for _ in range(pages)])
        photo("long.tiff", [page(lines * pages)])
        photo(
            "table.tiff",
            [ruling.table(ruling.random_values(rng, 1 + lines * pages, 6), digits, rng)],
        )
        for name, part in (("glyphs", dhcd.training_part()), ("test", dhcd.test_part())):
            chosen = part.take(rng.permutation(len(part))[: SAMPLES[size]])
            np.savez(folder / f"{name}.npz", images=chosen.images, labels=chosen.labels)
        hands = mnist.take(
            np.flatnonzero(np.isin(mnist.writers, names[counts >= 80][: WRITERS[size]]))
        )
        np.savez(
            folder / "hands.npz", images=hands.images, labels=hands.labels, writers=hands.writers
        )
        (folder / "alphabet").write_text(" ".join(map(str, range(lines * pages + 1))))


def reading(file, model="digits"):
    return (
        lambda: gw.read(file, model=model),
        lambda: f"read {file} --model {model}".split(),
        lambda client: client.post(f"uploads/pages?model={model}", content=Path(file).read_bytes()),
    )


def train():
    glyphs = gw.load_dataset("glyphs.npz")
    gw.GlyphRecognizer().fit(glyphs.images, glyphs.labels).save("glyphs.gw")


def evaluate():
    glyphs = gw.load_dataset("test.npz")
    gw.load("../2/glyphs.gw").score(glyphs.images, glyphs.labels)


def enrol():
    hands = gw.load_dataset("hands.npz")
    gw.WriterIdentifier().fit(hands.images, hands.writers).save("hands.gw")


def identify_in_workbench(client):
    return client.post("uploads/identify", content=Path("pages.tiff").read_bytes())


def enrol_in_workbench(client):
    for writer, file in (("Ana", "../2/pages.tiff"), ("Bo", "../2/long.tiff")):
        finish(
            client, client.post(f"uploads/pages?writer={writer}", content=Path(file).read_bytes())
        )
    finish(client, client.post("enrol"))


def command(text):
    return lambda: text.split()


# Each job has its sizes; then the work in Python, on the command line, and in the workbench with
# what must come before it there.
ON_PAGES, ON_SAMPLES = "1 line; a page of 12; 10 pages", "138; 1,380; 13,800 glyphs"
JOBS = {
    "Read": (ON_PAGES, *reading("pages.tiff")),
    "Read with `latin`": (ON_PAGES, *reading("pages.tiff", "latin")),
    "Read with `devanagari`": (ON_PAGES, *reading("pages.tiff", "devanagari")),
    "Read one page": ("1; 12; 120 lines", *reading("long.tiff")),
    "Read a table": ("2; 13; 121 rows", *reading("table.tiff")),
    "Read to PDF": (
        ON_PAGES,
        lambda: export(gw.read("pages.tiff"), "read.pdf"),
        command("read pages.tiff -o read.pdf"),
    ),
    "Segment": (
        ON_PAGES,
        lambda: gw.segment("pages.tiff"),
        command("segment pages.tiff --json"),
        lambda client: client.post("uploads/pages", content=Path("pages.tiff").read_bytes()),
    ),
    "Train": (ON_SAMPLES, train, command("train glyphs.npz -o glyphs.gw")),
    "Evaluate": (ON_SAMPLES, evaluate, command("evaluate ../2/glyphs.gw test.npz")),
    "Features": (
        ON_SAMPLES,
        lambda: GlyphFeatures("hog+lbp").fit_transform(gw.load_dataset("glyphs.npz").images),
        command("features glyphs.npz -o features.csv"),
    ),
    "Compare two methods": (
        ON_SAMPLES,
        lambda: gw.compare("glyphs.npz", features="hog", classifiers="svm,knn"),
        command("compare glyphs.npz --features hog --classifiers svm,knn --no-cache"),
    ),
    "Enrol": ("2; 8; 80 writers of glyphs", enrol, command("writers enroll hands.npz -o hands.gw")),
    "Identify": (
        ON_PAGES,
        lambda: gw.WriterIdentifier.load("../2/hands.gw").identify(["pages.tiff"]),
        command("writers identify ../2/hands.gw pages.tiff"),
        identify_in_workbench,
        enrol_in_workbench,
    ),
    "Print a sheet": (
        "2; 13; 121 labels",
        lambda: write_sheets(Path("alphabet").read_text(), "sheet.pdf"),
        lambda: ["sheet", Path("alphabet").read_text(), "-o", "sheet.pdf"],
    ),
}


def finish(client, answer):
    """Wait for the jobs that a request began."""
    answer.raise_for_status()
    while (states := {job["state"] for job in client.get("jobs").json()}) & {"waiting", "running"}:
        time.sleep(0.02)
    assert "failed" not in states


def on_the_command_line(arguments):
    run = [sys.executable, "-m", "glyphwise", *arguments()]
    subprocess.run(run, check=True, capture_output=True)


def at_each_size(work):
    seconds = []
    for size in range(len(PAGES)):
        os.chdir(f"../{size}")
        seconds.append(timed(work)[1])
    return "; ".join(f"{each:.2f}" for each in seconds[1:])


def in_the_workbench(request, before=None):
    with tempfile.TemporaryDirectory() as project, served(project) as (_, client):
        if before:
            before(client)
        return at_each_size(lambda: finish(client, request(client)))


if __name__ == "__main__":
    data, wanted = Path(sys.argv[1]).resolve(), sys.argv[2:] or JOBS
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        make_inputs(data)
        os.chdir("0")
        table("Job", "Sizes", "Python, s", "Command line, s", "Workbench, s")
        for name in wanted:
            sizes, in_python, arguments, *web = JOBS[name]
            times = at_each_size(in_python), at_each_size(partial(on_the_command_line, arguments))
            row(name, sizes, *times, in_the_workbench(*web) if web else "")
