"""Run the guides' commands as they are written, and keep the rest of the manual true."""

import re
import runpy
import shlex
from importlib.util import find_spec
from pathlib import Path

import composing
import filled_sheets
import numpy as np
import openpyxl
import pytest
import ruling
from PIL import Image

import glyphwise as gw
from glyphwise.exports.sample_sheet import write_sheets

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MARKS = [["12", "7", "30"], ["5", "", "21"], ["40", "3", "6"]]
NAMES = {"0": "ka", "1": "ga", "4": "nga"}


@pytest.fixture
def follow(run, tmp_path, monkeypatch):
    """Run a guide in an empty folder, and give what each command printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def guide(name, wanted=lambda command: True):
        text, printed = (ROOT / "docs" / "guides" / f"{name}.md").read_text("utf-8"), {}
        for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
            for command in filter(wanted, block.splitlines()):
                short = command.replace("--minutes 10", "--minutes 0.05")
                code, printed[command], errors = run(*shlex.split(short)[1:])
                assert code == 0, (command, errors)
        for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
            exec(block, {})
        return printed

    return guide


def save(name, image):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(name)


def save_classes(folder, digits, part, names=NAMES):
    for digit, name in names.items():
        for index in np.flatnonzero(digits[1] == digit)[part]:
            save(f"{folder}/{name}/{index}.png", 255 - digits[0][index])


def test_the_guide_to_mark_sheets(follow, digits):
    rng = np.random.default_rng(0)
    photo = composing.photograph(ruling.table(MARKS, digits, rng), rng, degrees=3, shadow=0.3)
    for name in ("marks.jpg", "sheets/1.jpg", "sheets/2.jpg"):
        save(name, photo)
    save_classes("my_digits", digits, slice(3), {digit: digit for digit in "0123456789"})

    follow("mark-sheets")

    for name in ("marks.xlsx", "better.xlsx"):
        rows = openpyxl.load_workbook(name).active.iter_rows(max_col=3, values_only=True)
        assert list(rows) == [tuple(int(cell) if cell else None for cell in row) for row in MARKS]
    assert len(list(Path("results").glob("*.xlsx"))) == 2


def test_the_guide_to_a_new_script(follow, digits):
    rng = np.random.default_rng(0)
    write_sheets("ka ga nga", "blank.pdf")
    (sheet,) = filled_sheets.printed("blank.pdf")
    glyphs = {name: digits[0][digits[1] == digit] for digit, name in NAMES.items()}
    filled_sheets.fill(sheet, list(glyphs), glyphs, rng)
    Path("photos_of_sheets").mkdir()
    Path("photos_of_sheets/1.jpg").write_bytes(filled_sheets.photograph(sheet, rng))
    for name in ("page.jpg", "scans/1.jpg"):
        save(name, composing.write("4 0 1", digits, rng))
    save_classes("my_samples", digits, slice(5))
    save_classes("other_samples", digits, slice(5, 15))

    printed = follow("new-script", lambda command: "transcribed" not in command)

    assert printed["glyphwise read page.jpg --model mine.gw"].split() == ["nga", "ka", "ga"]
    assert 'CONTENT="nga"' in next(Path("alto").glob("*.xml")).read_text()


@pytest.mark.skipif(not find_spec("torch"), reason="the extra `lines` is not installed")
def test_the_guide_to_joined_writing(follow, digits):
    rng = np.random.default_rng(0)
    for number in range(30):
        text = composing.random_numbers(rng, 1, 1)
        save(f"transcribed/{number}.png", composing.write(text, digits, rng, gap=None))
        Path(f"transcribed/{number}.gt.txt").write_text(text)

    follow("new-script", lambda command: "transcribed" in command)

    assert isinstance(gw.load("joined.gw"), gw.LineRecognizer)


def test_the_guide_to_writers(follow, digits):
    rng = np.random.default_rng(0)

    def page(slant):
        written = Image.fromarray(composing.write(composing.random_numbers(rng, 6, 4), digits, rng))
        shear = (1, slant, -max(slant, 0) * written.height, 0, 1, 0)
        size = round(written.width + abs(slant) * written.height), written.height
        return np.array(written.transform(size, Image.AFFINE, shear, Image.BICUBIC, fillcolor=255))

    for name, slant in {"known/Ana": -0.7, "known/Bo": 0, "known/Cy": 0.7}.items():
        for number in range(2):
            save(f"{name}/{number}.jpg", page(slant))
    for name, slant in {"questioned": -0.7, "letter": -0.7, "new_pages/1": 1.4}.items():
        save(f"{name}.jpg", page(slant))

    printed = follow("who-wrote-it")

    (answer,) = (text for command, text in printed.items() if "identify" in command)
    assert re.search(r"1\..* Ana\n", answer)
    assert sorted(gw.load("hands.gw").writers_) == ["Ana", "Bo", "Cy", "Dana"]


def test_the_guide_to_comparing(follow, digits):
    save_classes("letters", digits, slice(15))
    save_classes("fresh_letters", digits, slice(15, 25))

    printed = follow("compare-methods")

    assert '"n": 30' in printed["glyphwise evaluate best.gw fresh_letters/ --json"]
    assert len(Path("sweep.csv").read_text().splitlines()) == 4


def test_the_reference_is_what_help_prints():
    script = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))

    assert script["PAGE"].read_text("utf-8") == script["reference"]()


def test_every_public_name_is_in_the_reference():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")

    assert [name for name in gw.__all__ if f"`gw.{name}" not in text] == []


def test_the_architecture_names_the_folders_that_there_are():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    folders = {each.parent.name for each in (ROOT / "src" / "glyphwise").glob("*/__init__.py")}

    assert set(re.findall(r"^\| `(\w+)/`", text, re.MULTILINE)) == folders


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere_and_tables_are_filled(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
    assert not re.search(r"<!-- benchmarks/.* -->\s*<!-- end -->", text)
