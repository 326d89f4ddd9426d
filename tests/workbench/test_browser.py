"""Each flow of the page, in Chromium. GLYPHWISE_SCREENSHOTS names a folder for pictures of it."""

import os
import socket
import threading
from pathlib import Path

import numpy as np
import pytest
import uvicorn
from composing import write

import glyphwise as gw
from glyphwise import progress
from glyphwise.workbench.server import create_app, write_launcher

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

CHROMIUM = Path("/usr/bin/chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM.exists(), reason="Debian's chromium is not installed")

TEXT = "2047 36\n905 73"


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def server(bench):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(bench, "token"), log_level="warning"))
        server.address = f"http://127.0.0.1:{listener.getsockname()[1]}/token/"
        server.thread = threading.Thread(target=server.run, args=[[listener]])
        server.thread.start()
        yield server
        server.should_exit = True
        server.thread.join()


@pytest.fixture
def page(browser, server):
    """A tab that must raise no error, ask no other host, and make no element of a label."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda it: it.url.startswith(server.address) or faults.append(it.url))
    page.goto(server.address)
    yield page
    assert page.locator("b").count() == 0
    page.close()
    assert faults == []


def snap(page, name):
    if folder := os.environ.get("GLYPHWISE_SCREENSHOTS"):
        page.wait_for_timeout(500)
        page.screenshot(path=Path(folder) / f"{name}.png")


def go(page, view):
    page.get_by_role("link", name=view).click()
    expect(page.locator("h1")).to_have_text(view)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def choose(page, button, **files):
    with page.expect_file_chooser() as chooser:
        click(page, button)
    chooser.value.set_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )


def download(page, button):
    with page.expect_download() as started:
        click(page, button)
    return started.value


def enter(page, text):
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def line(page, number):
    return page.get_by_label(f"Line {number}", exact=True)


def test_the_launcher_is_private_and_leads_to_the_page(browser, server, bench):
    launcher = write_launcher(server.address, bench.scratch)

    with browser.new_page() as page:
        page.goto(launcher.as_uri())
        expect(page.get_by_text("Drop images or PDFs here")).to_be_visible()
    assert launcher.stat().st_mode & 0o077 == 0


def test_empty_views_say_what_to_do(page):
    for view, words in {
        "Read": "Drop images or PDFs here",
        "Teach": "Drop pages in any script",
        "Review": "Nothing to review",
        "Draw": "Draw a glyph",
        "Writers": "Enrolling takes two writers",
    }.items():
        go(page, view)
        expect(page.get_by_text(words)).to_be_visible()
        snap(page, f"{view.lower()}-empty")


def test_read_a_dropped_pdf_correct_it_and_download_it(page, written, as_file):
    content = list(as_file(written(TEXT), written("64"), format="PDF"))
    dragged = page.evaluate_handle(
        """(bytes) => {
            const dragged = new DataTransfer();
            dragged.items.add(new File([new Uint8Array(bytes)], "<b>अंक.pdf"));
            return dragged;
        }""",
        content,
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dragged})
    expect(line(page, 1)).to_have_value("2047 36")
    expect(page.locator("#job")).to_be_hidden()

    page.locator(".sheet .glyph").first.click()
    expect(page.get_by_label("Label", exact=True)).to_be_focused()
    snap(page, "read-dialog")
    enter(page, "<b>")
    expect(line(page, 1)).to_have_value("<b>047 36")
    line(page, 2).fill("९05 73")
    line(page, 2).press("Enter")
    expect(page.locator(".sheet .named")).to_have_count(6)
    snap(page, "read")

    file = download(page, "Download")
    assert file.suggested_filename.endswith("अंक.txt")
    assert file.path().read_text("utf-8") == "<b>047 36\n९05 73\n"
    click(page, "Next page")
    expect(line(page, 1)).to_have_value("64")
    page.get_by_label("Model").select_option("latin")
    expect(page.get_by_text("Read with latin")).to_be_visible()


def test_a_table_is_corrected_as_a_grid(page, table, as_file):
    choose(page, "Choose files", **{"marks.png": as_file(table)})
    left, cell, below = (
        page.get_by_label(f"Row {row}, column {column}") for row, column in ((2, 1), (2, 2), (3, 2))
    )
    expect(cell).to_have_value("73")
    assert cell.bounding_box()["y"] == left.bounding_box()["y"]
    assert cell.bounding_box()["x"] == below.bounding_box()["x"]

    cell.fill("78")
    cell.press("Enter")
    page.get_by_label("Format").select_option("csv")
    assert "95,78,42" in download(page, "Download").path().read_text("utf-8-sig")
    snap(page, "read-table")

    cell.fill("")
    cell.press("Enter")
    assert "95,,42" in download(page, "Download").path().read_text("utf-8-sig")
    expect(page.locator(".sheet .glyph")).to_have_count(16)
    snap(page, "read-empty-cell")
    cell.fill("abs")
    cell.press("Enter")
    assert "95,abs,42" in download(page, "Download").path().read_text("utf-8-sig")
    for text in ("", "78"):
        page.get_by_role("button", name="Undo").click()
        expect(cell).to_have_value(text)
    assert "95,78,42" in download(page, "Download").path().read_text("utf-8-sig")


def test_teach_an_unknown_script_by_its_groups(page, visitor, page_of, written):
    text, names = "0347 7430 0347\n3074 4703 7403", {"0": "क", "3": "<b>", "4": "ग", "7": "ख"}
    go(page, "Teach")
    choose(page, "Choose files", **{"page.png": page_of(text)})
    expect(page.locator(".group").first).to_be_visible()
    truth = dict(zip(visitor.ids(0) + visitor.ids(1), "".join(text.split()), strict=True))

    stray = page.locator(".tile").nth(1)
    stray_id = int(stray.get_attribute("data-id"))
    stray.click()
    snap(page, "teach-groups")
    for group in visitor.get("groups")["groups"]:
        enter(page, names[truth[group["glyphs"][0]["id"]]])
    expect(page.locator(".tile")).to_have_count(1)
    expect(page.get_by_text("23 glyphs named, 1 not yet")).to_be_visible()
    page.keyboard.press("F2")
    expect(page.locator("#estimate")).to_contain_text("100.0%")
    expect(page.get_by_label("Name of this group")).to_have_value(names[truth[stray_id]])
    snap(page, "teach-trained")

    assert gw.read(written("7340", 1), download(page, "Download model").path()).text == "ख<b>गक"
    page.locator(".classes button", has_text="<b>").click()
    page.locator("dialog .tile").first.click()
    snap(page, "teach-class")
    click(page, "Take the label off")
    expect(page.get_by_text("22 glyphs named, 2 not yet")).to_be_visible()


def test_teach_by_merging_splitting_and_typing(page, visitor, page_of):
    visitor.upload(page_of(TEXT))
    page.reload()
    go(page, "Teach")
    click(page, "Lines")
    boxes = page.locator(".sheet .glyph")
    for place in (0, 1):
        boxes.nth(place).click(modifiers=["Shift"])
    click(page, "Merge 2 glyphs")
    expect(boxes).to_have_count(10)
    boxes.first.click()
    click(page, "Split")
    expect(boxes).to_have_count(11)
    page.keyboard.press("Escape")

    first, last = (boxes.nth(place).bounding_box() for place in (9, 10))
    page.mouse.move(first["x"] - 4, first["y"] - 8)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] + 4, last["y"] + last["height"] + 8, steps=3)
    page.mouse.up()
    expect(boxes).to_have_count(10)
    click(page, "Close")

    line(page, 1).click()
    enter(page, "२०४७ ३६")
    enter(page, "<b> is longer than its boxes")
    expect(page.get_by_text("1 typed line did not fit")).to_be_visible()
    expect(page.locator(".classes bdi")).to_have_text(list("०२३४६७"))
    snap(page, "teach-lines")
    page.reload()
    click(page, "Lines")
    expect(line(page, 2)).to_have_value("<b> is longer than its boxes")


def test_review_from_the_keyboard_with_undo(page, visitor, page_of):
    visitor.upload(page_of(TEXT), model="digits")
    ids = visitor.ids()
    for glyph, confidence in zip(ids, (0.5, 0.2, 0.3, 0.1, 0.4), strict=False):
        visitor.project.update("glyphs", glyph, confidence=confidence)
    page.reload()
    go(page, "Review")

    def shows(place):
        expect(page.locator("#guess")).to_have_attribute("data-id", str(ids[place]))

    shows(3)
    snap(page, "review")
    enter(page, "७")
    shows(1)
    for key, following in (("Enter", 2), ("ArrowDown", 4), ("Delete", 0), ("Control+z", 4)):
        page.keyboard.press(key)
        shows(following)
    enter(page, "<b>")
    expect(page.locator(".classes bdi")).to_have_text(["0", "<b>", "७"])

    assert visitor.texts()[0] == "204७ <b>6"
    assert gw.load_dataset(visitor.project.folder).labels.tolist() == ["0", "७", "<b>"]


def test_draw_to_try_a_model_and_to_add_a_sample(page, visitor):
    go(page, "Draw")
    page.mouse.move(400, 220)
    page.mouse.down()
    page.mouse.move(500, 220)
    page.mouse.move(440, 390)
    page.mouse.up()
    expect(page.locator("#reading")).to_have_text("7")
    snap(page, "draw")

    page.get_by_label("Label of the drawing").click()
    enter(page, "<b>")
    expect(page.locator(".classes bdi")).to_have_text(["<b>"])
    assert gw.load("digits").predict(gw.load_dataset(visitor.project.folder).images) == ["7"]


def test_enrol_writers_and_identify_one(page, digits, as_file):
    def hand(slant, thinning, seed):
        random = np.random.default_rng(seed)
        text = "\n".join("".join(random.choice(list("234567"), 14)) for _ in range(5))
        rows = write(text, digits, random, thinning=thinning)
        return as_file(np.array([np.roll(row, int(slant * y)) for y, row in enumerate(rows)]))

    go(page, "Writers")
    for name, style in (("सीता", (0.15, 0.0)), ("<b>", (-0.15, 0.05))):
        page.get_by_label("Writer's name").fill(name)
        choose(page, "Choose pages", **{f"{name}{n}.png": hand(*style, n) for n in (1, 2)})
        expect(page.get_by_label(f"Writer of {name}2.png")).to_have_value(name)
    click(page, "Enrol")
    choose(page, "Choose a page", **{"unknown.png": hand(-0.15, 0.05, 3)})

    expect(page.locator(".ranking bdi")).to_have_text(["<b>", "सीता", "none of these"])
    snap(page, "writers")

    page.get_by_label("Writer of <b>2.png").fill("राम")
    page.keyboard.press("Enter")
    expect(page.get_by_text("3 writers, 4 pages, to enrol")).to_be_visible()
    expect(page.get_by_role("button", name="Choose a page", exact=True)).to_be_disabled()


def test_work_can_be_cancelled_and_faults_are_shown(page, bench, server, page_of):
    def endless():
        with progress.task("Waiting", 100) as advance:
            advance(40)
            while not threading.Event().wait(0.05):
                advance(0)

    bench.jobs.add("Training", endless)
    page.reload()
    expect(page.locator("#job progress")).to_have_attribute("value", "0.4")
    go(page, "Teach")
    snap(page, "busy")
    click(page, "Cancel")
    expect(page.locator("#job")).to_be_hidden()

    go(page, "Read")
    choose(page, "Choose files", **{"<b>.png": b"no image", "good.png": page_of("20")})
    expect(page.get_by_role("alert")).to_contain_text("<b>.png: is not an image")
    expect(line(page, 1)).to_have_value("20")
    expect(page.locator("#job")).to_be_hidden()

    server.should_exit = True
    server.thread.join()
    line(page, 1).fill("21")
    line(page, 1).press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("that was not saved")
    expect(line(page, 1)).to_have_value("21")
    snap(page, "failing")
