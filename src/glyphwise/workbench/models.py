"""The models that a project can read with. A request names one by its key, never by a path."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from glyphwise.datasets.projects.project import Project
from glyphwise.errors import InputError
from glyphwise.recognition.loading import as_model, bundled_names

GLYPH_MODEL, LINE_MODEL, WRITER_MODEL = "project", "project-lines", "project-writers"


def list_models(project: Project) -> dict[str, str]:
    """Give the title of each model by its key, the project's own first."""
    own = {GLYPH_MODEL: "This project", LINE_MODEL: "This project (line reader)"}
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


@lru_cache(maxsize=3)
def _loaded(path: Path, *version: int) -> Any:
    return as_model(path)
