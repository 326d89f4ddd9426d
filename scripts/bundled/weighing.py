"""Fit the weights of the evidence, so that the true text of each line gets the most probability.

This is a conditional random field (Lafferty, McCallum and Pereira, "Conditional random fields:
probabilistic models for segmenting and labeling sequence data") over the reader's own lattices.
"""

from typing import NamedTuple

import numba
import numpy as np
from scipy.optimize import minimize

from glyphwise.imaging.page import find_ink
from glyphwise.layout.lines import find_lines
from glyphwise.recognition.glyphs.judged_arcs import Evidence, is_whole
from glyphwise.recognition.glyphs.panel import GLYPH, Panel
from glyphwise.recognition.glyphs.runs import read_runs
from glyphwise.recognition.glyphs.weights import Weights

# The fit starts from the judge's word alone. Arcs far less likely than that are left out.
_START = Weights(*[0] * len(Weights._fields))._replace(belief=1, speck=1, kind=1, judge=1)
_LEAST_WEIGHT = -13
# So many lines cannot be read rightly whatever the weights, and must not decide them.
_HOPELESS = 1e-4


class Example(NamedTuple):
    """A line's arcs in the order of their starts, and its true labels. A speck's label is -1."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray
    evidence: np.ndarray
    truth: np.ndarray


def example(photo, text, model):
    """Give the arcs of a photo of one line, or None if it does not look like one."""
    ink = find_ink(photo)
    layout = find_lines(ink.pieces)
    if len(layout.lines) != 1:
        return None
    # Weights are summed, so reading with one of them at 1 and the rest at 0 shows its evidence.
    panels = [Panel(model, model.judge, Weights(*unit)) for unit in np.eye(len(_START))]

    def read(crops, places):
        opinions = panels[0].hear(crops, places)
        return np.stack([panel.pool(opinions) for panel in panels], axis=-1)

    (runs,) = read_runs(ink, layout, read, lambda rows: is_whole(rows[..., 0]))
    rows = np.array(list(runs.rows.values()))
    found = Evidence(runs, rows[..., 0])
    glyph, speck = np.stack([found.weigh(panel.weights) for panel in panels], axis=-1)
    evidence = np.hstack([speck[:, None], glyph[:, None] + rows[:, :GLYPH]])
    spans = np.array([run[:2] for run in runs.rows])
    order = np.argsort(spans[:, 0], kind="stable")
    run, column = np.nonzero(evidence[order] @ _START > _LEAST_WEIGHT)
    truth = np.array([model.labels.index(label) for label in text.replace(" ", "")])
    run = order[run]
    return Example(*spans[run].T.copy(), column - 1, evidence[run, column], truth)


def fit(examples):
    """Give the likeliest weights."""
    examples = [each for each in examples if len(each.labels)]
    scale = np.concatenate([each.evidence for each in examples[::10]]).std(axis=0)

    def loss(scaled):
        total, slope = 0.0, np.zeros(len(scaled))
        for starts, ends, labels, evidence, truth in examples:
            lost, excess = _surprise(starts, ends, labels, evidence @ (scaled / scale), truth)
            total, slope = total + lost, slope + excess @ evidence
        return total, slope / scale

    # Composed lines have too little dust to say what it is worth.
    bounds = [
        (unit,) * 2 if name == "speck" else (None,) * 2
        for name, unit in zip(Weights._fields, scale, strict=True)
    ]
    best = minimize(loss, _START * scale, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7)
    return Weights(*np.round(best.x / scale, 2).tolist())


@numba.njit
def _surprise(starts, ends, labels, weights, truth):
    """Give minus the log-probability of the truth, and its slope by each arc's weight."""
    last, length = ends.max(), len(truth)
    # Each arc is measured against the best path to its ends, so that nothing overflows.
    best = np.full(last + 1, -1e9)
    best[0] = 0
    for arc in range(len(starts)):
        best[ends[arc]] = max(best[ends[arc]], best[starts[arc]] + weights[arc])
    odds = np.exp(weights + best[starts] - best[ends])

    # For each node: all paths, and those that spell so many labels of the truth.
    to, onward = np.zeros(last + 1), np.zeros(last + 1)
    true_to, true_onward = np.zeros((last + 1, length + 1)), np.zeros((last + 1, length + 1))
    to[0] = onward[last] = true_to[0, 0] = true_onward[last, length] = 1
    for arc in range(len(starts)):
        start, end, step = starts[arc], ends[arc], int(labels[arc] >= 0)
        to[end] += to[start] * odds[arc]
        for done in range(length + 1 - step):
            if not step or truth[done] == labels[arc]:
                true_to[end, done + step] += true_to[start, done] * odds[arc]
    every, true, slope = to[last], true_to[last, length], np.zeros(len(starts))
    if true < 1e-200:
        return -np.log(_HOPELESS), slope
    for arc in range(len(starts) - 1, -1, -1):
        start, end, step, through = starts[arc], ends[arc], int(labels[arc] >= 0), 0.0
        onward[start] += onward[end] * odds[arc]
        for done in range(length + 1 - step):
            if not step or truth[done] == labels[arc]:
                true_onward[start, done] += true_onward[end, done + step] * odds[arc]
                through += true_to[start, done] * true_onward[end, done + step]
        slope[arc] = odds[arc] * (to[start] * onward[end] / every - through / true)
    return -np.log(true / every + _HOPELESS), slope * true / (true + _HOPELESS * every)
