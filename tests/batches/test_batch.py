import io
import json
import os
import shutil
import time
from contextlib import nullcontext
from dataclasses import replace

import pypdfium2 as pdfium
import pytest
from batch_inputs import save
from hypothesis import given
from hypothesis import strategies as st
from made_pages import table_page, turned

from glyphwise import progress
from glyphwise.batches import Batch, cores, jobs, journal
from glyphwise.batches.journal import Journal
from glyphwise.errors import InputError
from glyphwise.inputs.page_files import FilePage, file_pages
from glyphwise.recognition.loading import as_model
from glyphwise.recognition.read_options import ReadOptions

TEXTS = ["27", "72", "277", "727", "22"]


@pytest.fixture
def scans(tmp_path):
    save(tmp_path / "scans" / "a.png", "27")
    save(tmp_path / "scans" / "box" / "b.tif", "72", "277", "727")
    return tmp_path / "scans"


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def read_numbers(monkeypatch):
    """The numbers of the pages that are really read."""
    numbers, read_page = [], jobs.read_page
    monkeypatch.setattr(jobs, "read_page", lambda *a: numbers.append(a[-1]) or read_page(*a))
    return numbers


def text_of(sources, **options):
    stream = io.BytesIO()
    summary = Batch(sources, stream, **options).run()
    return stream.getvalue().decode().split(), summary


def results(folder):
    files = (path for path in folder.rglob("*") if ".glyphwise" not in path.parts)
    return sorted(path.relative_to(folder).as_posix() for path in files if path.is_file())


def stop_at(number):
    def on_page(path, page):
        if page.number == number:
            raise KeyboardInterrupt

    return on_page


def test_pages_keep_their_order_and_few_are_read_ahead(tmp_path, monkeypatch):
    started, ahead, read_page = [], [], jobs.read_page

    def slow_at_first(*arguments):
        started.append(arguments[-1])
        time.sleep(0.2 if arguments[-1] == 1 else 0)
        return read_page(*arguments)

    monkeypatch.setattr(cores, "core_count", lambda: 2)
    monkeypatch.setattr(jobs, "read_page", slow_at_first)
    path = save(tmp_path / "long.pdf", *TEXTS * 4)

    texts, _ = text_of(path, on_page=lambda _, page: ahead.append(len(started) - page.number))

    assert texts == TEXTS * 4
    assert 0 < max(ahead) < 6


class Fatal(FilePage):
    def __reduce__(self):
        return os._exit, (1,)


def test_processes_keep_the_order_and_outlive_a_crash(tmp_path, monkeypatch):
    monkeypatch.setattr(cores, "core_count", lambda: 3)
    monkeypatch.setattr(cores, "_PAGES_BEFORE_PROCESSES", 1)
    pages = file_pages(save(tmp_path / "a.tif", *TEXTS))
    pages[2] = Fatal(tmp_path / "a.tif")
    work = [None, *(jobs.Job(page, number, 5) for number, page in enumerate(pages, 1))]

    none, *outcomes = cores.read_on_cores(jobs.Reader(as_model("digits"), ReadOptions()), work)

    assert none is None
    assert str(outcomes.pop(2)).endswith("crashed or was killed (page 3)")
    assert [page.text for page in outcomes] == ["27", "72", "727", "22"]


@pytest.mark.parametrize("error", [ZeroDivisionError("odd\nink"), MemoryError()])
def test_a_page_that_raises_anything_is_named_and_skipped(scans, monkeypatch, error):
    def failing(*arguments, read_page=jobs.read_page):
        if arguments[-1] == 2:
            raise error
        return read_page(*arguments)

    monkeypatch.setattr(jobs, "read_page", failing)

    texts, summary = text_of(scans)

    (fault,) = map(str, summary.faults)
    assert texts == ["27", "72", "727"]
    assert fault.startswith(f"{scans / 'box' / 'b.tif'}: ")
    assert fault.endswith("(page 2)")
    assert "\n" not in fault


def test_progress_counts_files_and_pages(scans):
    steps = {"Files": [], "Pages": []}

    with progress.shown_by(lambda name, total: nullcontext(steps.get(name, []).append)):
        text_of(scans)

    assert steps == {"Files": [1] * 2, "Pages": [1] * 4}


def test_a_rerun_reads_and_writes_nothing_but_gives_the_same_pages(scans, out, read_numbers):
    first, second = [], []
    Batch(scans, out, on_page=lambda *told: first.append(told)).run()
    before = (out / "a.png.txt").stat()

    summary = Batch(scans, out, on_page=lambda *told: second.append(told)).run()

    assert results(out) == ["a.png.txt", "box/b.tif.txt"]
    assert (summary.pages, summary.reused, len(read_numbers)) == (4, 4, 4)
    assert second == first
    assert (out / "a.png.txt").stat().st_ino == before.st_ino


def test_new_content_is_read_though_its_size_and_time_are_the_same(tmp_path, out):
    before = save(path := tmp_path / "a.bmp", "27").stat()
    Batch(path, out).run()
    os.utime(save(path, "72"), ns=(before.st_atime_ns, before.st_mtime_ns))

    Batch(path, out).run()

    assert (out / "a.bmp.txt").read_text() == "72\n"


def test_another_model_lexicon_option_or_version_reads_again(scans, out, tmp_path, monkeypatch):
    def reused(**options):
        return Batch(scans / "a.png", out, **options).run().reused

    model, lexicon = as_model("digits"), tmp_path / "words.txt"
    other = replace(model, labels=model.labels[::-1])
    assert [reused(), reused(model=model), reused(model=other), reused()] == [0, 1, 0, 0]
    assert reused(options=ReadOptions(reject=0.1)) == 0
    for words, expected in (("27", 0), ("27", 1), ("27 72", 0)):
        lexicon.write_text(words)
        assert reused(options=ReadOptions(lexicon=lexicon)) == expected
    reused()
    monkeypatch.setattr(journal, "__version__", "99")
    assert reused() == 0


def test_a_lost_result_is_written_again_and_an_edited_one_is_kept_aside(scans, out):
    Batch(scans, out).run()
    (out / "box" / "b.tif.txt").unlink()
    (out / "a.png.txt").write_text("corrected")

    assert Batch(scans, out).run().reused == 4

    assert (out / "box" / "b.tif.txt").read_text().split() == ["72", "277", "727"]
    assert (out / "a.png.txt").read_text() == "27\n"
    assert (out / "a.png.txt.bak").read_text() == "corrected"


def test_a_file_that_is_not_on_record_is_kept_aside_unless_it_is_the_same(scans, out):
    Batch(scans, out).run()
    (out / "a.png.txt").write_text("corrected")
    shutil.rmtree(out / ".glyphwise")

    Batch(scans, out).run()

    assert results(out) == ["a.png.txt", "a.png.txt.bak", "box/b.tif.txt"]
    assert (out / "a.png.txt.bak").read_text() == "corrected"


def test_the_result_of_a_namesake_in_another_folder_is_not_lost(tmp_path, out):
    Batch(save(tmp_path / "one" / "a.png", "27").parent, out).run()
    Batch(tmp_path / "absent" / "a.png", out).run()
    Batch((tmp_path / "one").rename(tmp_path / "moved"), out).run()
    assert results(out) == ["a.png.txt"]

    Batch(save(tmp_path / "two" / "a.png", "72").parent, out).run()

    assert [(out / name).read_text() for name in results(out)] == ["72\n", "27\n"]


def test_pages_written_before_an_interruption_are_known_as_results(scans, out):
    with pytest.raises(KeyboardInterrupt):
        Batch(scans / "box", out, "page", on_page=stop_at(3)).run()

    Batch(scans / "box", out, "page", options=ReadOptions(alphabet="12")).run()

    assert results(out) == [f"b.tif.{number}.page.xml" for number in (1, 2, 3)]


def test_no_result_outlives_the_page_that_it_was_read_from(scans, out):
    Batch(scans, out, "page").run()
    (scans / "a.png").write_bytes(b"damaged")
    save(scans / "box" / "b.tif", "22", "27")

    assert len(Batch(scans, out, "page").run().faults) == 1

    current = [name for name in results(out) if not name.endswith(".bak")]
    assert current == ["box/b.tif.1.page.xml", "box/b.tif.2.page.xml"]


def test_a_result_that_lacked_a_page_is_completed(scans, out, monkeypatch):
    with monkeypatch.context() as patch:
        read_page = jobs.read_page
        patch.setattr(jobs, "read_page", lambda *a: 1 / 0 if a[-1] == 3 else read_page(*a))
        Batch(scans, out).run()
    with pytest.raises(KeyboardInterrupt):
        Batch(scans, out, on_page=stop_at(3)).run()

    Batch(scans, out).run()

    assert (out / "box" / "b.tif.txt").read_text().split() == ["72", "277", "727"]


@pytest.mark.parametrize("output", ["", "out/", "all.pdf"])
def test_its_own_pdfs_and_overlays_are_not_taken_for_inputs(scans, output):
    def run():
        return Batch(scans, f"{scans}/{output}", "pdf", overlay=scans / "seen.png").run()

    assert (run().pages, files := results(scans))[0] == 4
    assert (run().pages, results(scans)) == (4, files)


def test_its_own_pdfs_are_read_when_asked_for_but_never_overwritten(scans, out):
    Batch(scans / "a.png", scans, "pdf").run()
    Batch(scans, out / "all.pdf").run()

    assert Batch([scans / "a.png", scans / "a.png.pdf"], scans, "pdf").run().pages == 1
    assert text_of(out)[0] == ["27", "72", "277", "727"]
    assert len(pdfium.PdfDocument(out / "all.pdf")) == 4
    with pytest.raises(InputError, match="also an input"):
        Batch([scans / "a.png", out / "all.pdf"], out / "all.pdf")


def test_an_input_with_the_name_of_a_result_is_left_alone(scans):
    before = save(scans / "a.png.pdf", "22").read_bytes()

    (fault,) = Batch(scans, scans, "pdf").run().faults

    assert "also an input" in str(fault)
    assert (scans / "a.png.pdf").read_bytes() == before
    assert (scans / "box" / "b.tif.pdf").exists()


def test_an_interrupted_folder_keeps_its_files_and_pages(scans, out):
    with pytest.raises(KeyboardInterrupt):
        Batch(scans, out, on_page=stop_at(2)).run()
    assert results(out) == ["a.png.txt"]

    assert Batch(scans, out).run().reused == 3
    assert (out / "box" / "b.tif.txt").read_text().split() == ["72", "277", "727"]


def test_an_interrupted_file_is_left_whole_and_is_taken_up_again(scans, out):
    (target := out / "all.json").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        Batch(scans, target, on_page=stop_at(2)).run()
    assert target.read_text() == "old"

    assert Batch(scans, target).run().reused == 3
    assert [len(json.loads(each)["pages"]) for each in target.read_text().splitlines()] == [1, 3]
    assert list(out.iterdir()) == [target]


def test_a_fault_of_the_run_itself_is_not_blamed_on_a_file(scans, out):
    with pytest.raises(ZeroDivisionError):
        Batch(scans, out, on_page=lambda path, page: 1 / (page.number - 2)).run()


@given(st.integers(0, 600))
def test_a_journal_that_is_cut_anywhere_keeps_its_whole_pages(tmp_path_factory, length):
    path = tmp_path_factory.mktemp("journal") / "a.pages"
    pages = [table_page([["क्ष", ""]]), replace(turned(table_page([["1"]]), 90), number=2)]
    whole = Journal(path, "key")
    for page in pages:
        whole.add(page)
    path.write_bytes(kept := path.read_bytes()[:length])

    cut = Journal(path, "key")
    assert cut.page_count == max(kept.count(b"\n") - 1, 0)
    for page in pages[cut.page_count :]:
        cut.add(page)

    assert [Journal(path, "key")[number] for number in (1, 2)] == pages
    assert 1 not in Journal(path, "other key")


def test_crops_and_previews_among_the_scans_are_read_only_if_named(scans):
    expected = text_of(scans)[0]
    for name in ("a.png.crops/lines/p001-l001.png", "work/previews/1.png"):
        save(scans / name, "22")
    (scans / "a.png.crops" / "layout.json").touch()
    (scans / "work" / "project.sqlite").touch()

    assert text_of(scans)[0] == expected
    assert text_of(scans / "a.png.crops")[0] == text_of(scans / "work" / "previews" / "1.png")[0]


def test_a_locked_subfolder_and_a_strange_picture_are_named_and_the_rest_read(scans, monkeypatch):
    def scandir(folder, real=os.scandir):
        if os.fspath(folder).endswith("box"):
            raise PermissionError(13, "Permission denied", folder)
        return real(folder)

    (scans / "c.jxl").write_bytes(b"\xff\x0a" + bytes(30))
    monkeypatch.setattr(os, "scandir", scandir)  # No mode keeps root out.

    summary = Batch(scans, io.BytesIO()).run()

    assert summary.pages == 1
    named = [str(fault).partition(": ")[0] for fault in summary.faults]
    assert named == [str(scans / "box"), str(scans / "c.jxl")]
