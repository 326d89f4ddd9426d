"""The HTML report: one file that loads nothing and runs nothing."""

from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, StrictUndefined

from glyphwise import __version__
from glyphwise.evaluation.comparison.comparing import Comparison
from glyphwise.evaluation.comparison.fitting import REJECTED
from glyphwise.evaluation.comparison.results import Result
from glyphwise.evaluation.comparison.study import Study
from glyphwise.evaluation.reports import charts, tables
from glyphwise.evaluation.reports.pictures import embedded, thumbnail

_MATRICES, _MOST_CLASSES, _MOST_ERRORS, _THUMBNAIL = 5, 62, 96, 64


class _Matrix(NamedTuple):
    method: str
    classes: list[str]
    counts: list[list[int]]
    totals: list[int]


class _Error(NamedTuple):
    source: str
    label: str
    answer: str
    picture: str | None


def render_page(comparison: Comparison) -> str:
    """Give the report. All users' text is escaped, and is shaped by the browser."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["cell"] = tables.shown
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    return template.render(
        comparison=comparison,
        experiment=comparison.experiment,
        ranking=tables.ranking(comparison),
        conclusion=tables.conclusion(comparison),
        invalid=tables.INVALID,
        version=__version__,
        **_figures(comparison) if comparison.results else {},
    )


def _figures(comparison: Comparison) -> dict[str, Any]:
    study, tested = comparison.experiment.study, comparison.experiment.plan.tested
    results, truths = comparison.results, study.targets[tested]
    fits = [each.fit_seconds for each in results]
    predictions = [1e6 * each.predict_seconds for each in results]
    drawn = {
        "ranking": charts.ranking_chart(results),
        "fit": charts.time_chart(results, fits, "CPU seconds to fit"),
        "predict": charts.time_chart(results, predictions, "CPU microseconds to predict a sample"),
        "pca": charts.pca_chart(results),
        "reject": charts.reject_chart(results, truths),
    }
    errors, count = _errors(study, tested, results[0])
    return {
        "charts": {name: svg and embedded("svg+xml", svg) for name, svg in drawn.items()},
        "matrices": [_matrix(study, truths, result) for result in results[:_MATRICES]],
        "errors": errors,
        "error_count": count,
    }


def _matrix(study: Study, truths: np.ndarray, result: Result) -> _Matrix:
    """Count the answers among the classes, or among the most confused if there are too many."""
    answers, size = result.answers, len(study.classes)
    wrong = (answers != truths) & (answers != REJECTED)
    confusion = np.bincount(np.append(truths[wrong], answers[wrong]), minlength=size)
    shown = np.sort(np.argsort(-confusion, kind="stable")[:_MOST_CLASSES])
    counts = [np.bincount(answers[truths == at] + 1, minlength=size + 1)[shown + 1] for at in shown]
    totals = np.bincount(truths, minlength=size)[shown].tolist()
    classes = [study.classes[at] for at in shown]
    return _Matrix(str(result.method), classes, np.array(counts).tolist(), totals)


def _errors(study: Study, tested: np.ndarray, result: Result) -> tuple[list[_Error], int]:
    """Give the errors that the method was surest of, and how many samples it ever got wrong."""
    wrong = np.flatnonzero(result.answers != study.targets[tested])
    wrong = wrong[np.argsort(-result.leads[wrong], kind="stable")]
    wrong = wrong[np.sort(np.unique(tested[wrong], return_index=True)[1])]
    samples, errors = study.samples, []
    for at in wrong[:_MOST_ERRORS]:
        sample, answer = int(tested[at]), result.answers[at]
        picture = thumbnail(samples.images[sample], _THUMBNAIL) if study.kind == "glyphs" else None
        said = "(rejected)" if answer == REJECTED else study.classes[answer]
        errors.append(_Error(samples.sources[sample], str(samples.labels[sample]), said, picture))
    return errors, len(wrong)
