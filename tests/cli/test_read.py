import csv
import errno
import io
import json
import os
import signal
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import openpyxl
import pillow_heif
import pypdfium2 as pdfium
import pytest
from batch_inputs import LOCKED_PDF, drawn, save
from digit_lines import FROZEN
from lxml import etree
from PIL import Image

from glyphwise.cli import main
from glyphwise.exports import FORMATS
from glyphwise.inputs import limits

COMMAND = [sys.executable, "-m", "glyphwise", "read"]


@pytest.fixture
def read(tmp_path, monkeypatch, capsysbinary):
    """Run the command in an empty folder: give its exit code, output and lines of complaint."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["read", *map(str, arguments)])
        out, err = capsysbinary.readouterr()
        told = [line for line in err.decode().splitlines() if not line.startswith("Compiling")]
        return stop.value.code, out, told

    return run


@pytest.fixture
def photo(read):
    return save(Path("a.png"), "27")


@pytest.mark.parametrize(
    "name", ["a.png", "a.JPG", "a.bmp", "a.tif", "a.webp", "a.heic", "a.pdf", "अंक सूची.png"]
)
def test_each_kind_of_file_is_read_alone_and_in_a_folder(read, name):
    if name.endswith(".heic"):
        pillow_heif.from_pillow(drawn("27")).save(name)
    else:
        save(Path(name), "27")

    assert read(name)[:2] == read(".")[:2] == (0, b"27\n")


@pytest.mark.parametrize("name", ["a.tif", "a.pdf"])
def test_three_pages_are_parted_by_form_feeds(read, name):
    assert read(save(Path(name), "27", "", "72"))[:2] == (0, b"27\n\f\f72\n")


def test_bad_files_get_a_line_each_and_the_rest_are_read(read, photo):
    causes = {
        "cut.png": (photo.read_bytes()[:300], "truncated"),
        "cut.pdf": (save(Path("whole.pdf"), "27").read_bytes()[:300], "truncated"),
        "empty.jpg": (b"", "is empty"),
        "words.png": (b"not a picture", "not an image"),
        "locked.pdf": (LOCKED_PDF, "password"),
    }
    for name, (content, _) in causes.items():
        Path(name).write_bytes(content)

    code, out, told = read(photo, *causes, "gone.png", photo)

    faults = [line for line in told if not line.startswith("check")]
    assert (code, out, faults.pop()) == (1, b"27\n\f27\n", "glyphwise: gone.png: no such file")
    for fault, (name, (_, cause)) in zip(faults, causes.items(), strict=True):
        assert fault.startswith(f"glyphwise: {name}: ")
        assert cause in fault


def test_files_past_the_limits_are_refused_from_their_headers(read, photo, monkeypatch):
    header = b"IHDR" + struct.pack(">II", 20_000, 20_000) + photo.read_bytes()[24:29]
    crc = struct.pack(">I", zlib.crc32(header))
    Path("huge.png").write_bytes(photo.read_bytes()[:12] + header + crc + photo.read_bytes()[33:])
    monkeypatch.setattr(limits, "MAX_PAGES", 2)

    code, out, told = read("huge.png", *(save(Path(n), "2", "2", "2") for n in ("b.pdf", "b.tif")))

    assert (code, out, len(told)) == (1, b"", 3)
    assert "300 megapixels" in told[0]
    assert all("limit of 2 pages" in line for line in told[1:])


def text_in(form, content):
    if form == "xlsx":
        return str(openpyxl.load_workbook(io.BytesIO(content)).active["A1"].value)
    if form == "pdf":
        return pdfium.PdfDocument(content)[0].get_textpage().get_text_range()
    if form == "json":
        return json.loads(content)["pages"][0]["lines"][0]["text"]
    if form in ("text", "csv"):
        return content.decode().split(",")[0].strip()
    words = (
        "//*[@class='ocrx_word']/text() | //@CONTENT | //*[local-name()='Word']/*[last()]/*/text()"
    )
    return etree.fromstring(content).xpath(words)[0]


@pytest.mark.parametrize("form", FORMATS)
def test_each_format_goes_to_a_pipe_a_file_and_a_folder(read, photo, form):
    suffix = FORMATS[form].suffixes[0]

    assert read(photo, "-o", f"one{suffix}")[:2] == (0, b"")
    assert read(photo, "-o", "out/", "--format", form)[:2] == (0, b"")

    assert text_in(form, read(photo, "--format", form)[1]) == "27"
    assert text_in(form, Path(f"one{suffix}").read_bytes()) == "27"
    assert text_in(form, Path(f"out/a.png{suffix}").read_bytes()) == "27"


def test_file_names_stay_text_in_a_spreadsheet(read):
    names = ["007", "=1+1", "12"]
    for name in names:
        drawn("27").save(name, "PNG")

    read(*names, "-o", "all.xlsx")

    rows = list(openpyxl.load_workbook("all.xlsx").active)
    assert [(row[0].value, row[0].data_type) for row in rows[:2]] == [("007", "s"), ("=1+1", "s")]
    assert sum(row[2].value for row in rows) == 81
    lines = read(*names, "--format", "csv")[1].decode().splitlines()
    assert [row[0] for row in csv.reader(lines)] == ["'007", "'=1+1", "12"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--format doc", "there is no format"),
        ("-o a.xml", "alto or page"),
        ("--alphabet क", "cannot read"),
        ("--pattern (", "no regular expression"),
        ("--lexicon gone.txt", "gone.txt"),
        ("--reject 2", "--reject"),
        ("--reject nan", "reject"),
        ("--cluster nowhere", "address looks like"),
        ("-o gone/a.txt", "does not exist"),
        ("-o a.png/", "cannot be made"),
        ("-o a.png", "also an input"),
        ("--overlay ./a.png", "also an input"),
        ("--lexicon words.txt -o words.txt", "also an input"),
        ("-o b.png --overlay b.png", "written twice"),
        ("a.png --format alto", "holds one input"),
        ("a.png -o b.page.xml", "holds one page"),
    ],
)
def test_wrong_usage_exits_with_2_and_changes_nothing(read, photo, arguments, cause):
    Path("words.txt").write_text("27")
    before = {path: path.read_bytes() for path in Path().iterdir()}

    code, out, told = read(photo, *arguments.split())

    assert (code, out) == (2, b"")
    assert cause in told[-1]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_long_file_as_page_needs_a_folder(read):
    book = save(Path("b.pdf"), "27", "72")

    assert read(book, "--format", "page")[:2] == (2, b"")
    assert read(book, "--format", "page", "-o", "out/")[0] == 0
    assert text_in("page", Path("out/b.pdf.2.page.xml").read_bytes()) == "72"


def test_a_link_to_an_input_is_not_written_through(read, photo):
    Path("link.txt").hardlink_to(photo)

    assert read(photo, "-o", "link.txt")[0] == 2


def test_a_missing_model_is_one_line(read, photo):
    code, out, (fault,) = read(photo, "--model", "gone.gw")

    assert (code, out) == (1, b"")
    assert "gone.gw" in fault


@pytest.mark.parametrize("form", ["xlsx", "pdf"])
def test_no_binary_goes_to_a_terminal(read, photo, monkeypatch, form):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)

    code, out, (fault,) = read(photo, "--format", form)

    assert (code, out) == (2, b"")
    assert "--output" in fault


@pytest.mark.parametrize("option", ["--alphabet", "--pattern", "--lexicon"])
def test_limits_on_the_text_reach_the_search(read, photo, monkeypatch, option):
    from glyphwise.batches import jobs

    Path("27").write_text("27")
    given, read_page = [], jobs.read_page
    monkeypatch.setattr(jobs, "read_page", lambda *a: given.append(a[2]) or read_page(*a))

    assert read(photo, option, "27")[:2] == (0, b"27\n")
    assert getattr(given[0], option[2:]) in ("27", ("27",))


def test_reject_marks_the_text_and_doubts_are_told_again_on_a_rerun(read):
    arguments = save(Path("a.png"), "2#7"), "--reject", "0.8", "-o", "out/"

    code, _, told = read(*arguments)

    assert code == 0
    assert "\ufffd" in Path("out/a.png.txt").read_text("utf-8")
    assert told[0].startswith("check a.png: page 1, line 1: ")
    assert read(*arguments) == (0, b"", [*told, "1 of 1 pages had been read before"])


def test_each_page_gets_an_overlay_but_not_over_an_input(read):
    before = save(Path("seen-3.png"), "22").read_bytes()

    code, out, told = read(save(Path("a.tif"), "27", "72"), "seen-3.png", "--overlay", "seen.png")

    assert (code, out.split()) == (1, [b"27", b"72", b"22"])
    assert "also an input" in told[-1]
    assert Path("seen-3.png").read_bytes() == before
    assert Image.open("seen.png").tobytes() != Image.open("seen-2.png").tobytes()


@pytest.mark.parametrize(
    ("option", "name", "code"),
    [
        ("-o", "scan.jpg", 2),
        ("-o", "scan.pdf", 2),
        ("--overlay", "scan.png", 2),
        ("--overlay", "scan-2.png", 1),
    ],
)
def test_a_scan_that_is_no_input_is_not_overwritten_either(read, option, name, code):
    before = save(Path(name), "22").read_bytes()

    ended, _, told = read(option, name.replace("-2", ""), save(Path("a.tif"), "27", "72"))

    assert (ended, Path(name).read_bytes()) == (code, before)
    assert "will not be overwritten" in told[-1]


@pytest.mark.parametrize(
    ("error", "code"), [(OSError(errno.ENOSPC, "No space left"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_full_disk_or_ctrl_c_while_saving_leaves_the_old_file(
    read, photo, monkeypatch, error, code
):
    def fail(descriptor):
        raise error

    Path("marks.xlsx").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)

    assert read(photo, "-o", "marks.xlsx")[0] == code
    assert Path("marks.xlsx").read_text() == "old"
    assert sorted(map(str, Path().iterdir())) == ["a.png", "marks.xlsx"]


def test_an_old_file_stays_if_nothing_could_be_read(read):
    Path("marks.csv").write_text("old")

    assert read("gone.png", "-o", "marks.csv")[0] == 1
    assert Path("marks.csv").read_text() == "old"


@pytest.mark.skipif(os.name != "posix", reason="it sends a POSIX signal")
def test_a_real_ctrl_c_is_one_line_and_the_rerun_goes_on(read):
    arguments = [save(Path("a.tif"), *["2#7"] * 60), "-o", "out/"]
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "page 3," in line)
        process.send_signal(signal.SIGINT)
        told = process.stderr.read()

    assert (process.returncode, "Traceback" in told) == (130, False)
    code, _, told = read(*arguments)
    assert code == 0
    assert 3 <= int(told[-1].split()[0]) < 60
    assert Path("out/a.tif.txt").read_text("utf-8").count("\f") == 59


@pytest.mark.skipif(os.name != "posix", reason="it reads /dev/stdin")
def test_a_piped_image_is_read_and_shown_without_heavy_imports(photo):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "/dev/stdin", "--format", "pdf"]

    done = subprocess.run(command, input=photo.read_bytes(), capture_output=True, check=True)

    assert text_in("pdf", done.stdout) == "27"
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert loaded.isdisjoint({"sklearn", "torch", "openpyxl", "joblib", "distributed"})


@pytest.mark.parametrize("name", ["mine.gw", "project.sqlite"])
def test_a_slip_of_o_for_m_costs_no_model(read, photo, name):
    Path(name).write_bytes(b"hours of work")

    code, _, (told,) = read(photo, "-o", name)

    assert (code, Path(name).read_bytes()) == (2, b"hours of work")
    assert "will not be overwritten" in told


def test_a_model_is_spared_whatever_its_name(read, photo):
    model = FROZEN.read_bytes()
    Path("mine.model").write_bytes(model)

    code, _, _ = read(photo, "-o", "mine.model")

    assert (code, Path("mine.model").read_bytes()) == (2, model)


@pytest.mark.parametrize(("option", "name"), [("-o", "marks.xls"), ("--overlay", "seen.jpg")])
def test_a_name_that_promises_another_format_is_refused(read, photo, option, name):
    code, _, (told,) = read(photo, option, name)

    assert (code, Path(name).exists()) == (2, False)
    assert name in told
