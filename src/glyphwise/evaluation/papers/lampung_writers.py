"""Junaidi, Trianingsih and Iqbal's identification of writers by PCA and the nearest neighbour."""

from glyphwise.datasets import Dataset
from glyphwise.evaluation.papers.paper import Bench, Paper
from glyphwise.evaluation.reports.tables import Cell, Table
from glyphwise.evaluation.writers.corpus import Corpus
from glyphwise.evaluation.writers.evaluating import Answers, ask, score, take_hands
from glyphwise.evaluation.writers.protocol import ENROLLED, WRITERS, plan_trial
from glyphwise.writers.background import bundled_background
from glyphwise.writers.enrolling import enrol

# The paper's accuracy for each number of characters in a unit.
_CLAIMS = {1: 82.92, 2: 50.00, 5: 28.29}
_METHODS = {
    "PCA, a unit's glyphs stacked": "pca",
    "PCA, distances summed": "pca-summed",
    "Our default identifier": "default",
}


def _experiment(samples: Dataset, bench: Bench) -> list[Table]:
    writers = min(WRITERS, max(bench.most // ENROLLED, 2)) if bench.most else WRITERS
    plan = plan_trial(Corpus.of(samples), writers, seed=bench.seed)
    background = bundled_background()
    rows: list[list[Cell]] = [["Paper, on its Lampung letters", *_CLAIMS.values()]]
    for name, method in _METHODS.items():
        known, asked, _ = take_hands(plan, method, background)
        fewest = min(map(known.writers.count, set(known.writers)))
        answers: dict[int, Answers] = {}
        # Stacking makes other vectors, and so another model, for each size of unit.
        trials = {size: [size] for size in _CLAIMS} if method == "pca" else {1: list(_CLAIMS)}
        for unit, sizes in trials.items():
            if unit <= fewest:
                answers |= ask(enrol(*known, background, method=method, unit=unit), asked, sizes)
        scores = {size: score(size, found, []).top1 for size, found in answers.items() if found}
        rows.append([name, *(100 * scores[size] if size in scores else None for size in _CLAIMS)])
    title = (
        f"Table 2: writers named %, ours among {len(set(known.writers))} of {samples.name} "
        f"({len(known.samples):,} glyphs enrolled, {len(asked.samples):,} asked about). "
        f"{plan.account}."
    )
    return [Table(title, ["Method", "1 glyph", "2 glyphs", "5 glyphs"], rows)]


PAPER = Paper(
    'Junaidi, Trianingsih and Iqbal, "Writer Identification of Lampung Handwritten Documents '
    'Based on Selected Characters"',
    (
        "The paper's 32,140 Lampung letters by 82 writers are not at hand, so any set that names "
        "its writers stands in for them.",
        "It does not say how many components it keeps. We keep 50.",
        "It draws other samples for each size of unit, and tests one unit of each writer. We use "
        "the same glyphs for every size, and test up to 40 of each writer.",
    ),
    _experiment,
)
