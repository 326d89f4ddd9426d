"""Feed damaged input to every parser of ours, under a cap on memory and time.

Run `python tests/fuzz.py ROUNDS [FIRST_SEED] [TARGET...]`. It prints each round that ends in
anything but a result or one line of a GlyphwiseError, and then exits with 1.
"""

import faulthandler
import gzip
import io
import os
import resource
import sys
import tempfile
import traceback
import warnings
from functools import cache
from pathlib import Path

import conftest  # noqa: F401  It turns on the kernels' bounds checks.
import numpy as np
from model_parts import pack, unpack
from mutations import mutate_tree, mutated_array, mutated_bytes, pick
from PIL import Image

import glyphwise as gw
from glyphwise.evaluation.comparison.study import gather

MEMORY, SECONDS_A_ROUND = 4 << 30, 120  # A round may have to compile kernels.
TESTS = Path(__file__).parent
GLYPHS = np.pad(
    np.random.default_rng(0).integers(0, 256, (4, 4, 4), "u1"), ((0, 0), (1, 1), (1, 1))
)
ROWS = "".join(f"{n % 2},{','.join(map(str, g.flat))}\n" for n, g in enumerate(GLYPHS)).encode()
IDX = np.array([0x803, 4, 6, 6], ">u4").tobytes() + GLYPHS.tobytes()
IDX_LABELS = np.array([0x801, 4], ">u4").tobytes() + bytes([0, 1, 0, 1])
ARFF = "@relation r\n@attribute class {0,1}\n" + "".join(
    f"@attribute pixel{n} numeric\n" for n in range(36)
)
# The first file of each is the one that is damaged. An image named scan.png lies beside them.
LAYOUTS = {
    "idx-images": {"train-images-idx3-ubyte": IDX, "train-labels-idx1-ubyte": IDX_LABELS},
    "idx-labels": {"train-labels-idx1-ubyte": IDX_LABELS, "train-images-idx3-ubyte": IDX},
    "idx-gzip": {"images-ubyte.gz": gzip.compress(IDX, mtime=0), "labels-ubyte": IDX_LABELS},
    "labels": {"labels.csv": b"file,label,writer,split\nscan.png,7,a,train\nscan.png,1,b,test\n"},
    "transcript": {"scan.gt.txt": b"12 34\n56\n"},
    "pixel-csv": {"pixels.csv": ROWS},
    "pixel-arff": {"pixels.arff": f"{ARFF}@data\n".encode() + ROWS + b"{0 1, 9 200}\n"},
    "feature-csv": {"t.csv": b"a;b;writer;class\n1,5;x;p;u\n?;y;q;v\n3%;x;r;u\n(4);y;s;v\n"},
    "page": {
        "scan.xml": b"""<PcGts><Page imageFilename="scan.png" imageWidth="160" imageHeight="60">
<TextRegion><TextLine><Coords points="10,10 90,10 90,30 10,30"/><Word><Glyph>
<Coords points="20,10 30,10 30,30 20,30"/><TextEquiv><Unicode>0</Unicode></TextEquiv></Glyph></Word>
<TextEquiv index="1"><Unicode>007</Unicode></TextEquiv></TextLine></TextRegion></Page></PcGts>"""
    },
    "alto": {
        "scan.xml": b"""<alto><Layout><Page WIDTH="160" HEIGHT="60">
<TextLine HPOS="20" VPOS="20" WIDTH="100" HEIGHT="30"><Shape><Polygon POINTS="20 20 120 20 120 50"/>
</Shape><String CONTENT="7"/><SP/><String CONTENT="1"/></TextLine>
<TextLine HPOS="9" VPOS="5" WIDTH="90" HEIGHT="20"><String CONTENT="2"/></TextLine>
</Page></Layout></alto>"""
    },
}


@cache
def scan():
    return np.array(Image.open(TESTS.parent / "examples/numbers.png").convert("L").reduce(2))[
        :60, :160
    ]


def load(path):
    """Only a file can be a table of features, which `compare` reads too."""
    samples = gather(path) if path.is_file() else gw.load_dataset(path)
    assert len(samples) == len(samples.labels) > 0
    assert all(image.size for image in samples.images)


def layout(name):
    def run(folder, rng):
        for at, (file, content) in enumerate(LAYOUTS[name].items()):
            (folder / file).write_bytes(content if at or not rng else mutated_bytes(content, rng))
        if not name.startswith(("idx", "pixel", "feature")):
            Image.fromarray(scan()).save(folder / "scan.png")
        load(folder / file if name.startswith(("pixel", "feature")) else folder)

    return run


def npz(folder, rng):
    arrays = {"images": GLYPHS, "labels": np.arange(4) % 2, "writers": np.arange(4)}
    arrays["split"] = np.array(["train", "train", "test", "test"])
    if in_arrays := rng and rng.random() < 0.5:
        name = pick(rng, list(arrays))
        arrays[name] = mutated_array(arrays[name], rng)
    np.savez(stream := io.BytesIO(), **arrays)
    content = stream.getvalue()
    (folder / "a.npz").write_bytes(content if in_arrays or not rng else mutated_bytes(content, rng))
    load(folder / "a.npz")


def model(folder, rng):
    files = sorted(TESTS.glob("**/frozen/*.gw"))
    header, arrays = unpack(pick(rng, files) if rng else files[0])
    if rng and rng.random() < 0.5:
        mutate_tree(header, rng)
    elif rng:
        name = pick(rng, list(arrays))
        arrays[name] = np.ascontiguousarray(mutated_array(arrays[name], rng))
    loaded = gw.load(pack(folder / "m.gw", header, arrays))
    if hasattr(loaded, "identify"):
        loaded.identify([scan()])
    else:
        gw.read(scan(), model=loaded)


def pattern(folder, rng):
    text = rb"(\d{1,3}[.,]?)+ ?(?:9|[0-5]{2})*|-?\w+"
    gw.read(scan(), pattern=(mutated_bytes(text, rng) if rng else text).decode(errors="replace"))


def method(folder, rng):
    texts = [b"hog(orientations=4)+lbp(points=4)", b"bagging(svm(C=1, kernel='poly'), n=2)"]
    if rng:
        at = rng.integers(2)
        texts[at] = mutated_bytes(texts[at], rng)
    features, classifier = (text.decode(errors="replace") for text in texts)
    gw.GlyphRecognizer(features=features, classifier=classifier).fit(GLYPHS, [0, 1, 0, 1])


TARGETS = {name: layout(name) for name in LAYOUTS} | {
    target.__name__: target for target in (npz, model, pattern, method)
}


def fault_in(target, seed):
    """Describe what went wrong, if anything. Without a seed the input is whole, and must work."""
    faulthandler.dump_traceback_later(SECONDS_A_ROUND, exit=True)
    with tempfile.TemporaryDirectory() as folder:
        try:
            TARGETS[target](Path(folder), None if seed is None else np.random.default_rng(seed))
        except Exception as error:
            clear = isinstance(error, gw.GlyphwiseError) and "\n" not in str(error)
            if seed is None or not clear:
                last = traceback.extract_tb(error.__traceback__)[-1]
                return f"{error!r:.150} at {Path(last.filename).name}:{last.lineno}"
    return None


def main(rounds, first_seed=0, *targets):
    os.environ["OMP_NUM_THREADS"] = "1"
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    faulthandler.enable()
    warnings.simplefilter("ignore")
    failed = False
    for target in targets or TARGETS:
        for seed in [None, *range(int(first_seed), int(first_seed) + int(rounds))]:
            if fault := fault_in(target, seed):
                failed = True
                print(f"{target}, seed {seed}: {fault}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
