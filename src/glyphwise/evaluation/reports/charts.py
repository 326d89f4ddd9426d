"""The report's charts, as SVG. They hold no labels, since matplotlib cannot shape Devanagari."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from glyphwise.evaluation.comparison.results import Result

_COLOURS = {"best": "#0b6e4f", "unclear": "#2a7ab9", "worse": "#8a8f98"}
_MOST_RANKED, _MOST_CURVES, _LONGEST_NAME = 40, 8, 60


def ranking_chart(results: Sequence[Result]) -> bytes:
    shown = results[:_MOST_RANKED]
    axes = _axes("Accuracy %, with its 95% interval", "", (10, 0.9 + 0.26 * len(shown)))
    for place, result in enumerate(shown):
        colour = _COLOURS[result.verdict]
        axes.plot(np.multiply(100, result.interval), [place, place], color=colour, linewidth=2)
        axes.plot(100 * result.accuracy, place, "o", color=colour)
    names = [f"{place}. {_name(each.method)}" for place, each in enumerate(shown, 1)]
    axes.set_yticks(range(len(shown)), names)
    axes.set_ylim(len(shown) - 0.5, -0.5)
    return _svg(axes)


def time_chart(results: Sequence[Result], seconds: Sequence[float], title: str) -> bytes:
    """Set accuracy against `seconds`. Points bear their rank."""
    axes = _axes(title, "Accuracy %", (5, 3.6))
    for place, (result, cost) in enumerate(zip(results, seconds, strict=True), 1):
        point = max(cost, 1e-4), 100 * result.accuracy
        axes.plot(*point, "o", color=_COLOURS[result.verdict])
        if place <= _MOST_RANKED:
            axes.annotate(str(place), point, xytext=(4, 3), textcoords="offset points", fontsize=8)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    low, high = axes.get_xlim()
    axes.set_xlim(10 ** np.floor(np.log10(low)), 10 ** np.ceil(np.log10(high)))
    return _svg(axes)


def pca_chart(results: Sequence[Result]) -> bytes | None:
    """Draw accuracy against the PCA's size, for the best methods that were tried at several."""
    sweeps: defaultdict[object, dict[int | None, float]] = defaultdict(dict)
    for result in results:
        sweeps[replace(result.method, pca=None)][result.method.pca] = 100 * result.accuracy
    curves = [(method, points) for method, points in sweeps.items() if len(points) > 1]
    if not curves:
        return None
    axes = _axes("Principal components (dashed: without PCA)", "Accuracy %", (10, 3.8))
    for method, points in curves[:_MOST_CURVES]:
        sizes = sorted(size for size in points if size)
        (line,) = axes.plot(sizes, [points[size] for size in sizes], "o-", label=_name(method))
        if None in points:
            axes.axhline(points[None], color=line.get_color(), linestyle="--", linewidth=0.8)
    return _svg(axes, has_legend=True)


def error_reject_curve(wrong: np.ndarray, leads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the share rejected and the error among the rest, at each threshold on the lead."""
    order = np.argsort(-leads, kind="stable")
    # No threshold parts equal leads.
    accepted = np.flatnonzero(np.append(leads[order][1:] != leads[order][:-1], True)) + 1
    return 1 - accepted / len(order), np.cumsum(wrong[order])[accepted - 1] / accepted


def reject_chart(results: Sequence[Result], truths: np.ndarray) -> bytes:
    axes = _axes("Rejected %, the least sure first", "Error % among the accepted", (10, 3.8))
    for place, result in enumerate(results[:_MOST_CURVES], 1):
        rejected, errors = error_reject_curve(result.answers != truths, result.leads)
        shown = rejected <= 0.6
        label = f"{place}. {_name(result.method)}"
        axes.plot(100 * rejected[shown], 100 * errors[shown], label=label)
    axes.set_xlim(0, 50)
    axes.set_ylim(bottom=0)
    return _svg(axes, has_legend=True)


def _name(method: object) -> str:
    text = str(method)
    text = text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 3]}..."
    return text.replace("$", r"\$")


def _axes(across: str, up: str, size: tuple[float, float]) -> Axes:
    axes = Figure(size, layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e8eb")
    axes.tick_params(labelsize=9)
    return axes


def _svg(axes: Axes, has_legend: bool = False) -> bytes:
    if has_legend:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    stream = io.BytesIO()
    metadata = {"Date": None, "Creator": None}
    axes.figure.savefig(stream, format="svg", metadata=metadata)  # type: ignore[union-attr]
    return stream.getvalue()
