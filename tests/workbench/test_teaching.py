import json
import threading
from dataclasses import replace

import pytest

import glyphwise as gw
from glyphwise import progress
from glyphwise.cli import main
from glyphwise.modelfile import save_part
from glyphwise.recognition.lines.model import LineEstimate
from glyphwise.workbench import line_teaching

TEXT = "0347 7430\n3074 4703\n7403 0734"
DEVANAGARI = str.maketrans("0347", "०३४७")


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(each) for each in arguments])
    return stop.value.code


def test_typed_lines_give_a_reader_and_data_for_every_command(
    visitor, page_of, written, tmp_path, capsys
):
    visitor.upload(page_of(TEXT))
    typed = TEXT.translate(DEVANAGARI).splitlines()
    for line, text in zip(visitor.lines()[:2], typed, strict=False):
        assert visitor.post(f"lines/{line['id']}", text=text) == {"labelled": 8, "glyphs": 8}
    visitor.post("train")

    assert visitor.texts() == typed
    (model := tmp_path / "mine.gw").write_bytes(visitor.download("models/project"))
    assert gw.read(written("7034", 1), model).text == "७०३४"
    assert not gw.load(model).model_.card.estimate.by_writer

    folder = visitor.project.folder
    assert len(gw.load_dataset(folder)) == 16  # The third line has only guesses.
    assert run("train", folder, "-o", model, "--classifier", "knn") == 0
    compared = ("--features", "pixels", "--classifiers", "knn", "--folds", 2)
    assert run("compare", folder, *compared) == 0
    capsys.readouterr()
    assert run("evaluate", "digits", folder, "--json") == 0
    assert json.loads(capsys.readouterr().out)["unknown_labels"] == list("०३४७")


def test_a_transcript_that_does_not_fit_is_line_data(visitor, page_of):
    visitor.upload(page_of(TEXT))
    visitor.post(f"lines/{visitor.lines()[1]['id']}", text="joined up writing")

    dataset = gw.load_dataset(visitor.project.folder)
    assert (dataset.kind, dataset.labels.tolist()) == ("lines", ["joined up writing"])
    assert gw.read(dataset.images[0]).text == "3074 4703"


def test_transcripts_train_a_line_reader_that_drafts_only_once_it_is_good(
    visitor, page_of, tmp_path
):
    pytest.importorskip("torch", reason="the lines extra is not installed")
    visitor.upload(page_of(TEXT))
    visitor.post("train-lines")
    assert visitor.faults() == ["type or check some lines first"]

    visitor.post(f"lines/{visitor.lines()[1]['id']}", text="नमन कमल नल कलम")
    visitor.post("train")
    assert "train a line reader" in visitor.faults()[-1]
    visitor.post("train-lines", minutes=0.01)

    (model := tmp_path / "lines.gw").write_bytes(visitor.download("models/project-lines"))
    assert set(gw.load(model).model_.labels) == set("नमकल")
    assert (visitor.get("pages/1")["reader"], len(visitor.lines())) == (None, 3)

    trained = gw.load(model).model_
    card = replace(trained.card, estimate=LineEstimate(0.1, 0.5, 20, by_writer=False))
    save_part(replace(trained, card=card), visitor.project.model_file("project-lines"))
    assert line_teaching.outdated_pages(visitor.project) == [1]
    visitor.post("read", pages=[1], model="project-lines")
    assert gw.load_dataset(visitor.project.folder).labels.tolist() == ["नमन कमल नल कलम"]


def test_corrections_add_to_the_model_that_read_the_page(visitor, page_of, written, tmp_path):
    small = gw.GlyphRecognizer(classifier="knn(k=1)").fit([written(c) for c in "037"], list("037"))
    small.save(tmp_path / "small.gw")
    key = visitor.upload((tmp_path / "small.gw").read_bytes(), "model", "small.gw")
    visitor.upload(page_of("0347"), model=key)
    visitor.post(f"lines/{visitor.lines()[0]['id']}", text="0347")
    visitor.post("unname", glyphs=visitor.ids()[3:])
    visitor.post("train")

    (training,) = visitor.get("overview")["trainings"]
    assert (training["base"], training["samples"], training["classes"]) == (key, 3, 4)
    assert visitor.get("pages/1")["reader"] == "project"


def test_one_class_is_not_enough(visitor, page_of):
    visitor.upload(page_of("33"))
    visitor.post("name", glyphs=visitor.ids(), label="3")
    visitor.post("train")

    assert visitor.faults() == ["name at least two different glyphs first"]


def test_a_job_shows_its_progress_and_stops_when_cancelled(visitor):
    started, cancelled, reached = threading.Event(), threading.Event(), []

    def work():
        with progress.task("Counting", 4) as advance:
            advance(1)
            started.set()
            cancelled.wait(60)
            advance(1)
            reached.append("the end")

    visitor.bench.jobs.add("Long", work)
    visitor.bench.jobs.add("Next", lambda: reached.append("the next job"))
    started.wait(60)
    assert visitor.client.get("/api/jobs").json()[0]["share"] == 0.25
    visitor.client.post("/api/cancel")
    cancelled.set()
    visitor.bench.jobs.wait()

    assert ([job["state"] for job in visitor.get("jobs")], reached) == (["cancelled"] * 2, [])
