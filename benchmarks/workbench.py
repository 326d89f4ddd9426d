"""How far a few actions in the workbench go, and how quickly it answers.

Run `python benchmarks/workbench.py DATA [actions|speed]`, where DATA holds glyphs/dhcd.npz.
"""

import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from math import nan
from pathlib import Path

import httpx2
import numpy as np
from measuring import row, table
from PIL import Image

from glyphwise.datasets import Dataset, load_dataset
from glyphwise.datasets.projects.crops import as_png
from glyphwise.datasets.projects.project import Project
from glyphwise.document import Box, Glyph, Line, Page, Word
from glyphwise.recognition.glyphs.training import choose_recipe, train_glyph_model
from glyphwise.workbench import edits, listings, teaching
from glyphwise.workbench.layouts import Layout, store_layout
from glyphwise.workbench.models import GLYPH_MODEL, load_model

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from serving import served

GLYPHS, ACTIONS, SEEDS = 2000, 300, (0, 1, 2)
ROWS, COLUMNS, PITCH = 10, 25, 40


def fill_project(folder: Path, samples: Dataset) -> tuple[Project, dict[int, str]]:
    """Lay glyphs out 250 to a page, with no labels. Gives the true label of each id too."""
    project, size = Project(folder, create=True), (COLUMNS * PITCH, ROWS * PITCH)
    for start in range(0, len(samples), ROWS * COLUMNS):
        image, pictures, rows = Image.new("L", size, 255), {}, defaultdict(list)
        for place, ink in enumerate(samples.images[start : start + ROWS * COLUMNS]):
            y, x = (PITCH * each for each in divmod(place, COLUMNS))
            box = Box(x, y, x + ink.shape[1], y + ink.shape[0])
            image.paste(Image.fromarray(255 - ink), box)
            pictures[box] = as_png(255 - ink)
            rows[y].append(Glyph("", box, nan))
        page = Page(tuple(Line((Word(tuple(own)),), nan) for own in rows.values()), *size)
        image.save(project.preview(f"p{start}", 1))
        with project.transaction():
            project.insert("files", digest=f"p{start}", name=f"{start}.png", is_model=False)
            number = project.insert(
                "pages", file=f"p{start}", number=1, width=size[0], height=size[1], scale=1
            )
            store_layout(project, number, Layout(page, pictures, None, False))
    teaching.regroup(project)
    ids = [glyph for (glyph,) in project.rows("SELECT id FROM glyphs ORDER BY id")]
    return project, dict(zip(ids, samples.labels.tolist(), strict=True))


def act(project: Project, truth: dict[int, str], missed: float, random) -> Counter:
    """Work down the groups as the page lists them. Each name, stray, skip and retrain counts."""
    spent, after = Counter(retrains=1), None
    while groups := listings.groups(project, after)["groups"]:
        for group in groups:
            ids, after = [glyph["id"] for glyph in group["glyphs"]], group["shape"]
            ((label, agreeing),) = Counter(truth[i] for i in ids).most_common(1)
            strays = [i for i in ids if truth[i] != label and random.random() >= missed]
            is_muddled = 2 * agreeing <= len(ids)
            cost = Counter(skips=1) if is_muddled else Counter(names=1, strays=len(strays))
            if spent.total() + cost.total() > ACTIONS:
                return spent
            spent += cost
            if not is_muddled:
                edits.name_glyphs(project, [i for i in ids if i not in strays], label, strays)
    return spent


def accuracy(model, test: Dataset) -> float:
    return float(np.mean(model.classes[model.best(test.images)[0]] == test.labels))


def measure_actions(data: Dataset, seeds=SEEDS) -> None:
    train, test, results = data.training_part(), data.test_part(), defaultdict(list)
    for seed in seeds:
        random = np.random.default_rng(seed)
        pool = train.take(random.permutation(len(train))[:GLYPHS])
        for name, missed in (("Groups", 0), ("Groups, missing one stray in four", 0.25)):
            with tempfile.TemporaryDirectory() as folder:
                project, truth = fill_project(Path(folder), pool)
                with closing(project):
                    spent = act(project, truth, missed, random)
                    teaching.retrain(project)
                    (last,) = project.rows("SELECT * FROM trainings")
                    score = accuracy(load_model(project, GLYPH_MODEL), test)
            counts = [spent[key] for key in ("names", "strays", "skips")]
            results[name].append((*counts, last["samples"], last["accuracy"], score))
        few = pool.take(slice(ACTIONS))
        model, report = train_glyph_model(few.images, few.labels, choose_recipe(None))
        results["Glyphs picked at random"].append(
            (ACTIONS, 0, 0, ACTIONS, report.estimate.accuracy, accuracy(model, test))
        )
    table("Way", "Names", "Strays", "Skips", "Glyphs labelled", "Estimate shown", "Test accuracy")
    for name, runs in results.items():
        *counts, estimate, score = np.mean(runs, axis=0)
        scores = np.array(runs)[:, -1]
        spread = f"{score:.1%} ({scores.min():.1%} to {scores.max():.1%})"
        row(name, *(f"{count:,.0f}" for count in counts), f"{estimate:.1%}", spread)


def label_first(project: Project, truth: dict[int, str], count: int) -> None:
    with project.transaction():
        for glyph in list(truth)[:count]:
            project.update("glyphs", glyph, label=truth[glyph], touched=True)


def clicks(client: httpx2.Client, times: dict[str, list[float]], round: int) -> None:
    """Make the requests of each kind of click, with those that then redraw the view."""

    def click(name: str, *requests: str | tuple[str, dict]):
        start = time.perf_counter()
        for each in requests:
            answer = (
                client.get(each) if isinstance(each, str) else client.post(each[0], json=each[1])
            )
            answer.raise_for_status()
        times[name].append(time.perf_counter() - start)
        return answer.json()

    page, undo = f"pages/{20 + round % 180}", ("undo", {})
    (group, *_) = click("Open Teach", "overview", "groups")["groups"]
    named = {"glyphs": [glyph["id"] for glyph in group["glyphs"]], "label": "क"}
    click("Name a group", ("name", named), "overview", "groups")
    click("Undo", undo, "overview", "groups")
    label = client.get("overview").json()["classes"][round % 10]["label"]
    click("Open a class", f"samples?{httpx2.QueryParams(label=label)}")
    click("Rename a class", ("rename", {"label": label, "new": "ka"}), "overview", "groups")
    click("Undo", undo, "overview", "groups")
    doubt = click("Open Review", "overview", "doubts")["glyphs"][0]["id"]
    click("Review a glyph", ("name", {"glyphs": [doubt], "label": label}), "overview", "doubts")
    line = click("Turn a page", f"{page}/image", page)["lines"][round // 180]
    click("Download a page", f"export?format=json&page={page.removeprefix('pages/')}")
    one, two, three = (glyph["id"] for glyph in line["glyphs"][:3])
    click("Type a line", (f"lines/{line['id']}", {"text": "क" * COLUMNS}), "overview", page)
    click("Split or merge", (f"glyphs/{one}/split", {}), "overview", page)
    click("Split or merge", ("merge", {"glyphs": [two, three]}), "overview", page)


def measure_speed(data: Dataset) -> None:
    train = data.training_part()
    pool = train.take(np.random.default_rng(0).permutation(len(train))[: 200 * ROWS * COLUMNS])
    with tempfile.TemporaryDirectory() as folder:
        project, truth = fill_project(Path(folder), pool)
        label_first(project, truth, GLYPHS)
        teaching.retrain(project)  # The first run loads the kernels.
        table("Work", "Seconds", "CPU seconds")
        for name, work in (
            ("Retrain on 2,000 glyphs", teaching.retrain),
            ("Guess 48,000 glyphs", teaching.guess_waiting),
            ("Group 48,000 glyphs", teaching.regroup),
        ):
            wall, cpu = time.perf_counter(), time.process_time()
            work(project)
            row(name, f"{time.perf_counter() - wall:.1f}", f"{time.process_time() - cpu:.1f}")
        project.close()
        idle, busy = time_clicks(folder)
    table("Click", "Median, ms", "Slowest", "Slowest while retraining")
    for name, times in idle.items():
        row(name, *(round(1000 * each) for each in (np.median(times), max(times), max(busy[name]))))


def time_clicks(folder: str) -> tuple[dict, dict]:
    idle, busy = defaultdict(list), defaultdict(list)
    with served(folder) as (_, client):
        client.get("jobs")
        for round in range(10):
            clicks(client, idle, round)
        client.post("train")
        while any(job["state"] in ("waiting", "running") for job in client.get("jobs").json()):
            round += 1
            clicks(client, busy, round)
            time.sleep(0.2)
    return idle, busy


if __name__ == "__main__":
    dhcd = load_dataset(Path(sys.argv[1]) / "glyphs" / "dhcd.npz")
    for part in sys.argv[2:] or ("actions", "speed"):
        {"actions": measure_actions, "speed": measure_speed}[part](dhcd)
