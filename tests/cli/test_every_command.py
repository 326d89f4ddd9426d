"""What people bring, through every command that takes it."""

import io
import json
import pickle
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from batch_inputs import LOCKED_PDF
from PIL import Image, ImageFilter, ImageOps

import glyphwise as gw
from glyphwise.inputs import find_images

EXAMPLE = Path(__file__).parents[2] / "examples" / "numbers.png"
TEXT = EXAMPLE.with_suffix(".gt.txt").read_text()


def huge_png():
    header = b"IHDR" + struct.pack(">II5B", 20_000, 20_000, 8, 0, 0, 0, 0)
    whole = EXAMPLE.read_bytes()
    return whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]


BAD_IMAGES = {
    "cut.png": EXAMPLE.read_bytes()[:2000],
    "empty.jpg": b"",
    "words.jpg": b"no image",
    "locked.pdf": LOCKED_PDF,
    "huge.png": huge_png(),
    "missing.png": None,
}
BAD_DATA = {"empty.csv": b"", "cut.npz": b"PK\3\4", "cut.xlsx": b"PK", "odd.arff": b"@data\n1"}
BAD_DATA |= {"odd.xml": b"<alto>", "one.png": EXAMPLE.read_bytes(), "missing": None}
BAD_MODELS = {"pickle.gw": pickle.dumps({}), "empty.gw": b"", "missing.gw": None}

ON_IMAGES = [
    "read {}",
    "read {} --model devanagari",
    "segment {} --json",
    "writers identify hands.gw {}",
    "writers verify page.png {}",
    "features {} --draw out.png",
]
ON_DATA = [
    "train {} -o out.gw",
    "evaluate digits {}",
    "features {} -o out.csv",
    "compare {} --no-cache",
    "reproduce survey {} --no-cache",
    "writers enroll {} -o out.gw",
    "writers evaluate {}",
]
ON_MODELS = [
    "read page.png --model {}",
    "info {}",
    "evaluate {} set.npz",
    "train set.npz --from {} -o out.gw",
    "writers identify {} page.png",
    "writers enroll set.npz --from {} -o out.gw",
]
WRITING = [
    "read page.png -o {}",
    "read page.png --overlay {}",
    "segment page.png -o {}",
    "train set.npz -o {}",
    "features set.npz -o {}",
    "features page.png --draw {}",
    "compare set.npz --features hog --classifiers knn --no-cache -o {}",
    "writers enroll set.npz -o {}",
    "writers identify hands.gw page.png --report {}",
]


@pytest.fixture(scope="module")
def files(digits, tmp_path_factory):
    folder, writers = tmp_path_factory.mktemp("files"), np.arange(90) % 3
    shutil.copy(EXAMPLE, folder / "page.png")
    np.savez(folder / "set.npz", images=digits[0][:90], labels=digits[1][:90], writers=writers)
    gw.WriterIdentifier().fit(digits[0][:90], writers).save(folder / "hands.gw")
    return folder


@pytest.fixture(autouse=True)
def among_the_files(files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "here"))


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(run, command, name):
    before = contents()

    code, out, err = run(*command.format(name).split())

    (line,) = (line for line in err.splitlines() if line.startswith("glyphwise: "))
    assert code in (1, 2) and name in line, err
    assert contents() == before
    return out


@pytest.mark.parametrize(
    ("command", "bad"),
    [
        pytest.param(command, bad, id=command)
        for commands, bad in ((ON_IMAGES, BAD_IMAGES), (ON_DATA, BAD_DATA), (ON_MODELS, BAD_MODELS))
        for command in commands
    ],
)
def test_a_bad_file_gets_one_line_that_names_it(run, command, bad):
    for name, content in bad.items():
        if content is not None:
            Path(name).write_bytes(content)

        assert assert_refused(run, command, name) == ""


@pytest.mark.parametrize("command", [*ON_MODELS[:1], *ON_MODELS[2:]])
def test_a_model_of_the_other_kind_is_refused(run, command):
    shutil.copy(Path(gw.__file__).parent / "recognition/bundled/digits.gw", "digits.gw")

    assert_refused(run, command, "digits.gw" if "writers" in command else "hands.gw")


@pytest.mark.parametrize("command", WRITING)
def test_no_input_is_overwritten(run, command):
    assert_refused(run, command, "set.npz" if "set.npz" in command else "page.png")


def forms():
    """Give the example's name and bytes in each form that must read as the plain one does."""

    def saved(image, form, **options):
        image.save(stream := io.BytesIO(), form, **options)
        return stream.getvalue()

    pillow_heif.register_heif_opener()
    grey = Image.open(EXAMPLE).convert("L")
    undone = Image.Transpose
    turns = [undone.FLIP_LEFT_RIGHT, undone.ROTATE_180, undone.FLIP_TOP_BOTTOM, undone.TRANSPOSE]
    turns += [undone.ROTATE_90, undone.TRANSVERSE, undone.ROTATE_270]
    for orientation, turn in enumerate(turns, 2):
        (exif := Image.Exif())[0x0112] = orientation
        yield f"exif {orientation}.JPG", saved(grey.transpose(turn), "JPEG", exif=exif, quality=95)
    alpha = Image.merge("LA", (Image.new("L", grey.size), ImageOps.invert(grey)))
    yield "alpha.png", saved(alpha, "PNG")
    yield "12 bits.png", saved(Image.fromarray(16 * np.array(grey, np.uint16)), "PNG")
    yield "white on black.bmp", saved(ImageOps.invert(grey), "BMP")
    paper = grey.filter(ImageFilter.MaxFilter(15)).filter(ImageFilter.MinFilter(15))
    yield "yellow pen.png", saved(Image.merge("RGB", (paper, paper, grey)).quantize(), "PNG")
    yield "1 bit.tif", saved(grey.convert("1", dither=Image.Dither.NONE), "TIFF")
    yield "cmyk.jpg", saved(grey.convert("CMYK"), "JPEG", quality=95)
    yield "पृष्ठ.webp", saved(grey, "WEBP", quality=95)
    yield "phone.heic", saved(grey.convert("RGB"), "HEIF", quality=90)
    yield "scan.pdf", saved(grey, "PDF", quality=95)


@pytest.fixture
def every_form():
    Path("forms").mkdir()
    for name, content in forms():
        Path("forms", name).write_bytes(content)
    return len(list(Path("forms").iterdir()))


def test_every_form_of_image_reads_alike(run, every_form):
    code, out, _ = run("read", "forms")

    assert code == 0
    assert [page.split() for page in out.split("\f")] == [TEXT.split()] * every_form


def test_every_form_of_image_is_laid_out_alike(run, every_form):
    pages = [
        json.loads(line)["pages"][0] for line in run("segment", "forms", "--json")[1].splitlines()
    ]

    assert [[len(line["words"]) for line in page["lines"]] for page in pages] == [
        [2, 3, 3]
    ] * every_form


def test_every_form_of_image_is_by_the_same_hand(run, every_form, digits):
    lines = [np.hstack(255 - digits[0][start : start + 30]) for start in (0, 30)]
    gw.WriterIdentifier().fit([EXAMPLE, *lines], ["ours", "a", "b"]).save("pages.gw")

    out = run("writers", "identify", "pages.gw", "forms", "--json")[1]

    firsts = [json.loads(line)["candidates"][0]["writer"] for line in out.splitlines()]
    assert firsts == ["ours"] * every_form


@pytest.mark.parametrize("command", ["read --format json", "writers identify hands.gw --json"])
def test_every_public_test_image_is_taken(run, shared_data, command):
    code, out, _ = run(*command.split(), shared_data / "formats")

    assert (code, len(out.splitlines())) == (0, len(find_images(shared_data / "formats")))
