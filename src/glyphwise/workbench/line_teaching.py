"""Train a line reader on a project's transcribed lines."""

from glyphwise import progress
from glyphwise.datasets.projects.project import Project
from glyphwise.datasets.projects.samples import line_samples, main_kind
from glyphwise.errors import InputError
from glyphwise.modelfile import save_part
from glyphwise.recognition.lines.model import LineModel
from glyphwise.recognition.lines.training import Settings, Status, train_line_model
from glyphwise.workbench.models import LINE_MODEL, choose_base, load_model

_STEPS = 1000
# Correcting a worse draft is slower than typing, and such a reader loses whole lines.
_WORST_DRAFT_CER = 0.4


def retrain(project: Project, minutes: float | None) -> str:
    """Train on each line whose whole text a person has given, and save the model."""
    samples = line_samples(project)
    if not len(samples):
        raise InputError("type or check some lines first")
    texts = samples.labels.tolist()
    characters = set("".join(texts)) - {" "}
    base_key, base = choose_base(project, LineModel, characters, project.setting("line_base"))
    with progress.task("Training", _STEPS) as advance:
        shown = 0

        def watch(status: Status) -> bool:
            nonlocal shown
            reached = int(status.share_done * _STEPS)
            advance(reached - shown)
            shown = reached
            return False

        model, report = train_line_model(
            *(samples.images, texts, Settings(minutes=minutes)),
            base=base,
            groups=samples.groups,
            name=samples.name,
            watch=watch,
        )
    save_part(model, project.model_file(LINE_MODEL))
    with project.transaction():
        project.set("line_base", base_key or "")
        project.set("line_estimate", str(report.estimate or ""))
    left_out = "".join(
        f"; left out {len(report.skipped):,}, such as {samples.sources[position]}: {why}"
        for position, why in report.skipped[:1]
    )
    return f"Trained on {len(samples) - len(report.skipped):,} lines{left_out}"


def outdated_pages(project: Project) -> list[int]:
    """List the pages that the line reader or its base has read, or that wait for it."""
    estimate = load_model(project, LINE_MODEL).card.estimate
    if estimate is None or estimate.cer > _WORST_DRAFT_CER:
        return []
    rows = project.rows(
        "SELECT id FROM pages WHERE reader IN (?, ?) OR reader IS NULL AND ? ORDER BY id",
        *(LINE_MODEL, project.setting("line_base"), main_kind(project) == "lines"),
    )
    return [row[0] for row in rows]
