import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hands import HANDS, glyphs, page
from lxml import html
from PIL import Image

from glyphwise.cli import main
from glyphwise.evaluation.writers.corpus import Corpus, Item, load_corpus
from glyphwise.evaluation.writers.evaluating import equal_error_rate
from glyphwise.evaluation.writers.protocol import plan_trial
from glyphwise.writers.model import load_writers

NAMES = {"anna": "anna", "bela": "007", "chen": "<b>chen"}


def save(image, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(path)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("writers")
    for at, (hand, name) in enumerate(NAMES.items()):
        for number in (0, 1):
            save(page(hand, 2 * at + number, 4), folder / "known" / name / f"{number}.png")
    for hand in HANDS:
        save(page(hand, 20, 4), folder / f"{hand}.png")
    with pytest.raises(SystemExit, match="0"):
        main(["writers", "enroll", str(folder / "known"), "-o", str(folder / "m.gw")])
    return folder


@pytest.fixture
def run(run, template, tmp_path, monkeypatch):
    """Run a line of arguments in a copy of the template."""
    monkeypatch.chdir(shutil.copytree(template, tmp_path / "work"))
    return lambda line, command="writers": run(command, *line.split())


def test_each_file_is_answered_and_a_faulty_one_named(run):
    Path("bad.png").write_text("no image")

    code, out, err = run("identify m.gw bela.png bad.png dara.png --json")

    answers = [json.loads(line) for line in out.splitlines()]
    assert [(each["verdict"], each["writer"]) for each in answers] == [
        ("named", "007"),
        ("unknown writer", None),
    ]
    assert (code, "bad.png" in err) == (1, True)


def test_the_report_shows_pieces_and_keeps_names_as_text(run):
    code, out, _ = run("identify m.gw chen.png known/<b>chen --together --report r.html")

    assert (code, out.startswith("chen.png and 2 more: <b>chen (")) == (0, True)
    report = html.parse("r.html")
    assert [cell.text for cell in report.iterfind(".//th")][:2] == ["The query", "<b>chen"]
    assert [len(row.findall(".//img")) for row in report.iterfind(".//tr")] == [12] * 4
    assert report.find(".//b") is None


def test_enrolling_loses_no_writer_and_no_scan(run):
    before = Path("m.gw").read_bytes(), Path("anna.png").read_bytes()

    assert run("enroll dara.png --writer dara -o m.gw")[0] == 2
    assert run("enroll known -o anna.png")[0] == 2
    assert before == (Path("m.gw").read_bytes(), Path("anna.png").read_bytes())
    for file in Path("known/anna").iterdir():
        file.write_text("no image")
    assert run("enroll known -o m.gw")[0] == 2
    shutil.rmtree("known")
    assert run("enroll dara.png --writer dara -o m.gw --from m.gw")[0] == 0
    assert load_writers("m.gw").names == ("007", "<b>chen", "anna", "dara")


def test_a_table_with_writers_is_enrolled_from_its_training_part(run):
    Path("t.csv").write_text("file,writer,split\nanna.png,a,train\nbela.png,b,test\n")

    code, _, err = run("enroll t.csv -o t.gw")

    assert (code, load_writers("t.gw").names, "training part" in err) == (0, ("a",), True)


def test_class_labels_are_not_taken_for_writers(run):
    Path("t.csv").write_text("file,label\nanna.png,1\nbela.png,2\n")

    code, _, err = run("enroll t.csv -o t.gw")

    assert (code, "names no writers" in err) == (1, True)


def test_verify_gives_a_ratio(run):
    assert run("verify anna.png known/anna")[1].startswith("same writer: ")
    assert json.loads(run("verify anna.png chen.png --json")[1])["likelihood_ratio"] < 0.1


def test_evaluate_keeps_pages_apart_or_says_that_it_cannot(run):
    found = json.loads(run("evaluate known --json")[1])
    assert (found["top1"], found["n"], found["documents_apart"]) == (1, 3, True)

    for second in Path("known").glob("*/1.png"):
        second.unlink()
    _, out, err = run("evaluate known --json")
    assert (json.loads(out)["documents_apart"], "cut in two" in err) == (False, True)


def test_a_copy_of_an_enrolled_page_is_no_query(run):
    shutil.copy("known/anna/0.png", "known/anna/1.png")

    _, out, err = run("evaluate known --json")

    assert (json.loads(out)["n"], "is a copy" in err) == (2, True)


def test_the_paper_is_reproduced_beside_our_method(run, digits):
    images, names = glyphs(digits[0], 3, 50)
    np.savez("set.npz", images=images, labels=digits[1][:150], writers=names)

    (table,) = json.loads(run("lampung-writers set.npz --json", "reproduce")[1])["tables"]

    claimed, stacked, summed, ours = (row[1:] for row in table["rows"])
    assert claimed == [82.92, 50.0, 28.29]
    assert stacked[0] == summed[0] <= ours[0] <= ours[2] == 100
    assert "could not be kept apart" in table["title"]


def test_a_folder_of_glyphs_stays_on_one_side():
    glyph = np.eye(28, dtype=np.uint8)
    items = [Item(glyph, f"{w}/{d}/{n}", w) for w in "ab" for d in "xyz" for n in range(4)]

    plan = plan_trial(Corpus("set", items), enrolled=6)

    assert (plan.apart, len(plan.enrolled), len(plan.queries)) == (True, 12, 8)
    assert not {item.folder for item in plan.enrolled} & {item.folder for item in plan.queries}


def test_class_folders_are_not_taken_for_documents(tmp_path):
    rows = [(f"{c}/{w}{n}.png", c, w) for w in "ab" for c in "xyz" for n in range(4)]
    for file, _, _ in rows:
        save(np.eye(28, dtype=np.uint8), tmp_path / file)
    (tmp_path / "labels.csv").write_text("\n".join(["file,label,writer", *map(",".join, rows)]))

    plan = plan_trial(load_corpus(tmp_path), enrolled=6)

    assert not plan.apart
    assert "could not be kept apart" in plan.account


def test_copies_of_a_file_are_no_further_evidence(run):
    save(page("anna", 30, 1)[:, :330], "words.png")

    once, thrice = (
        json.loads(run(f"identify m.gw {'words.png ' * times} --together --json")[1])
        for times in (1, 3)
    )

    assert (once["unknown"], once["candidates"]) == (thrice["unknown"], thrice["candidates"])


@pytest.mark.parametrize(("same", "rate"), [("00001111", 0), ("00010111", 0.25), ("11110000", 1)])
def test_equal_error_rate(same, rate):
    assert equal_error_rate(np.arange(8), np.array(list(same)) == "1") == rate
