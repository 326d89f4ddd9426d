"""glyphwise beside RapidOCR and Tesseract on photos, and its memory over a long batch.

Run `python benchmarks/readers.py DATA`, where DATA holds photos/. It needs psutil and the peers:

    apt-get install tesseract-ocr
    python -m venv ../rapid && ../rapid/bin/pip install rapidocr onnxruntime
    export RAPIDOCR_PYTHON=../rapid/bin/python

RapidOCR's wheel holds its models. It gets an environment of its own because some of its releases
pull in opencv-python, which overwrites the headless build. A peer that is missing is reported so.
"""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

MODELS = {"digits": "digits", "capitals": "latin", "grids": "digits", "sideways": "digits"}
LONG_BATCH = 1000
ONE_CORE = {"OMP_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1", "OPENCV_FOR_THREADS_NUM": "1"}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--photos", type=int, metavar="N", help="from each folder; 0 skips them")
    parser.add_argument("--pages", type=int, default=LONG_BATCH, metavar="N", help="0 skips memory")
    options = parser.parse_args()
    if options.photos != 0:
        show_readers(compare_readers(options.data, options.photos))
    if options.pages:
        show_memory(measure_memory(options.pages), options.pages)


def show_readers(results: dict) -> None:
    print("Character errors without spaces; in brackets, in the best stretch of each reading.\n")
    print(f"| Reader | {' | '.join(MODELS)} | Time a photo | Against RapidOCR |")
    print("|---" * (len(MODELS) + 3) + "|")
    theirs = results["RapidOCR"].get("seconds_a_photo")
    for name, result in results.items():
        if "not_measured" in result:
            print(f"| {name} | not measured: {result['not_measured']} |")
            continue
        errors = (
            f"{result[each]['cer_no_spaces']:.1%} ({result[each]['cer_best_stretch']:.1%})"
            for each in MODELS
        )
        seconds = result["seconds_a_photo"]
        print(
            f"| {name} ({result['version']}) | {' | '.join(errors)} | {seconds:.2f} s "
            f"| {f'{theirs / seconds:.1f}x' if theirs else ''} |",
            flush=True,
        )


def show_memory(results: dict, pages: int) -> None:
    from measuring import cores

    cores()
    print(f"\n| {pages:,} pages | Time | Most MB in each quarter of the run |\n|---|---|---|")
    for name, (seconds, megabytes) in results.items():
        print(f"| {name} | {seconds:.0f} s | {', '.join(map(str, megabytes))} |")


def compare_readers(data: Path, most: int | None = None) -> dict:
    """Time each reader on one core, from file to text, after one photo has warmed it up.

    The peers are not tuned. Print around a grid is not transcribed, so `cer_best_stretch` scores
    only the stretch of each reading that fits best. benchmarks/grids.py scores the cells.
    """
    from glyphwise.inputs import find_images

    folders = {name: list(map(str, find_images(data / "photos" / name)[:most])) for name in MODELS}
    rapid_python = os.environ.get("RAPIDOCR_PYTHON", sys.executable)
    return {
        "glyphwise": _run(sys.executable, "glyphwise", folders, ONE_CORE),
        "glyphwise, all cores": _run(sys.executable, "glyphwise", folders, {}),
        "RapidOCR": _run(rapid_python, "rapidocr", folders, ONE_CORE),
        "Tesseract": _run(sys.executable, "tesseract", folders, ONE_CORE),
    }


def _run(python: str, reader: str, folders: dict, limits: dict) -> dict:
    done = subprocess.run(
        [python, __file__, "--reader", reader],
        input=json.dumps(folders),
        env=os.environ | limits,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        return {"not_measured": (done.stderr.strip().splitlines() or ["it crashed"])[-1]}
    version, readings = json.loads(done.stdout.splitlines()[-1])
    seconds = sum(seconds for _, seconds in readings.values())
    return {
        "version": version,
        "seconds_a_photo": seconds / sum(map(len, folders.values())),
        **{name: _score(folders[name], readings[name][0]) for name in folders},
    }


def _score(paths: list[str], texts: list[str]) -> dict:
    from rapidfuzz.distance import Levenshtein

    truths = (Path(path).with_suffix(".gt.txt").read_text("utf-8") for path in paths)
    pairs = [["".join(each.split()) for each in pair] for pair in zip(truths, texts, strict=True)]
    characters = sum(len(truth) for truth, _ in pairs)
    return {
        "cer_no_spaces": sum(Levenshtein.distance(*pair) for pair in pairs) / characters,
        "cer_best_stretch": sum(_stretch_distance(*pair) for pair in pairs) / characters,
    }


def _stretch_distance(truth: str, text: str) -> int:
    """Sellers's edit distance, in which the two ends of `text` cost nothing."""
    above = [0] * (len(text) + 1)
    for count, wanted in enumerate(truth, 1):
        row = [count]
        for at, found in enumerate(text):
            row.append(min(above[at] + (wanted != found), above[at + 1] + 1, row[at] + 1))
        above = row
    return min(above)


def _glyphwise():
    from glyphwise import __version__
    from glyphwise.batches import Batch

    def read(paths, folder):
        texts = dict.fromkeys(map(Path, paths), "")
        Batch(
            paths,
            io.BytesIO(),
            model=MODELS[folder],
            on_page=lambda path, page: texts.update({path: page.text}),
        ).run()
        return list(texts.values())

    return __version__, read


def _rapidocr():
    from importlib.metadata import version

    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine = RapidOCR(params=threads)

    def text_of(path):
        """Group its boxes into lines, so that it is not blamed for their order."""
        result, lines = engine(path), []
        found = zip(result.boxes, result.txts, strict=True) if result.txts else []
        for box, text in sorted(found, key=lambda each: each[0][:, 1].mean()):
            x, y = box.mean(axis=0)
            if not lines or y - lines[-1][-1][1] > np.ptp(box[:, 1]) / 2:
                lines.append([])
            lines[-1].append((x, y, text))
        return "".join(text for line in lines for _, _, text in sorted(line))

    return version("rapidocr"), lambda paths, folder: list(map(text_of, paths))


def _tesseract():
    def run(*arguments, given=None):
        command = ["tesseract", *arguments]
        return subprocess.run(command, input=given, capture_output=True, text=True, check=True)

    def read(paths, folder):
        # One process takes the whole list. Mode 6 reads a page as one block of text.
        pages = run("stdin", "stdout", "--psm", "6", given="\n".join(paths) + "\n").stdout
        return pages.split("\f")[: len(paths)]

    return run("--version").stdout.split()[1], read


def _serve(reader: str) -> None:
    """Read the folders on standard input. This runs in the reader's own process."""
    version, read = {"glyphwise": _glyphwise, "rapidocr": _rapidocr, "tesseract": _tesseract}[
        reader
    ]()
    readings = {}
    for folder, paths in json.load(sys.stdin).items():
        if reader == "glyphwise" or not readings:  # Each of its models loads on first use.
            read(paths[:1], folder)
        start = time.perf_counter()
        readings[folder] = read(paths, folder), time.perf_counter() - start
    print(json.dumps([version, readings]))


def measure_memory(pages: int = LONG_BATCH) -> dict:
    """Run the command on a folder of noisy scans and on one PDF of them, on all cores."""
    from PIL import Image

    from glyphwise.document import Document, Page
    from glyphwise.exports import export

    clean = np.asarray(Image.open(Path(__file__).parents[1] / "examples/numbers.png").convert("L"))
    noisy = 30 + 0.75 * clean + np.random.default_rng(0).normal(0, 6, clean.shape)
    with tempfile.TemporaryDirectory() as name:
        folder, book = Path(name, "scans"), Path(name, "book.pdf")
        folder.mkdir()
        Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(
            scan := folder / "0.jpg", quality=90
        )
        for number in range(1, pages):
            shutil.copy(scan, folder / f"{number}.jpg")
        export([Document((Page((), *clean.shape[::-1]),), str(scan))] * pages, book)
        return {
            "A folder of JPEGs to ALTO": _watch(folder, "--format", "alto", "-o", f"{name}/alto/"),
            "One PDF to a searchable PDF": _watch(book, "-o", f"{name}/searchable.pdf"),
        }


def _watch(*arguments) -> tuple[float, list[int]]:
    """Give the most that the command and its workers hold together, in each quarter of its run."""
    import psutil

    command = [sys.executable, "-m", "glyphwise", "read", *map(str, arguments)]
    start, samples = time.perf_counter(), []
    process = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            samples.append(sum(each.memory_info().rss for each in family) / 1e6)
        time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, [round(part.max()) for part in np.array_split(samples, 4)]


if __name__ == "__main__":
    if sys.argv[1:2] == ["--reader"]:
        _serve(sys.argv[2])
    else:
        main()
