import csv
import json

import numpy as np
import pytest
from lxml import html

from glyphwise.evaluation.reports.charts import error_reject_curve

LABELS = ["<b>", "क्ष", "=1+1", "007", "</table><script>"]


@pytest.fixture
def run(run, tmp_path, monkeypatch, digits):
    """Run a command in a folder that holds a set of glyphs and table.csv."""
    monkeypatch.chdir(tmp_path)
    labels = np.array(LABELS)[digits[1][:100].astype(int) % 5]
    np.savez("set&amp;.npz", images=digits[0][:100], labels=labels)
    rows = [f"{n * 7 % 11},{n * 3 % 13},{'ab'[n % 2]}" for n in range(40)]
    (tmp_path / "table.csv").write_text("\n".join(["hog_1,lbp_1,label", *rows]))
    return lambda arguments: run(*arguments.split())


def test_json_csv_and_the_page_agree_and_keep_text_as_text(run, tmp_path):
    grid = "--features hog,hog+lbp --classifiers svm,knn --pca 4,16 --folds 3"

    code, out, _ = run(f"compare set&amp;.npz {grid} --json -o r.html -o r.csv -o r.json")

    results = json.loads(out)["results"]
    assert (code, len(results), out) == (0, 8, (tmp_path / "r.json").read_text("utf-8"))
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    assert [(row["features"], row["classifier"], float(row["accuracy"])) for row in rows] == [
        (each["features"], each["classifier"], each["accuracy"]) for each in results
    ]
    page = html.fromstring((tmp_path / "r.html").read_text("utf-8"))
    assert not page.xpath("//b | //script | //link")
    assert "set&amp;.npz" in page.findtext(".//title")
    assert all(source.startswith("data:image/") for source in page.xpath("//@src"))
    matrix = page.find_class("matrix")[0]
    assert matrix.xpath("tr[1]//bdi/text()") == sorted(LABELS)
    counts = np.array([[int(cell.text or 0) for cell in row[1:]] for row in matrix[1:]])
    assert (counts.sum(), counts.trace() / 100) == (100, results[0]["accuracy"])
    assert len(page.xpath("//figure/img")) == 100 - counts.trace()
    assert len(page.xpath("//body/img")) == 5


def test_a_table_is_compared_by_its_families_and_then_resumed(run):
    command = "compare table.csv --features hog,hog+lbp --classifiers knn,fusion(rule=agree)"

    code, out, err = run(command)

    assert code == 0
    assert "hog+lbp > fusion(rule='agree')" in out
    assert "Rejected %" in out
    assert "earlier run" not in err
    assert "Took 15 fits" in run(command)[2]
    assert "earlier run" not in run(f"{command} --no-cache")[2]


def test_failures_are_named_and_still_give_a_report(run, tmp_path):
    code, _, err = run("compare table.csv --classifiers tree(max_depth=0) -o r.html -o r.csv")

    assert code == 1
    assert "tree(max_depth=0) failed" in err
    assert "Every method failed" in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("compare table.csv -o table.csv", 2, "is also an input"),
        ("compare table.csv -o r.pdf", 2, "must end in"),
        ("compare table.csv --classifiers svn", 2, "did you mean 'svm'"),
        ("compare table.csv --classifiers default", 2, "need glyphs"),
        ("compare table.csv --pca 4,many", 2, "PCA sizes"),
        ("compare table.csv --folds 3 --holdout 0.2", 2, "choose one"),
        ("compare table.csv --own-split", 1, "no split of its own"),
        ("compare table.csv --features pixels", 1, "no column named pixels"),
        ("compare missing.csv", 1, "no such file"),
        ("reproduce vpsca table.csv", 2, "did you mean 'vspca'"),
        ("reproduce vspca table.csv", 1, "needs glyphs"),
    ],
)
def test_faults_get_one_line(run, arguments, code, message):
    status, out, err = run(arguments)

    assert (status, out) == (code, "")
    assert message in err.splitlines()[-1]


def test_the_error_reject_curve_does_not_part_equal_leads():
    rejected, errors = error_reject_curve(np.array([0, 1, 0, 1], bool), np.array([3, 2, 2, 1.0]))

    assert rejected.tolist() == [0.75, 0.25, 0]
    assert errors == pytest.approx([0, 1 / 3, 1 / 2])
