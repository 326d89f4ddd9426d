import socket
import sys
import threading
from contextlib import closing, suppress

import httpx2
import pytest
from serving import served

import glyphwise as gw
from glyphwise.cli import main
from glyphwise.datasets.projects.project import Project
from glyphwise.datasets.projects.schema import STEPS
from glyphwise.workbench import guards
from glyphwise.workbench.bench import Bench


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "pages.example"},
        {"Host": "127.0.0.1.pages.example:8765"},
        {"Origin": "http://pages.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_requests_of_other_sites_are_refused(visitor, headers):
    assert visitor.client.get("/api/overview", headers=headers).status_code == 403
    assert visitor.client.post("/api/regroup", headers=headers).status_code == 403
    assert visitor.get("jobs") == []


@pytest.mark.parametrize("start", ["", "/toke", "/tokens", "/tökén", "/other/token"])
def test_a_request_without_the_token_is_refused(visitor, start):
    address = f"http://127.0.0.1:8765{start}"

    for answer in (
        visitor.client.get(f"{address}/"),
        visitor.client.get(f"{address}/api/overview"),
        visitor.client.post(f"{address}/api/regroup"),
    ):
        assert answer.status_code == 403
        assert "the whole address" in answer.json()["error"]
    assert visitor.get("jobs") == []


def test_the_address_works_without_its_last_slash(visitor):
    assert visitor.client.get("http://127.0.0.1:8765/token").url.path == "/token/"


def test_the_page_is_served_and_may_load_nothing_from_elsewhere(visitor):
    answer = visitor.client.get("/", headers={"Sec-Fetch-Site": "cross-site"})

    assert "<title>glyphwise" in answer.text
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]
    assert visitor.client.get("/docs").status_code == 404


def test_large_and_unmeasured_bodies_are_refused(visitor, monkeypatch):
    monkeypatch.setattr(guards, "LARGEST_UPLOAD", 2_000_000)
    post = visitor.client.post

    assert post("/api/uploads/pages", content=bytes(2_000_001)).status_code == 413
    assert post("/api/name", content=bytes(1_000_001)).status_code == 413
    assert post("/api/uploads/pages", content=iter([b"abc"])).status_code == 411
    assert list(visitor.bench.scratch.iterdir()) == []


def test_no_path_is_taken_from_a_request(visitor, page_of, written, tmp_path):
    outside = tmp_path / "outside.gw"
    gw.GlyphRecognizer(classifier="knn(k=1)").fit([written("0"), written("1")], [0, 1]).save(
        outside
    )

    for model in (str(outside), "../../outside"):
        with pytest.raises(ValueError, match="no such model"):
            visitor.upload(page_of("20"), model=model)
    assert visitor.client.get("/api/models/..%2F..%2Foutside").is_client_error
    assert visitor.client.get("/%2e%2e/server.py").is_client_error
    visitor.upload(page_of("20"), name="../../escaped.png")
    assert visitor.get("overview")["pages"][0]["name"] == "../../escaped.png"
    assert list(tmp_path.rglob("escaped*")) == []


def test_a_bad_file_is_named_as_its_owner_knows_it_and_is_not_kept(visitor, page_of):
    visitor.upload(b"", name="empty.png")
    visitor.upload(page_of("20")[:300], name="cut.png")
    with pytest.raises(ValueError, match=r"^mine\.gw: "):
        visitor.upload(b"not a model", "model", "mine.gw")

    assert [fault.split(":")[0] for fault in visitor.faults()] == ["empty.png", "cut.png"]
    files = [path.name for path in visitor.project.folder.rglob("*") if path.is_file()]
    assert sorted(files) == [".lock", "project.sqlite"]


def test_killing_the_server_mid_edit_loses_no_saved_label(visitor, page_of):
    visitor.upload(page_of("2047365091"))
    glyphs, saved, under_way = visitor.ids(), [], threading.Event()

    def keep_editing(client):
        with suppress(httpx2.TransportError):
            while True:
                edit = {"glyphs": glyphs, "label": f"क{len(saved)}"}
                client.post("name", json=edit).raise_for_status()
                saved.append(edit["label"])
                if len(saved) == 25:
                    under_way.set()

    visitor.bench.close()
    with served(visitor.project.folder) as (process, client):
        assert client.base_url.host == "127.0.0.1"
        assert client.get(client.base_url.join("/api/overview")).status_code == 403
        (editor := threading.Thread(target=keep_editing, args=[client])).start()
        assert under_way.wait(60)
        process.kill()
        editor.join()

    with closing(Bench(visitor.project.folder)) as again:
        project = again.project
        assert project.value("PRAGMA integrity_check") == "ok"
        (label,) = {row[0] for row in project.rows("SELECT label FROM glyphs")}
        # The edit that was on its way may have landed too, but only as a whole.
        assert label in (saved[-1], f"क{len(saved)}")
        assert project.value("SELECT count(*) FROM edits") == int(label[1:]) + 1


def test_an_older_project_is_upgraded_and_a_newer_one_refused(tmp_path, monkeypatch):
    with closing(Project(tmp_path, create=True)) as project:
        project.set("base", "digits")

    with monkeypatch.context() as later:
        steps = (*STEPS, "ALTER TABLE settings ADD COLUMN note DEFAULT 'new';")
        later.setattr("glyphwise.datasets.projects.project.STEPS", steps)
        with closing(Project(tmp_path)) as project:
            assert tuple(project.rows("SELECT * FROM settings")[0]) == ("base", "digits", "new")
    with pytest.raises(gw.InputError, match="newer glyphwise"):
        gw.load_dataset(tmp_path)


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["workbench", *map(str, arguments)])
    assert stop.value.code == 1
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_without_the_extra_one_line_says_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "fastapi", None)

    assert 'pip install "glyphwise[workbench]"' in refusal(capsys)


def test_a_folder_of_other_files_is_left_alone(tmp_path, capsys):
    (tmp_path / "thesis.txt").touch()

    assert "holds other files" in refusal(capsys, tmp_path, "--port", 0)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_second_server_on_a_project_is_refused_and_clears_nothing(bench, capsys):
    (waiting := bench.scratch / "page.waiting").touch()

    assert "open in another workbench" in refusal(capsys, bench.project.folder, "--port", 0)
    assert waiting.exists()


def test_a_port_in_use_is_named(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} cannot be used" in refusal(capsys, tmp_path, "--port", port)
