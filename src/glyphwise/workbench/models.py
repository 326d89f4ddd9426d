"""The models that a project can read with. A request names one by its key, never by a path."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from glyphwise.datasets.projects.project import Project
from glyphwise.errors import InputError
from glyphwise.recognition.loading import as_model, bundled_names

GLYPH_MODEL, LINE_MODEL, WRITER_MODEL = "project", "project-lines", "project-writers"
AUTOMATIC, NOTHING = "automatic", "nothing"


def list_models(project: Project) -> dict[str, str]:
    """Give the title of each model by its key, the project's own first."""
    own = {GLYPH_MODEL: "this project", LINE_MODEL: "this project's line reader"}
    return {
        **{key: title for key, title in own.items() if project.model_file(key).exists()},
        **{name: name for name in sorted(bundled_names(), key=lambda name: name != "digits")},
        **{row[0]: row[1] for row in project.rows("SELECT digest, name FROM files WHERE is_model")},
    }


def load_model(project: Project, key: str) -> Any:
    if key not in list_models(project):
        raise InputError("there is no such model; pick one from the list")
    if key in bundled_names():
        return as_model(key)
    path = project.model_file(key)
    return _loaded(path, path.stat().st_mtime_ns, path.stat().st_ino)


def choose_base(
    project: Project, kind: type, labels: set[str], earlier: str | None
) -> tuple[str | None, Any]:
    """Give the key and the model that training adds to, or None for both.

    Unless a person has chosen, it is the one that read the pages, if it is of the labels' script.
    """
    chosen, known = project.setting("base") or AUTOMATIC, list_models(project)
    readers = project.rows("SELECT reader FROM pages GROUP BY reader ORDER BY count(*) DESC")
    for key in [earlier, *(row[0] for row in readers)] if chosen == AUTOMATIC else [chosen]:
        if key is None or key not in known or key in (GLYPH_MODEL, LINE_MODEL):
            continue
        model = load_model(project, key)
        is_same_script = 2 * len(labels & set(model.labels)) > len(labels)
        if isinstance(model, kind) and (is_same_script or key == chosen):
            return key, model
    return None, None


@lru_cache(maxsize=3)
def _loaded(path: Path, *version: int) -> Any:
    return as_model(path)
